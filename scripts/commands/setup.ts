import { isCi } from "../../core/support/variables.js";
import type { Command } from "../command.js";
import { describe } from "../render.js";

export const setup: Command = {
  name: "setup",
  summary: "install missing programs, with apt or brew where a private copy fails",
  flags: { "--yes": "use apt or brew without asking" },
  async run({ open, options, terminal, signal }) {
    const confirm = async (commandLine: string): Promise<boolean> =>
      options.yes === true ||
      (terminal.isInteractive ? terminal.confirm(`Run \`${commandLine}\`?`, signal) : isCi());
    const report = await (await open()).setup({ ...options, confirm });
    const installed = report.changes.map(({ item }) => item).join(", ");
    const done = installed ? `Installed ${installed}.` : "All programs are installed.";
    return { json: report, lines: options.dryRun ? describe(report, options, "") : [done] };
  },
};
