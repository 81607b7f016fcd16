import type { TargetChange } from "../../index.js";
import { ALLOW_LOAD, type Command } from "../command.js";
import { describe, listChanges, partOf } from "../render.js";

export const recreate: Command = {
  name: "recreate",
  summary: "bring the account from any state to ready, and leave sandbox servers running",
  flags: {
    ...ALLOW_LOAD,
    "--adopt <user>": "take over an existing account of the test user's name, after saving a copy",
    "--workers <count>": "have this many accounts for parallel test workers",
    "--yes": "do not ask before an adoption",
  },
  async run({ open, options, terminal, signal }) {
    const account = await open();
    const ask = (changes: readonly TargetChange[]): Promise<boolean> => {
      terminal.say(listChanges(changes).join("\n"));
      return terminal.confirm(`Save a copy of "${account.user}", and replace all that it holds?`, signal);
    };
    // A script has agreed by naming the user.
    const confirm = terminal.isInteractive && !options.yes ? ask : undefined;
    const report = await account.recreate({ ...options, confirm });
    const done = `The account "${account.user}" is ready${partOf(report, options)}. \`mcptest env\` prints how to connect.`;
    return { json: report, lines: describe(report, options, done) };
  },
};
