import { init as writeConfig } from "../../index.js";
import type { Command } from "../command.js";
import { describe, listChanges } from "../render.js";

export const init: Command = {
  name: "init",
  summary: "write a commented mcptest.yaml, and a JSON Schema for editors",
  async run({ options, signal, reporter }) {
    const report = await writeConfig({ ...options, signal, reporter });
    const done = [
      ...listChanges(report.changes),
      "Name your servers in the config, then run `mcptest recreate --dry-run`.",
    ];
    return { json: report, lines: options.dryRun ? describe(report, options, "") : done };
  },
};
