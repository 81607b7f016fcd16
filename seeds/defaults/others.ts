import { OWNER } from "../../core/manifest/home.js";
import * as build from "../builders.js";
import { isObject } from "../calls.js";
import type { ContactContent } from "../content/contact.js";
import type { Attachment, MailContent } from "../content/mail.js";
import { FIXED_INSTANT } from "../dates.js";
import {
  attachmentOf,
  bytesIn,
  contentOf,
  defined,
  insteadOf,
  labelled,
  mailboxOf,
  mapList,
  type Address,
  type AttachmentFields,
  type FileContent,
  type Generated,
} from "./loose.js";
import { asInstant, type Time } from "./times.js";

type Complete<K extends "file" | "mail" | "note"> = Parameters<(typeof build)[K]>[2];
type Attachments = readonly (Attachment | AttachmentFields)[];

export interface ContactFields
  extends Partial<build.Label>, Partial<Omit<ContactContent, "format" | "address">> {
  readonly address?: Partial<ContactContent["address"]>;
  /** In the place of `givenName` and `familyName`, which is its last word. */
  readonly name?: string;
  /** In the place of `emails`, of the type home. */
  readonly email?: string;
  /** In the place of `phones`, of the type cell. */
  readonly phone?: string;
}

export interface FileFields extends Partial<Omit<Complete<"file">, "content" | "modified">> {
  readonly content?: FileContent;
  readonly modified?: Time;
}

export interface MailFields
  extends
    Partial<Pick<Complete<"mail">, "about" | "marker" | "source" | "flags">>,
    Partial<Pick<MailContent, "subject" | "paragraphs" | "html" | "messageId" | "inReplyTo" | "invitation">> {
  readonly from?: Address;
  /** By default the account's owner. */
  readonly to?: Address | readonly Address[];
  readonly cc?: Address | readonly Address[];
  readonly date?: Time;
  /** In the place of `paragraphs`. */
  readonly text?: string;
  readonly attachments?: Attachments;
}

export interface NoteFields extends Partial<
  Pick<Complete<"note">, "about" | "marker" | "title" | "body" | "tags" | "expect">
> {
  readonly created?: Time;
  readonly modified?: Time;
  readonly trashed?: Time;
  /** Makes it a to-do. */
  readonly todo?: { readonly due?: Time; readonly completed?: Time };
  readonly attachments?: Attachments;
}

const NOWHERE = { street: "", postalCode: "", city: "", country: "" };
const SENDER = { name: "Test Sender", address: "sender@mcptest.example" };

export function completeContact(id: string, given: ContactFields): Parameters<typeof build.contact>[1] {
  const email = insteadOf("email", given, "emails");
  const phone = insteadOf("phone", given, "phones");
  const hasName = given.givenName !== undefined || given.familyName !== undefined;
  const name = insteadOf("name", given, "givenName", "familyName") ?? (hasName ? "" : "Test Contact");
  const [, first = name.trim(), last = ""] = /^(.*\S) (\S+)$/s.exec(name.trim()) ?? [];
  return defined({
    ...labelled(id, { ...given, name: undefined, email: undefined, phone: undefined }),
    givenName: given.givenName ?? first,
    familyName: given.familyName ?? last,
    emails: email === undefined ? (given.emails ?? {}) : { home: email },
    phones: phone === undefined ? given.phones : { cell: phone },
    address: isObject(given.address) ? { ...NOWHERE, ...defined(given.address) } : given.address,
    note: given.note ?? "",
  });
}

export function completeFile(id: string, given: FileFields): Complete<"file"> {
  const { content = "Test file\n", modified } = given;
  const bytes = bytesIn(content);
  const generated = (bytes && isObject(content) ? content : {}) as Partial<Generated>;
  return defined({
    ...labelled(id, given),
    content: contentOf(content),
    expect: given.expect ?? generated.expect ?? (bytes && { type: "binary", size: bytes.length }),
    mediaType: given.mediaType ?? generated.mediaType,
    modified: modified && asInstant(modified),
  });
}

export function completeMail(id: string, given: MailFields): Complete<"mail"> {
  const { from = SENDER, to = OWNER, cc, date = FIXED_INSTANT, attachments } = given;
  const text = insteadOf("text", given, "paragraphs") ?? "Test mail";
  return defined({
    ...labelled(id, { ...given, text: undefined }),
    flags: given.flags ?? "",
    from: mailboxOf(from),
    to: [to].flat().map(mailboxOf),
    cc: cc === undefined ? undefined : [cc].flat().map(mailboxOf),
    date: asInstant(date),
    subject: given.subject ?? "Test mail",
    paragraphs: given.paragraphs ?? text.split(/(?:\r?\n){2}/),
    attachments: attachments && mapList(attachments, (one) => attachmentOf(id, one)),
  });
}

export function completeNote(id: string, given: NoteFields): Complete<"note"> {
  const { modified, created = modified ?? FIXED_INSTANT, trashed, todo, body = "" } = given;
  const attachments = given.attachments && mapList(given.attachments, (one) => attachmentOf(id, one));
  // Joplin takes a file for a note's attachment only where the body links to it.
  const links = (Array.isArray(attachments) ? attachments : [])
    .filter((one, index) => one !== given.attachments?.[index])
    .map(
      ({ name, sameAs }) => `[${name.replace(/[[\]\\]/g, "\\$&")}](${build.attachmentLink({ id: sameAs })})`,
    );
  const times = (all: object): object =>
    Object.fromEntries(Object.entries(defined(all)).map(([key, time]) => [key, asInstant(time as Time)]));
  return defined({
    ...labelled(id, given),
    title: given.title ?? "Test note",
    body: links.length > 0 ? [body, ...links].filter(Boolean).join("\n\n") : body,
    created: asInstant(created),
    modified: modified && asInstant(modified),
    trashed: trashed && asInstant(trashed),
    todo: isObject(todo) ? times(todo) : todo,
    attachments,
  });
}
