import { nameOf } from "../../core/engine/report.js";
import type { Command } from "../command.js";
import { count, listChanges } from "../render.js";

export const verify: Command = {
  name: "verify",
  summary: "compare the live account with the manifest, and exit with 2 if they differ",
  flags: { "--deep": "read every item back, and trust no recorded evidence" },
  async run({ open, options }) {
    const report = await (await open()).verify(options);
    const { ok, changes, targets } = report;
    const verdict = ok
      ? `No differences in ${targets.map(nameOf).join(", ")}.`
      : `${count(changes.length, "difference")}. \`mcptest reset${options.deep ? " --deep" : ""}\` makes the changes above.`;
    const stale = changes.some(({ target }) => target === "output")
      ? ["The fixtures are out of date: the seeds, your own data or the reference date have changed."]
      : [];
    return { json: report, lines: [...listChanges(changes, targets), ...stale, verdict] };
  },
};
