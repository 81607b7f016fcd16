import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Fixture } from "../../core/manifest/schema.js";
import type { JoplinApi, Row } from "./api.js";

interface NoteWrite {
  /** All but the body, which is the fixture. */
  readonly row: Row;
  readonly fixture: Fixture;
  readonly exists: boolean;
}

export interface NoteWriter {
  save(note: NoteWrite): Promise<void>;
  remove(id: string): Promise<void>;
  /** Returns when all that it was given is written. */
  flush(): Promise<void>;
}

/** At some 30 fields each, well below the 32,766 values that SQLite takes in a statement. */
const MOST_NOTES = 200;
const MOST_BYTES = 1_000_000;

/** Through our preload, many notes in a transaction. */
export class BulkWriter implements NoteWriter {
  private readonly saves: NoteWrite[] = [];
  private readonly removals: string[] = [];
  private bytes = 0;

  constructor(
    private readonly api: JoplinApi,
    private readonly manifest: Manifest,
  ) {}

  async save(note: NoteWrite): Promise<void> {
    this.bytes += note.fixture.size;
    if (this.saves.push(note) >= MOST_NOTES || this.bytes >= MOST_BYTES) await this.flush();
  }

  async remove(id: string): Promise<void> {
    if (this.removals.push(id) >= MOST_NOTES) await this.flush();
  }

  async flush(): Promise<void> {
    const [saves, remove] = [this.saves.splice(0), this.removals.splice(0)];
    this.bytes = 0;
    if (saves.length + remove.length === 0) return;
    const rowsOf = (notes: NoteWrite[]): Promise<Row[]> =>
      mapLimited(notes, FILES_AT_ONCE, (note) => withBody(note, this.manifest));
    const create = await rowsOf(saves.filter(({ exists }) => !exists));
    const update = await rowsOf(saves.filter(({ exists }) => exists));
    await this.api.write("PUT", "mcptest/notes", { create, update, remove });
  }
}

/** Through the Data API alone. */
export class SingleWriter implements NoteWriter {
  constructor(
    private readonly api: JoplinApi,
    private readonly manifest: Manifest,
  ) {}

  async save(note: NoteWrite): Promise<void> {
    await writeNote(this.api, await withBody(note, this.manifest), note.exists);
  }

  remove(id: string): Promise<void> {
    return this.api.delete(`notes/${id}`);
  }

  flush(): Promise<void> {
    return Promise.resolve();
  }
}

export async function writeNote(api: JoplinApi, { id, ...fields }: Row, exists: boolean): Promise<void> {
  // A POST would download the images that the body links to, and rewrite it. A PUT does neither.
  if (!exists) await api.write("POST", "notes", { id, parent_id: fields.parent_id });
  await api.write("PUT", `notes/${id}`, fields);
}

async function withBody({ row, fixture }: NoteWrite, manifest: Manifest): Promise<Row> {
  return { ...row, body: (await manifest.read(fixture)).toString() };
}
