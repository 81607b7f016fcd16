import type { Command } from "../command.js";
import { count, describe, listChanges, listIfFew, shorten, tally } from "../render.js";

export const generate: Command = {
  name: "generate",
  summary: "write the fixtures and the manifest",
  flags: { "--check": "write nothing, and exit with 2 if the output folder is stale" },
  async run({ open, options }) {
    const account = await open();
    const report = await account.generate(options);
    const { changes } = report;
    if (!report.ok) {
      const verdict = `The output is stale in ${count(changes.length, "file")}. Run \`mcptest generate\`.`;
      return { json: report, lines: [...listChanges(changes), verdict] };
    }
    if (options.dryRun) return { json: report, lines: describe(report, options, "") };
    const { items, folder, referenceDate } = account.manifest;
    const done = changes.length > 0 ? `Files: ${tally(changes)}.` : "Nothing changed.";
    const holds = `${shorten(folder)} holds ${count(items.length, "item")} around ${referenceDate}.`;
    return { json: report, lines: [...listIfFew(report, options), `${done} ${holds}`] };
  },
};
