import type { Context } from "../../core/engine/provisioner.js";
import type { NotePlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { JoplinApi, type Row } from "./api.js";
import { connectToOwn, type Revision } from "./identity.js";
import { Library, NOTE_COLUMNS } from "./library.js";
import { readNotes, tagsByNote } from "./live.js";
import { writeNote } from "./note-writer.js";
import { noteFields } from "./notes.js";
import type { JoplinSettings } from "./settings.js";

const FOUND_COLUMNS = ["id", "title", "body", "parent_id", "is_todo", "todo_due", "todo_completed"];

export async function openStore(settings: JoplinSettings, context: Context): Promise<Store> {
  const { revision } = await connectToOwn(settings, context);
  return new JoplinStore(new JoplinApi(settings.port, context.secret, context), revision, context);
}

/** A note's bytes are its body. Listings leave out the trash. */
class JoplinStore implements Store {
  /** @param revision Only a Joplin that runs with our preload has one. */
  constructor(
    private readonly api: JoplinApi,
    private readonly revision: Revision | undefined,
    private readonly context: Context,
  ) {}

  async put(note: NotePlacement, bytes: Buffer): Promise<Stored> {
    const { api } = this;
    const { uid, columns, tags } = note;
    const library = new Library(api);
    const notebookUid = note.notebookUid ?? (await library.notebookAt(note.notebook ?? ""));
    for (const { uid: id, title, mediaType, bytes: file } of note.attachments ?? []) {
      // A POST with an id that is taken would fail, and overwrite that attachment's file all the same.
      if (!file || (await this.has(`resources/${id}`))) continue;
      await api.upload(id, title, file);
      await api.write("PUT", `resources/${id}`, { title, filename: title, mime: mediaType });
    }
    const fields = noteFields({ ...note, notebookUid }, this.revision !== undefined);
    const row = { ...fields, ...columns, id: uid, body: bytes.toString() };
    if (this.revision) {
      const batch = { create: columns ? [] : [row], update: columns ? [row] : [], remove: [] };
      await api.write("PUT", "mcptest/notes", batch);
    } else await writeNote(api, row, await this.has(urlPathOf(uid)));

    if (tags && (columns || tags.length > 0)) await this.retag(uid, tags, library);
    const details = { mediaType: "text/markdown", notebook: "", tags: [], ...note, notebookUid };
    const attachments = note.attachments?.map((one) => ({ ...one, bytes: undefined })) ?? [];
    const named = await Promise.all(
      details.tags.map(async ({ title }) => {
        const id = await library.tagCalled(title);
        return { uid: id, title: String((await library.table("tags")).get(id)?.title) };
      }),
    );
    return {
      kind: "note",
      path: uid,
      note: { ...details, tags: named, attachments, columns: columns ?? {} },
    };
  }

  async list(_: Kind, notebook?: string): Promise<Stored[]> {
    const library = new Library(this.api);
    const tags = [...(await library.table("tags")).values()];
    const { notes, links } = await readNotes(this.api, { now: this.revision, tags }, this.context.reporter);
    const tagsOf = tagsByNote(links);
    const stored: Stored[] = [];
    for (const row of notes)
      if (!row.deleted_time && row.parent_id === (notebook ?? row.parent_id))
        stored.push(await library.storedOf(row, tagsOf.get(row.id) ?? []));
    return stored;
  }

  async read(id: string): Promise<Buffer> {
    const { body } = await this.api.get(urlPathOf(id), [200], { fields: "body" });
    return Buffer.from((JSON.parse(body.toString()) as { body: string }).body);
  }

  async get(id: string): Promise<Stored | undefined> {
    const { status, body } = await this.api.get(urlPathOf(id), [200, 404], { fields: NOTE_COLUMNS.join() });
    if (status === 404) return undefined;
    return new Library(this.api).storedOf(JSON.parse(body.toString()) as Row, await this.tagsOf(id));
  }

  async remove(id: string): Promise<void> {
    await this.api.delete(urlPathOf(id));
  }

  /** A query that begins with a slash reads the notes themselves, while the search index lags behind. */
  async search(word: string): Promise<Stored[]> {
    const rows = await this.api.list("search", FOUND_COLUMNS, { query: `/${word}` });
    return rows.filter(({ title, body }) => `${title} ${body}`.includes(word)).map(foundOf);
  }

  private async retag(
    note: string,
    tags: NonNullable<NotePlacement["tags"]>,
    library: Library,
  ): Promise<void> {
    const unwanted = new Set(await this.tagsOf(note));
    const wanted = new Set<string>();
    for (const { title } of tags) wanted.add(await library.tagCalled(title));
    for (const tag of wanted)
      if (!unwanted.delete(tag)) await this.api.write("POST", `tags/${tag}/notes`, { id: note });
    for (const tag of unwanted) await this.api.delete(`tags/${tag}/notes/${note}`);
  }

  private async tagsOf(note: string): Promise<string[]> {
    return (await this.api.list(`notes/${note}/tags`, ["id"])).map(({ id }) => id);
  }

  private async has(path: string): Promise<boolean> {
    return (await this.api.get(path, [200, 404], { fields: "id" })).status === 200;
  }
}

function urlPathOf(id: string): string {
  if (/^[0-9a-f]{32}$/.test(id)) return `notes/${id}`;
  throw new McptestError("usage", `"${id}" is not the id of a note.`, "Give the note's `uid`.");
}

function foundOf({ id, body = "", ...rest }: Row): Stored {
  const properties = Object.fromEntries(Object.entries(rest).map(([name, value]) => [name, String(value)]));
  return { kind: "note", path: id, bytes: Buffer.from(String(body)), properties };
}
