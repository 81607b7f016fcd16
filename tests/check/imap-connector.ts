import { join } from "node:path";
import { CHECKOUT } from "../support/project.js";

const MESSAGE = { mailbox: "{folder}", uid: "{item.imapUid}" };

export const IMAP_SERVER = [process.execPath, join(CHECKOUT, "tests/check/imap-server.mjs")];

export const IMAP_ENV = {
  LOGIN: "{imap.user}",
  PASSWORD: "{imap.password}",
  IMAP_PORT: "{imap.port}",
  SMTP_PORT: "{smtp.port}",
};

export const IMAP_OPS = {
  "mail.list": { tool: "list_emails", args: { mailbox: "{folder}" } },
  "mail.search": { tool: "search_emails", args: { mailbox: "{folder}", query: "{query}" } },
  "mail.read": { tool: "read_email", args: MESSAGE },
  "mail.send": {
    tool: "send_email",
    args: {
      to: "{to}",
      cc: ["{cc}"],
      bcc: ["{bcc}"],
      subject: "{subject}",
      body: "{body}",
      attachment_paths: ["{attachment.path}"],
    },
  },
  "mail.flag": { tool: "flag_email", args: { ...MESSAGE, flag: "\\Flagged" } },
  "mail.move": { tool: "move_email", args: { ...MESSAGE, destination: "{destination}" } },
  "mail.delete": { tool: "delete_email", args: MESSAGE },
  "attachments.read": { tool: "get_attachment", args: { ...MESSAGE, index: "{attachment.index}" } },
};

export function imapConnector(env: object = {}, keys: object = {}): object {
  return { command: IMAP_SERVER, env: { ...IMAP_ENV, ...env }, documents: "bytes", ops: IMAP_OPS, ...keys };
}
