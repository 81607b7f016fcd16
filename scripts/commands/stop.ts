import type { Command } from "../command.js";
import { table, targetOf } from "../render.js";

export const stop: Command = {
  name: "stop",
  summary: "end the servers that mcptest started; their data stays",
  async run({ open, options }) {
    const report = await (await open()).stop(options);
    const outcome = options.dryRun ? "would be stopped" : "stopped";
    const rows = report.changes.map((change) => [targetOf(change, report.targets), change.item, outcome]);
    return { json: report, lines: rows.length > 0 ? table(rows) : ["No server of ours was running."] };
  },
};
