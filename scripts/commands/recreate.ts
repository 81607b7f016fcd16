import { ALLOW_LOAD, type Command } from "../command.js";
import { describe } from "../render.js";

export const recreate: Command = {
  name: "recreate",
  summary: "bring the account from any state to ready, and leave sandbox servers running",
  flags: {
    ...ALLOW_LOAD,
    "--adopt <user>": "take over an existing account of the test user's name, after saving a copy",
    "--workers <count>": "also set up this many accounts for parallel test workers",
  },
  async run({ open, options }) {
    const account = await open();
    const report = await account.recreate(options);
    const done = `The account "${account.user}" is ready. \`mcptest env\` prints how to connect.`;
    return { json: report, lines: describe(report, options, done) };
  },
};
