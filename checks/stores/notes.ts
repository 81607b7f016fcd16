import { randomBytes } from "node:crypto";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../mapping/placeholders.js";
import { BackendAdapter, type Fields, type Found, type StoreAdapter } from "./adapter.js";

/** The notes in the test profile. One in the trash counts as deleted. */
export class NoteAdapter extends BackendAdapter implements StoreAdapter {
  readonly label = "the test profile in Joplin";

  addressOf(item: Item): Promise<Values> {
    return Promise.resolve(address("uid" in item ? item.uid : item.id));
  }

  async plant(_: string, { title = "", body = "", "notebook.id": notebookUid = "" }: Fields): Promise<void> {
    const [uid, now] = [randomBytes(16).toString("hex"), new Date().toISOString()];
    const note = { kind: "note", uid, notebookUid, title, created: now, modified: now } as const;
    await (await this.storeToPlantIn()).put(note, Buffer.from(body));
  }

  async find(marker: string): Promise<Found[]> {
    const notes = (await (await this.store()).search?.(marker)) ?? [];
    return notes.map(({ path, bytes, properties: { parent_id: notebook = "", ...properties } = {} }) => ({
      path,
      address: address(path),
      fields: { ...properties, body: bytes?.toString() ?? "", "notebook.id": notebook },
    }));
  }
}

function address(id: string): Values {
  return { "item.id": id, "item.uid": id };
}
