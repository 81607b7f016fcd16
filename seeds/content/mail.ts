import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { EventContent } from "./calendar.js";
import type { Content } from "./index.js";

export interface Mailbox {
  readonly name: string;
  readonly address: string;
}

export interface Attachment {
  readonly name: string;
  readonly mediaType: string;
  /** The id of the file that it is a copy of. */
  readonly sameAs: string;
  readonly content: Content;
}

export interface MailContent {
  readonly format: "mail";
  readonly messageId: string;
  readonly inReplyTo?: string;
  readonly date: string;
  readonly from: Mailbox;
  readonly to: readonly Mailbox[];
  readonly cc?: readonly Mailbox[];
  readonly subject: string;
  readonly paragraphs: readonly string[];
  /** Adds the same text as an HTML alternative. */
  readonly html?: boolean;
  readonly attachments?: readonly Attachment[];
  /** An event that the mail asks its recipient to answer (iMIP). */
  readonly invitation?: EventContent;
}

export function expectAttachment({ name, mediaType, sameAs }: Attachment): Omit<Attachment, "content"> {
  return { name, mediaType, sameAs };
}

export function expectMail(mail: MailContent): ExpectOf<"mail"> {
  const { subject, from, to, cc = [], date, messageId, inReplyTo, html = false, attachments = [] } = mail;
  return {
    type: "mail",
    subject,
    from,
    to: [...to],
    cc: [...cc],
    date,
    messageId,
    inReplyTo,
    text: [...mail.paragraphs],
    html,
    attachments: attachments.map(expectAttachment),
  };
}
