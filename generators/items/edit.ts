// From an item and the fields of `change` to what replaces it.
import type { NoteDetails } from "../../core/engine/store.js";
import { messageAt, pathOfMessage, type MessagePath } from "../../core/manifest/maildir.js";
import { formatInstant } from "../../seeds/dates.js";
import { defined } from "../../seeds/defaults/loose.js";
import type { SeedOf } from "../../seeds/seed.js";
import { composeFile, fieldsIn, fileFieldsOf, lettersOf, mailboxOf, seedOf, type Fields } from "./compose.js";
import { editDav } from "./edit-dav.js";
import type { Draft, Entry, Setting } from "./entry.js";

const CHANGEABLE = {
  file: ["content", "modified", "mediaType", "path"],
  note: ["title", "body", "tags", "todo", "notebook", "created", "modified", "trashed"],
  mail: ["flags", "mailbox"],
};
const FIXED = ["about", "marker", "uid", "source"];

/** @param entry With its bytes. */
export function edit(entry: Entry, given: unknown, setting: Setting): Draft | Promise<Draft> {
  const { kind, note } = entry;
  const edits = defined(kind === "file" ? fileFieldsOf(given) : fieldsIn(given));
  const known = (CHANGEABLE as Partial<Record<string, string[]>>)[kind];
  const wrong = Object.keys(edits).find((name) => (known ? !known.includes(name) : FIXED.includes(name)));
  if (wrong) {
    const advice = known ? `Write one of ${known.join(", ")}` : "Add another item instead";
    throw new Error(`has a wrong \`${wrong}\`: it cannot be changed. ${advice}.`);
  }
  if (Object.keys(edits).length === 0) throw new Error("has no field to change.");
  if (note) return editNote(entry, note, edits, setting);
  if (kind === "mail") return editMail(entry, edits, setting);
  return kind === "file" ? editFile(entry, edits, setting) : editDav(entry, edits, setting);
}

async function editFile(
  entry: Entry,
  { path = entry.path, ...edits }: Fields,
  setting: Setting,
): Promise<Draft> {
  // A file that is only moved keeps its time.
  const modified = "content" in edits || path === entry.path ? undefined : entry.stat?.modified;
  const content = { bytes: entry.bytes ?? Buffer.alloc(0), ...entry.made };
  return composeFile(path, defined({ content, modified, ...edits }), setting);
}

function editMail(
  { path, bytes = Buffer.alloc(0) }: Entry,
  { flags, mailbox }: Fields,
  setting: Setting,
): Draft {
  const old = messageAt(path) as MessagePath;
  // A list of names says nothing of the keywords.
  const keywords = Array.isArray(flags) ? old.letters.replace(/[^a-z]/g, "") : "";
  const place = {
    ...old,
    ...(mailbox !== undefined && { mailbox: mailboxOf(mailbox, setting) }),
    ...(flags !== undefined && { letters: lettersOf(flags) + keywords, isNew: false }),
  };
  // The name begins with the time at which the mail arrived.
  const [seconds] = /^\d{1,10}(?=\.)/.exec(old.key) ?? [];
  const modified = seconds && formatInstant(Number(seconds) * 1000);
  return { placement: { kind: "mail", path: pathOfMessage(place), modified }, bytes };
}

function editNote(
  { bytes = Buffer.alloc(0) }: Entry,
  note: NoteDetails,
  edits: Fields,
  setting: Setting,
): Draft {
  const given = Object.fromEntries(Object.entries(edits).filter(([, value]) => value !== null));
  const seed = seedOf("note", "changed", { title: "", ...given }, setting) as SeedOf<"note">;
  const { title, tags, todo, created, trashed, expect } = seed;
  const changed = Object.entries({ title, tags, todo, created, trashed }).filter(([name]) => name in edits);
  const notebook = given.notebook as string | undefined;
  const placement = {
    ...note,
    columns: note.columns ?? {},
    ...Object.fromEntries(changed),
    ...(notebook !== undefined && { notebook, notebookUid: undefined }),
    // To the millisecond, or a client that compares times would miss a change made within a second.
    modified: given.modified === undefined ? formatInstant(Date.now()) : seed.modified,
  };
  return { placement, bytes: "body" in edits && expect.type === "note" ? Buffer.from(expect.body) : bytes };
}
