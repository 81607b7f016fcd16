import mime from "mime";
import type { Expect } from "../core/expect-schema.js";
import { sha256 } from "../core/hash.js";
import type { EventContent, TaskContent } from "./content/calendar.js";
import type { ContactContent } from "./content/contact.js";
import { expectationOf, type Content } from "./content/index.js";
import { expectAttachment, expectMail, type Attachment, type MailContent } from "./content/mail.js";
import { FIXED_INSTANT, type Zone } from "./dates.js";
import type { ContainerSeed, SeedOf } from "./seed.js";

export const CALENDAR = "calendar-test";
export const ADDRESS_BOOK = "contacts-test";
const HOME_ZONE: Zone = "Europe/Berlin";

interface Label {
  /** One line on what the item is there to test. */
  readonly about: string;
  /** A word in the item's content that is in no other item. */
  readonly marker?: string;
}

type Fields<C extends Content> = Label & Omit<C, "format" | "uid" | "zone" | "messageId">;

interface FileFields extends Label {
  readonly content: Content;
  /** Where the content alone does not tell the right answer. */
  readonly expect?: Expect;
  /** By default the extension decides. */
  readonly mediaType?: string;
  readonly modified?: string;
}

export function file(id: string, path: string, fields: FileFields): SeedOf<"file"> {
  const { about, marker, content, expect = expectationOf(content) } = fields;
  const modified = fields.modified ?? ("created" in content ? content.created : FIXED_INSTANT);
  const mediaType = fields.mediaType ?? mime.getType(path) ?? "application/octet-stream";
  return { id, kind: "file", about, path, marker, mediaType, modified, content, expect };
}

/** A copy of a file, for a mail or a note. */
export function attach({ id, path, mediaType, content }: SeedOf<"file">, name?: string): Attachment {
  return { name: name ?? path.slice(path.lastIndexOf("/") + 1), mediaType, sameAs: id, content };
}

/** An iCalendar or vCard UID. */
export function uidOf(id: string): string {
  return `${id}@mcptest.example`;
}

export function messageIdOf(id: string): string {
  return `<${uidOf(id)}>`;
}

interface MailFields extends Fields<MailContent> {
  /** Maildir flags in alphabetical order, such as "FS" for flagged and seen. */
  readonly flags: string;
  /** The message itself, where no composer would write it. The other fields then only say what to expect. */
  readonly source?: Content;
}

export function mail(id: string, mailbox: string, fields: MailFields): SeedOf<"mail"> {
  const { about, marker, flags, source, ...message } = fields;
  const content: MailContent = { format: "mail", messageId: messageIdOf(id), ...message };
  return {
    id,
    kind: "mail",
    about,
    path: `${mailbox}/cur/${Date.parse(message.date) / 1000}.${id}.mcptest:2,${flags}`,
    marker,
    mediaType: "message/rfc822",
    modified: message.date,
    content: source ?? content,
    expect: expectMail(content),
  };
}

type DavSeed = Omit<SeedOf<"event">, "kind">;

function davSeed(id: string, label: Label, content: EventContent | TaskContent | ContactContent): DavSeed {
  const { uid } = content;
  const place =
    content.format === "contact"
      ? { path: `${ADDRESS_BOOK}/${uid}.vcf`, mediaType: "text/vcard" }
      : { path: `${CALENDAR}/${uid}.ics`, mediaType: "text/calendar" };
  return { id, ...label, ...place, uid, content, expect: expectationOf(content) };
}

export function event(id: string, fields: Fields<EventContent> & { readonly zone?: Zone }): SeedOf<"event"> {
  const { about, marker, zone = HOME_ZONE, ...rest } = fields;
  return {
    kind: "event",
    ...davSeed(id, { about, marker }, { format: "event", uid: uidOf(id), zone, ...rest }),
  };
}

export function task(id: string, fields: Fields<TaskContent> & { readonly zone?: Zone }): SeedOf<"task"> {
  const { about, marker, zone = HOME_ZONE, ...rest } = fields;
  return {
    kind: "task",
    ...davSeed(id, { about, marker }, { format: "task", uid: uidOf(id), zone, ...rest }),
  };
}

export function contact(id: string, { about, marker, ...rest }: Fields<ContactContent>): SeedOf<"contact"> {
  return {
    kind: "contact",
    ...davSeed(id, { about, marker }, { format: "contact", uid: uidOf(id), ...rest }),
  };
}

function joplinId(type: "notebook" | "note" | "tag" | "attachment", name: string): string {
  return sha256(`${type}:${name}`).slice(0, 32);
}

/** The target of a Markdown link to another note. */
export function noteLink(id: string): string {
  return `:/${joplinId("note", id)}`;
}

/** The target of a Markdown link to a file that the note attaches. */
export function attachmentLink({ id }: SeedOf<"file">): string {
  return `:/${joplinId("attachment", id)}`;
}

export function notebook(title: string): ContainerSeed {
  return { kind: "notebook", path: title, uid: joplinId("notebook", title), title };
}

interface NoteFields extends Label {
  readonly title: string;
  readonly body: string;
  readonly created: string;
  readonly modified?: string;
  readonly todo?: SeedOf<"note">["todo"];
  readonly tags?: readonly string[];
  readonly attachments?: readonly Attachment[];
}

export function note(id: string, notebookTitle: string, fields: NoteFields): SeedOf<"note"> {
  const {
    about,
    marker,
    title,
    body,
    created,
    modified = created,
    todo,
    tags = [],
    attachments = [],
  } = fields;
  return {
    id,
    kind: "note",
    about,
    path: `${notebookTitle}/${title}`,
    marker,
    mediaType: "text/markdown",
    uid: joplinId("note", id),
    notebookUid: joplinId("notebook", notebookTitle),
    title,
    created,
    modified,
    todo,
    tags: tags.map((tag) => ({ uid: joplinId("tag", tag), title: tag })),
    attachments: attachments.map((copy) => ({ ...copy, uid: joplinId("attachment", copy.sameAs) })),
    content: { format: "text", text: body },
    expect: { type: "note", body, attachments: attachments.map(expectAttachment) },
  };
}
