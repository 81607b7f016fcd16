import type { Command } from "../command.js";
import { count, describe, listChanges, listIfFew, shorten, tally } from "../render.js";

export const generate: Command = {
  name: "generate",
  summary: "write the fixtures, the manifest and a page to browse them",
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
    const { size, folder, referenceDate } = account.manifest;
    const done = changes.length > 0 ? `Files: ${tally(changes)}.` : "Nothing changed.";
    const holds = `${shorten(folder)} holds ${count(size, "item")} around ${referenceDate}.`;
    const browse = `To browse them, open ${shorten(`${folder}/index.html`)}.`;
    return { json: report, lines: [...listIfFew(report, options), `${done} ${holds}`, browse] };
  },
};
