import mime from "mime";
import { imapMailboxOf, imapSizeOf } from "../../core/manifest/imap.js";
import { digestOf, sha1, sha256 } from "../../core/support/hash.js";
import { pathOf, type Entry, type Setting } from "./entry.js";
import { readingOf } from "./read.js";
import type { StoredItem } from "./types.js";

const MEDIA_TYPES = {
  event: "text/calendar",
  task: "text/calendar",
  contact: "text/vcard",
  mail: "message/rfc822",
};

/** An entry as a test gets it. */
export async function present(entry: Entry, url: string, setting: Setting): Promise<StoredItem> {
  const { kind, id, path, note, stat, bytes = Buffer.alloc(0) } = entry;
  const { expect, problem, uid } = await readingOf(entry, setting);
  const checksum = sha256(bytes);
  const mediaType =
    kind === "file" || kind === "note"
      ? ((note ?? entry.made)?.mediaType ?? mime.getType(path) ?? "application/octet-stream")
      : MEDIA_TYPES[kind];
  const ofNote = note && {
    notebookUid: note.notebookUid,
    title: note.title,
    created: note.created,
    modified: note.modified,
    todo: note.todo,
    trashed: note.trashed,
    tags: note.tags.toSorted((a, b) => (a.title < b.title ? -1 : 1)),
  };
  const ofFile = stat && { sha1: stat.sha1 ?? sha1(bytes), modified: stat.modified };
  const ofMail = kind === "mail" && {
    imapMailbox: imapMailboxOf(path),
    imapUid: entry.imapUid,
    imapSize: imapSizeOf(bytes),
  };
  const hasUid = kind !== "file" && kind !== "mail";
  const item = {
    kind,
    id,
    path: pathOf(entry),
    url,
    etag: entry.etag ?? `"${digestOf([path, checksum, ofNote]).slice(0, 32)}"`,
    uid: hasUid ? (uid ?? "") : undefined,
    ...ofNote,
    ...ofFile,
    ...ofMail,
    mediaType,
    size: bytes.length,
    sha256: checksum,
    expect,
    problem,
  };
  // Through JSON, to drop what is undefined, as the manifest does.
  return { ...(JSON.parse(JSON.stringify(item)) as object), bytes } as StoredItem;
}
