import type { Command } from "../command.js";
import { table } from "../render.js";

export const stop: Command = {
  name: "stop",
  summary: "end the servers that mcptest started; their data stays",
  async run({ open, options }) {
    const report = await (await open()).stop(options);
    const labelOf = (target: string): string =>
      report.targets.find(({ name }) => name === target)?.label ?? target;
    const rows = report.changes.map(({ target, item }) => [
      labelOf(target),
      item,
      options.dryRun ? "would be stopped" : "stopped",
    ]);
    return { json: report, lines: rows.length > 0 ? table(rows) : ["No server of ours was running."] };
  },
};
