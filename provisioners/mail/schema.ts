import { z } from "zod";
import { command, flag, path, related } from "../../core/support/config-values.js";

const ownDovecot = z.strictObject({ command: command.describe("An installed Dovecot 2.3 or 2.4") });

export const keys = related(
  {
    root: path.optional().describe("The folder for the test user's Maildirs"),
    imap: z
      .union([flag, ownDovecot], { error: "must be true, false, or { command: PROGRAM }" })
      .optional()
      .describe("Serve the Maildirs over IMAP, with Dovecot"),
    smtp: flag.optional().describe("Take mail over SMTP. It is recorded, and never relayed"),
  },
  [],
);

export type Keys = z.infer<typeof keys>;

export const template = `# mail:
#   root: maildir # mcptest creates it, and deletes whatever else appears in it
#   imap: true # serves it with Dovecot
#   smtp: true # takes mail, and relays none`;
