import type { JoplinApi, Row } from "./api.js";

export interface NoteWriter {
  save(note: Row, exists: boolean): Promise<void>;
  remove(id: string): Promise<void>;
  /** Returns when all that it was given is written. */
  flush(): Promise<void>;
}

/** A batch is indexed before it is answered, which has to be well within the deadline of a request. */
const MOST_NOTES = 200;
const MOST_CHARACTERS = 1_000_000;

/** Through our preload, many notes in a transaction. */
export class BulkWriter implements NoteWriter {
  private batch = emptyBatch();
  private notes = 0;
  private characters = 0;

  constructor(private readonly api: JoplinApi) {}

  save(note: Row, exists: boolean): Promise<void> {
    this.batch[exists ? "update" : "create"].push(note);
    this.characters += String(note.body).length;
    return this.added();
  }

  remove(id: string): Promise<void> {
    this.batch.remove.push(id);
    return this.added();
  }

  async flush(): Promise<void> {
    if (this.notes === 0) return;
    const { batch } = this;
    [this.batch, this.notes, this.characters] = [emptyBatch(), 0, 0];
    await this.api.write("PUT", "mcptest/notes", batch);
  }

  private async added(): Promise<void> {
    if (++this.notes >= MOST_NOTES || this.characters >= MOST_CHARACTERS) await this.flush();
  }
}

function emptyBatch(): { create: Row[]; update: Row[]; remove: string[] } {
  return { create: [], update: [], remove: [] };
}

/** Through the Data API alone. */
export class SingleWriter implements NoteWriter {
  constructor(private readonly api: JoplinApi) {}

  async save({ id, ...fields }: Row, exists: boolean): Promise<void> {
    // A POST would download the images that the body links to, and rewrite it. A PUT does neither.
    if (!exists) await this.api.write("POST", "notes", { id, parent_id: fields.parent_id });
    await this.api.write("PUT", `notes/${id}`, fields);
  }

  remove(id: string): Promise<void> {
    return this.api.delete(`notes/${id}`);
  }

  flush(): Promise<void> {
    return Promise.resolve();
  }
}
