import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { johanna, mailboxOf, max } from "../../base/people.js";
import { mail, messageIdOf, type Label } from "../../builders.js";
import type { Attachment } from "../../content/mail.js";
import type { WallTime } from "../../dates.js";
import type { SeedOf } from "../../seed.js";
import { entity, plain, type Part } from "./mime.js";

export const ACCOUNT = "mcp-test-quirks";
export const INBOX = "INBOX";

const from = mailboxOf(max);
const to = { name: "", address: johanna.emails.home };

interface OddMail extends Label {
  /** When it was sent and delivered, in UTC. */
  readonly at: WallTime;
  readonly subject: string;
  /** What a correct reader finds in the body. */
  readonly text: readonly string[];
  /** Bytes in place of the ordinary values. Undefined leaves the header out. */
  readonly headers?: Readonly<Record<string, string | undefined>>;
  /** By default the text in UTF-8. */
  readonly body?: Part;
  readonly attachments?: readonly Attachment[];
  /** As it is on disk, below the account. */
  readonly folder?: string;
  readonly flags?: string;
  readonly expect?: Partial<ExpectOf<"mail">>;
}

/** A mail from Max to Johanna that is ordinary in all that the fields leave out. */
export function oddMail(id: string, fields: OddMail): SeedOf<"mail"> {
  const { about, marker, subject, text, attachments, folder = INBOX, flags = "S" } = fields;
  const { body = plain(...text) } = fields;
  const date = `${fields.at}:00Z`;
  const headers = Object.entries<string | undefined>({
    From: `${from.name} <${from.address}>`,
    To: to.address,
    Subject: subject,
    Date: new Date(date).toUTCString().replace("GMT", "+0000"),
    "Message-ID": messageIdOf(id),
    "MIME-Version": "1.0",
    ...fields.headers,
  }).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`));
  const source = entity({ ...body, headers: [...headers, ...body.headers] });
  const message = { date, from, to: [to], subject, paragraphs: text, attachments };
  const seed = mail(id, `${ACCOUNT}/${folder}`, { about, marker, flags, source, ...message });
  return { ...seed, expect: { ...(seed.expect as ExpectOf<"mail">), ...fields.expect } };
}
