// What a test gives to `add` and `change`, and what it gets from them and from `read`.
import type { FileDetails } from "../../core/engine/store.js";
import type { Expect, ExpectOf } from "../../core/manifest/expect/index.js";
import type { Envelope } from "../../core/engine/store.js";
import type { FLAGS } from "../../core/manifest/maildir.js";
import type { ItemOf, Kind } from "../../core/manifest/schema.js";
import type * as seeds from "../../seeds/public.js";

export type { FileContent, Time } from "../../seeds/public.js";

interface InCollection {
  /** The name of its calendar or address book. By default the one that the connection names. */
  readonly collection?: string;
}

export type Flag = (typeof FLAGS)[keyof typeof FLAGS];

export type EventFields = seeds.EventFields & InCollection;
export type TaskFields = seeds.TaskFields & InCollection;
export type ContactFields = seeds.ContactFields & InCollection;
export type FileFields = Pick<seeds.FileFields, "content" | "modified" | "mediaType">;

export interface NoteFields extends Omit<seeds.NoteFields, "expect"> {
  /** Titles joined by "/". */
  readonly notebook?: string;
}

export interface MailFields extends Omit<seeds.MailFields, "flags"> {
  /** ACCOUNT/FOLDER, or a folder of the usual account. By default that account's INBOX. */
  readonly mailbox?: string;
  /** By name, or as Maildir letters. A mail that is given flags lies in cur/, and any other in new/. */
  readonly flags?: readonly Flag[] | string;
}

type Fixed = "about" | "marker" | "uid";
/** Null takes a field out. */
type Edits<F> = { readonly [Key in Exclude<keyof F, Fixed>]?: F[Key] | null };

interface EditsByKind {
  event: Edits<EventFields>;
  task: Edits<TaskFields>;
  contact: Edits<ContactFields>;
  file: seeds.FileContent | (Pick<FileFields, "content" | "modified"> & { readonly path?: string });
  note: Edits<Omit<NoteFields, "attachments">>;
  /** A message itself never changes. */
  mail: Pick<MailFields, "mailbox" | "flags">;
}

export type EditsOf<K extends Kind> = EditsByKind[K];

/** An item, a change, or the id of an item that was seeded or added. */
export type ItemRef<K extends Kind = Kind> =
  string | { readonly kind: K; readonly path: string; readonly id?: string; readonly uid?: string };

type ExpectFor<K extends Kind> = K extends "file" ? Expect : ExpectOf<Exclude<K, "file">>;

type OwnFields<K extends Kind> = K extends "note"
  ? Pick<
      ItemOf<"note">,
      "uid" | "notebookUid" | "title" | "created" | "modified" | "todo" | "trashed" | "tags"
    >
  : K extends "file"
    ? Required<Pick<FileDetails, "sha1" | "modified">>
    : K extends "mail"
      ? Pick<ItemOf<"mail">, "imapMailbox" | "imapUid" | "imapSize">
      : { readonly uid: string };

/** An item as its backend holds it now. */
export type StoredItem<K extends Kind = Kind> = K extends unknown
  ? OwnFields<K> & {
      readonly kind: K;
      /** Of an item that was seeded or added, and is still in its place. */
      readonly id?: string;
      readonly path: string;
      readonly url: string;
      /** Joplin and a Maildir have none, so there it is a digest of the item. */
      readonly etag: string;
      readonly mediaType: string;
      readonly size: number;
      readonly sha256: string;
      readonly bytes: Buffer;
      /** What a correct reader finds in it. Missing where there is a `problem`. */
      readonly expect?: ExpectFor<K>;
      /** Why it cannot be parsed. */
      readonly problem?: string;
    }
  : never;

/** An item that a test has made. It has what one of the manifest has, with `bytes` in the place of `file`. */
export type AddedItem<K extends Kind = Kind> = K extends unknown
  ? StoredItem<K> & {
      readonly id: string;
      readonly preset: "added";
      readonly about: string;
      readonly marker?: string;
      readonly expect: ExpectFor<K>;
    }
  : never;

export type Shareable =
  { readonly folder: string } | { readonly calendar: string } | { readonly addressbook: string };

/** Where the account's client finds what is shared with it. Both end with a slash. */
export interface SharedContainer {
  /** For the account's `fetch`. */
  readonly path: string;
  readonly url: string;
}

/** The event in the account's calendar. */
export type Invitation = AddedItem<"event"> & {
  /** The same in the person's calendar. */
  readonly original: AddedItem<"event">;
  /** The iMIP request in the account's inbox, where the test has a Maildir. */
  readonly mail: AddedItem<"mail"> | undefined;
};

/** A mail that the account's SMTP server has taken. `from` and `to` are the envelope's. */
export interface SentMail extends Envelope {
  /** Decoded. */
  readonly subject: string;
}
