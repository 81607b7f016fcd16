import type { Container, ItemOf, Kind } from "../manifest/schema.js";

type Note = ItemOf<"note">;

export type DavPlacement = Pick<ItemOf<"event" | "task" | "contact">, "kind" | "path">;

export interface FilePlacement extends Pick<ItemOf<"file" | "mail">, "kind" | "path"> {
  /** By default now. */
  readonly modified?: string;
  /** For a new mail that is served over IMAP. By default it gets the next UID. */
  readonly leastUid?: number;
}

export interface NoteAttachment extends Pick<Note["attachments"][number], "uid" | "title" | "mediaType"> {
  readonly sha256?: string;
  /** For one that is to be uploaded. */
  readonly bytes?: Buffer;
}

export interface NotePlacement extends Pick<
  Note,
  "kind" | "uid" | "title" | "created" | "modified" | "todo" | "trashed"
> {
  readonly mediaType?: string;
  /** Left out, `notebook` decides. */
  readonly notebookUid?: string;
  /** Titles joined by "/". */
  readonly notebook?: string;
  /** Left out, the note keeps those that it has. */
  readonly tags?: readonly { readonly title: string }[];
  readonly attachments?: readonly NoteAttachment[];
  /** Only of a note that is there already: its other columns that are set, such as `source_url`. */
  readonly columns?: Readonly<Record<string, string | number>>;
}

/** What a backend has to know of an item besides its bytes. Any item of the manifest will do. */
export type Placement = DavPlacement | FilePlacement | NotePlacement;

export type NoteDetails = NotePlacement &
  Required<Pick<NotePlacement, "mediaType" | "notebookUid" | "notebook" | "tags" | "attachments">>;

export interface FileDetails {
  readonly size: number;
  /** A server may give none. */
  readonly sha1?: string;
  readonly modified: string;
  readonly favorite?: string;
  readonly tags?: string;
}

export interface Stored {
  readonly kind: Kind;
  /** As in the manifest, except that a note's is its id, since titles repeat. */
  readonly path: string;
  readonly etag?: string;
  /** Set where a listing brings them along, which spares a `read`. */
  readonly bytes?: Buffer;
  /** What the backend keeps beside the bytes, under its own names, such as a file's `fileid`. */
  readonly properties?: Readonly<Record<string, string>>;
  /** Of a file. */
  readonly stat?: FileDetails;
  readonly note?: NoteDetails;
  /** Of a mail: what the flags a, b, c … mean in its mailbox. */
  readonly keywords?: readonly string[];
  /** Of a mail that is served over IMAP. */
  readonly imapUid?: number;
}

/** A mail that a client has sent. */
export interface Envelope {
  readonly from: string;
  /** Every recipient, those in Bcc too. */
  readonly to: readonly string[];
  /** The absolute path of a file with the mail's bytes. A reset removes it. */
  readonly file: string;
}

export type Role = "viewer" | "editor";

/** Where the receiver of a share finds it. */
export interface Share {
  /** For `fetch`. It ends with a slash. */
  readonly path: string;
}

/**
 * The items of one backend, one at a time and as bytes. A store shares its provisioner's client and guards,
 * but not its repair loop: whatever it writes is drift, which the next reset undoes.
 */
export interface Store {
  /** Makes the item, or replaces the one in its place. It makes the containers that are missing. */
  put(item: Placement, bytes: Buffer): Promise<Stored>;
  /** @param container The path of a folder, mailbox or collection, or a notebook's id. What lies deeper is left out. */
  list(kind: Kind, container?: string): Promise<Stored[]>;
  read(path: string): Promise<Buffer>;
  /** With its bytes and all its details. A mail is found whatever its flags are now. */
  get(path: string): Promise<Stored | undefined>;
  /** An item that is gone already is no error. */
  remove(path: string): Promise<void>;
  /** For a backend where an item has an id or a UID that a move keeps. False where the new place is taken. */
  move?(from: string, to: string): Promise<boolean>;
  /** For a backend that can find the items with a word in them faster than it can list all. */
  search?(word: string): Promise<Stored[]>;
  /** For a backend where `remove` fills a trash: deletes the entries whose former path matches. */
  purge?(matches: (path: string) => boolean): Promise<void>;
  /** Makes the container if it is missing. @param receiver The same backend's store of another account. */
  share?(container: Pick<Container, "kind" | "path">, role: Role, receiver: this): Promise<Share>;
  /** For a server that tells its connected clients of a new item only once it has seen it itself. */
  announce?(path: string): Promise<void>;
  /** Oldest first. */
  sent?(): Promise<Envelope[]>;
  expireSyncToken?(collection: string): Promise<void>;
}

export interface ContainerDrift extends Pick<Container, "kind" | "path"> {
  readonly action: "created" | "deleted" | "moved";
  readonly from?: string;
}

/** How a backend differs from the manifest. The evidence of the last reset spares it a look at all the rest. */
export interface Drift {
  /** The items that are new, or may have changed. */
  readonly written: readonly Stored[];
  /** The paths of the seeded items that are missing. */
  readonly gone: readonly string[];
  readonly containers: readonly ContainerDrift[];
  /** Adds their bytes, and leaves out those that have vanished meanwhile. */
  withBytes(items: readonly Stored[]): Promise<Stored[]>;
}

export const NO_DRIFT: Drift = {
  written: [],
  gone: [],
  containers: [],
  withBytes: () => Promise.resolve([]),
};
