import type { Command } from "../command.js";

export const changes: Command = {
  name: "changes",
  summary: "show what clients have written since the last reset, field by field",
  async run({ open, options }) {
    const { describeChanges } = await import("../../core/changes/describe.js");
    const found = await (await open()).changes(options);
    const lines = found.length > 0 ? describeChanges(found, Infinity) : ["No changes."];
    const json = { format: 1 as const, changes: found };
    return { json, lines, essential: true };
  },
};
