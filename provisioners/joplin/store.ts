import type { Context } from "../../core/engine/provisioner.js";
import type { NotePlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { JoplinApi, type Row } from "./api.js";
import { connect } from "./identity.js";
import { writeNote } from "./note-writer.js";
import { noteFields } from "./notes.js";
import { Profile } from "./profile.js";
import type { JoplinSettings } from "./settings.js";

const COLUMNS = ["id", "title", "body", "parent_id", "is_todo", "todo_due", "todo_completed"];

export async function openStore({ profile: folder, port }: JoplinSettings, context: Context): Promise<Store> {
  const profile = new Profile(folder, context.user);
  await profile.assertOurs(profile.subject);
  await profile.refuseIfSynced({ readDatabase: false });
  await connect(profile, port, context);
  return new JoplinStore(new JoplinApi(port, context.secret, context));
}

/** A note's bytes are its body. Tags and attachments are left alone, and listings leave out the trash. */
class JoplinStore implements Store {
  constructor(private readonly api: JoplinApi) {}

  async put(note: NotePlacement, bytes: Buffer): Promise<Stored> {
    const row = { ...noteFields(note, false), id: note.uid, body: bytes.toString() };
    const { status } = await this.api.get(urlPathOf(note.uid), [200, 404], { fields: "id" });
    await writeNote(this.api, row, status === 200);
    return { kind: "note", path: note.uid };
  }

  async list(_: Kind, notebook?: string): Promise<Stored[]> {
    // `/folders/ID/notes` answers 500 for a notebook that is gone.
    const rows = await this.api.list("notes", COLUMNS);
    return rows.filter(({ parent_id }) => notebook === undefined || parent_id === notebook).map(storedOf);
  }

  async read(id: string): Promise<Buffer> {
    const { body } = await this.api.get(urlPathOf(id), [200], { fields: "body" });
    return Buffer.from((JSON.parse(body.toString()) as { body: string }).body);
  }

  async remove(id: string): Promise<void> {
    await this.api.delete(urlPathOf(id));
  }

  /** A query that begins with a slash reads the notes themselves, while the search index lags behind. */
  async search(word: string): Promise<Stored[]> {
    const rows = await this.api.list("search", COLUMNS, { query: `/${word}` });
    return rows.filter(({ title, body }) => `${title} ${body}`.includes(word)).map(storedOf);
  }
}

function urlPathOf(id: string): string {
  if (/^[0-9a-f]{32}$/.test(id)) return `notes/${id}`;
  throw new McptestError("usage", `"${id}" is not the id of a note.`, "Give the note's `uid`.");
}

function storedOf({ id, body = "", ...rest }: Row): Stored {
  const properties = Object.fromEntries(Object.entries(rest).map(([name, value]) => [name, String(value)]));
  return { kind: "note", path: id, bytes: Buffer.from(String(body)), properties };
}
