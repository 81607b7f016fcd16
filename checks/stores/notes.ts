import { randomBytes } from "node:crypto";
import type { NoteDetails } from "../../core/engine/store.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../mapping/placeholders.js";
import { ANYWHERE, BackendAdapter, type Fields, type Found, type StoreAdapter } from "./adapter.js";

/** Joplin may set these with any write. */
const BOOKKEEPING = /^(order|source|source_application)$/;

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

  /** Its links lead to the original's attachments, which are not copied. */
  async copy(item: Item, marker: string): Promise<void> {
    if (item.kind !== "note") return;
    const marked = (text: string): string => text.replaceAll(item.marker ?? marker, marker);
    const { kind, notebookUid, created, modified, todo, mediaType, tags } = item;
    const details = { kind, notebookUid, created, modified, todo, mediaType, tags };
    const note = {
      ...details,
      uid: randomBytes(16).toString("hex"),
      title: `${marked(item.title)} ${marker}`,
    };
    await (await this.store()).put(note, Buffer.from(marked((await this.fetch(item)).toString())));
  }

  /** @param place With one, also what only a copy has: its markup, tags and other columns. */
  async find(marker: string, place?: string): Promise<Found[]> {
    const store = await this.store();
    const found: Found[] = [];
    for (const {
      path,
      bytes,
      properties: { parent_id: notebook = "", ...properties } = {},
    } of (await store.search?.(marker)) ?? []) {
      const note = place === undefined || place === ANYWHERE ? undefined : (await store.get(path))?.note;
      const fields = {
        ...properties,
        ...(note && detailsOf(note)),
        body: bytes?.toString() ?? "",
        "notebook.id": notebook,
      };
      found.push({ path, address: address(path), fields });
    }
    return found;
  }
}

function detailsOf({ mediaType, created, tags, columns = {} }: NoteDetails): Fields {
  const others = Object.entries(columns).filter(([name]) => !BOOKKEEPING.test(name));
  return {
    ...Object.fromEntries(others.map(([name, value]) => [name, String(value)])),
    markup: mediaType,
    created,
    tags: tags
      .map(({ title }) => title)
      .sort()
      .join("\n"),
  };
}

function address(id: string): Values {
  return { "item.id": id, "item.uid": id };
}
