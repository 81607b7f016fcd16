import type { Content } from "../content/index.js";
import { expectMail, type MailContent } from "../content/mail.js";
import type { SeedOf } from "../seed.js";
import { uidOf, type Fields } from "./label.js";

export function messageIdOf(id: string): string {
  return `<${uidOf(id)}>`;
}

interface MailFields extends Fields<MailContent> {
  /** Maildir flags, such as "FS" for flagged and seen. */
  readonly flags: string;
  /** The message itself, where no composer would write it. The other fields then only say what to expect. */
  readonly source?: Content;
}

export function mail(id: string, mailbox: string, fields: MailFields): SeedOf<"mail"> {
  const { about, marker, flags, source, ...message } = fields;
  const content: MailContent = { format: "mail", messageId: messageIdOf(id), ...message };
  const seconds = Math.floor(Date.parse(message.date) / 1000);
  return {
    id,
    kind: "mail",
    about,
    path: `${mailbox}/cur/${seconds}.${id}.mcptest:2,${[...new Set(flags)].sort().join("")}`,
    marker,
    mediaType: "message/rfc822",
    modified: message.date.replace(/\.0*[1-9]\d*/, ""),
    content: source ?? content,
    expect: expectMail(content),
  };
}
