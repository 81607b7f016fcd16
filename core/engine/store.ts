import type { ItemOf, Kind } from "../manifest/schema.js";

export type DavPlacement = Pick<ItemOf<"event" | "task" | "contact">, "kind" | "path">;
export type FilePlacement = Pick<ItemOf<"file" | "mail">, "kind" | "path" | "modified">;
export type NotePlacement = Pick<
  ItemOf<"note">,
  "kind" | "uid" | "notebookUid" | "title" | "created" | "modified" | "todo" | "trashed"
> & { readonly mediaType?: string };

/** What a backend has to know of an item besides its bytes. Any item of the manifest will do. */
export type Placement = DavPlacement | FilePlacement | NotePlacement;

export interface Stored {
  readonly kind: Kind;
  /** As in the manifest, except that a note's is its id, since titles repeat. */
  readonly path: string;
  readonly etag?: string;
  /** Set where a listing brings them along, which spares a `read`. */
  readonly bytes?: Buffer;
  /** What the backend keeps beside the bytes, under its own names, such as a note's `title`. */
  readonly properties?: Readonly<Record<string, string>>;
}

/**
 * The items of one backend, one at a time and as bytes. A store shares its provisioner's client and guards,
 * but not its repair loop: whatever it writes is drift, which the next reset undoes.
 */
export interface Store {
  /** Makes the item, or replaces the one in its place. */
  put(item: Placement, bytes: Buffer): Promise<Stored>;
  /** @param container The path of a folder, mailbox or collection, or a notebook's id. What lies deeper is left out. */
  list(kind: Kind, container?: string): Promise<Stored[]>;
  read(path: string): Promise<Buffer>;
  /** An item that is gone already is no error. */
  remove(path: string): Promise<void>;
  /** For a backend that can find the items with a word in them faster than it can list all. */
  search?(word: string): Promise<Stored[]>;
  /** For a backend where `remove` fills a trash: deletes the entries whose former path matches. */
  purge?(matches: (path: string) => boolean): Promise<void>;
}
