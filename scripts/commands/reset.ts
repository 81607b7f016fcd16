import { ALLOW_LOAD, type Command } from "../command.js";
import { describe, partOf } from "../render.js";

export const reset: Command = {
  name: "reset",
  summary: "put the account's data back to the seeded state",
  flags: { ...ALLOW_LOAD, "--deep": "read every item back, and trust no recorded evidence" },
  async run({ open, options }) {
    const account = await open();
    const report = await account.reset(options);
    return {
      json: report,
      lines: describe(
        report,
        options,
        `The account "${account.user}" is as seeded${partOf(report, options)}.`,
      ),
    };
  },
};
