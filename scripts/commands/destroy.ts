import type { TargetChange } from "../../index.js";
import type { Command } from "../command.js";
import { describe, listChanges, partOf } from "../render.js";

export const destroy: Command = {
  name: "destroy",
  summary: "remove the account, and our entries from shared files",
  flags: { "--yes": "do not ask" },
  async run({ open, options, terminal, signal }) {
    const account = await open();
    const ask = async (changes: readonly TargetChange[]): Promise<boolean> => {
      terminal.say(listChanges(changes).join("\n"));
      return terminal.isInteractive && terminal.confirm(`Remove the account "${account.user}"?`, signal);
    };
    const report = await account.destroy({ ...options, confirm: options.yes ? undefined : ask });
    const done = !report.changes.some(({ target }) => target !== "output")
      ? `No account "${account.user}" was found${partOf(report, options)}.`
      : options.only
        ? `"${account.user}" has no account${partOf(report, options)} any more. The other targets were not touched.`
        : `The account "${account.user}" is removed.`;
    return { json: report, lines: describe(report, options, done) };
  },
};
