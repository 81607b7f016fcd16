// The notes and notebooks of an export of Joplin's. They get new ids, as in Joplin's own import.
import { posix } from "node:path";
import { groupBy } from "../../../core/support/group-by.js";
import { attachmentLink, notebook, noteLink } from "../../../seeds/builders.js";
import type { Attachment } from "../../../seeds/content/mail.js";
import type { CopyContent } from "../../../seeds/content/plain.js";
import { formatInstant } from "../../../seeds/dates.js";
import { Flaw, type Entry, type Source } from "../source.js";
import { noteSeed } from "./seed.js";

export interface Export {
  /** The text of each, by its file's name. */
  readonly items: Map<string, string>;
  /** By id. */
  readonly resources: Map<string, CopyContent>;
}

type Item = { readonly id: string; readonly title: string; readonly body: string } & Partial<
  Record<string, string>
>;

const TYPES = { note: "1", notebook: "2", resource: "4", tag: "5", tagging: "6" };

export function entriesOfExport({ items, resources }: Export, source: Source): Entry[] {
  const all = [...items].sort().map(([name, text]) => itemOf(name, text));
  if (all.some(({ encryption_applied }) => encryption_applied === "1"))
    throw new Flaw("is encrypted. Export it from a Joplin that has the key.");
  const byId = (type: string): Map<string, Item> =>
    new Map(all.filter(({ type_ }) => type_ === type).map((item) => [item.id, item]));
  const [notes, files, tags] = [byId(TYPES.note), byId(TYPES.resource), byId(TYPES.tag)];
  const notebooks = notebooksOf(byId(TYPES.notebook), source.folders);
  const taggings = groupBy(byId(TYPES.tagging).values(), ({ note_id = "" }) => note_id);
  if (notes.size === 0) source.warn("holds no note.");
  const idOf = (id: string): string => `${source.name}/${id}`;
  // An export of single notes has no notebook.
  const fallback = [...source.folders, posix.basename(source.name).replace(/\.jex$/i, "")].join("/");

  const seeds = [...notes.values()]
    .filter(({ id }) => !source.isOff(idOf(id)))
    .map((item) => {
      const attachments = new Map<string, Attachment>();
      const body = item.body.replace(/:\/([0-9a-f]{32})\b/g, (link, id: string) => {
        const [file, content] = [files.get(id), resources.get(id)];
        if (notes.has(id)) return noteLink(idOf(id));
        if (file && !content) source.warn(`lacks the file of the attachment ${id}, so it is not attached.`);
        if (!file || !content) return link;
        const name = file.title || file.filename || id;
        attachments.set(id, {
          name,
          mediaType: file.mime || "application/octet-stream",
          sameAs: idOf(id),
          content,
        });
        return attachmentLink({ id: idOf(id) });
      });
      const facts = {
        title: item.title,
        body,
        isHtml: item.markup_language === "2",
        tags: taggings.get(item.id)?.map(({ tag_id = "" }) => tags.get(tag_id)?.title ?? ""),
        created: instantOf(item.user_created_time) ?? instantOf(item.created_time),
        modified: instantOf(item.user_updated_time) ?? instantOf(item.updated_time),
        trashed: instantOf(item.deleted_time),
        todo:
          item.is_todo === "1"
            ? { due: instantOf(item.todo_due), completed: instantOf(item.todo_completed) }
            : undefined,
        attachments: [...attachments.values()],
      };
      return noteSeed(idOf(item.id), notebooks.get(item.parent_id ?? "")?.path ?? fallback, facts, source);
    });
  return [...notebooks.values(), ...seeds];
}

/** A title, a body and `name: value` lines, with an empty line between them. Some types have only the last. */
function itemOf(name: string, written: string): Item {
  const text = `\n\n${written.trimEnd()}`;
  const cut = text.lastIndexOf("\n\n");
  const lines = text.slice(cut + 2).matchAll(/^(\w+): ?(.*)$/gm);
  const fields = Object.fromEntries([...lines].map(([, key = "", value = ""]) => [key, value.trim()]));
  if (fields.type_ === undefined)
    throw new Flaw(`has ${name}, which does not end with its type_. It may be cut short.`);
  const [title = "", , ...body] = text.slice(2, cut).split("\n");
  return { ...fields, id: fields.id ?? posix.parse(name).name, title, body: body.join("\n") };
}

/** By their old ids, each after its parent. */
function notebooksOf(folders: ReadonlyMap<string, Item>, above: readonly string[]): Map<string, Entry> {
  const notebooks = new Map<string, Entry>();
  const [entered, taken] = [new Set<string>(), new Set<string>()];
  const pathOf = (id = ""): string | undefined => {
    const folder = folders.get(id);
    if (!folder || entered.has(id)) return notebooks.get(id)?.path;
    entered.add(id);
    const parent = pathOf(folder.parent_id);
    // A path is made of titles, which may repeat or hold a slash.
    const plain = [
      ...(parent === undefined ? above : [parent]),
      folder.title.replaceAll("/", "∕") || id,
    ].join("/");
    let path = plain;
    for (let number = 2; taken.has(path); number++) path = `${plain} (${number})`;
    taken.add(path);
    notebooks.set(id, { ...notebook(path), ...(folder.title && { title: folder.title }) });
    return path;
  };
  for (const id of folders.keys()) pathOf(id);
  return notebooks;
}

/** Joplin writes some times as dates and some in milliseconds, with 0 for none. */
function instantOf(written = ""): string | undefined {
  const milliseconds = /^\d+$/.test(written) ? Number(written) : Date.parse(written);
  return milliseconds > 0 && milliseconds < Date.UTC(10_000, 0) ? formatInstant(milliseconds) : undefined;
}
