import { randomUUID } from "node:crypto";
import type { Content, Instant, Item } from "./records.js";
import type { Store } from "./store.js";

/** A name in a folder, taken or not. */
export interface Slot {
  readonly folder: Item;
  readonly name: string;
}

export function parentOf(store: Store, item: Item): Item | undefined {
  return item.parent === undefined ? undefined : store.items.get(item.parent);
}

/** The item, then each folder above it. */
export function lineage(store: Store, item: Item): Item[] {
  const items: Item[] = [];
  for (let next: Item | undefined = item; next; next = parentOf(store, next)) items.push(next);
  return items;
}

export function contains(store: Store, outer: Item, inner: Item): boolean {
  return lineage(store, inner).some(({ id }) => id === outer.id);
}

export function descend(store: Store, start: Item | undefined, names: readonly string[]): Item | undefined {
  return names.reduce((item, name) => item && store.child(item, name), start);
}

/** From the root of its drive or, in the trash, as it was before the deletion. */
export function pathOf(store: Store, item: Item): string {
  return lineage(store, item)
    .filter(({ id, owner }) => id !== owner)
    .map(({ name, trashed }) => trashed?.from ?? name)
    .reverse()
    .join("/");
}

/** Gives every folder above the item a new time, and with it a new ETag, but not the item itself. */
export function propagate(store: Store, item: Item, sizeChange = 0): void {
  const now = store.now();
  for (const folder of lineage(store, item).slice(1)) {
    const modified = Math.max(now, folder.modified + 1);
    store.items.put({ ...folder, modified, size: folder.size + sizeChange });
  }
}

function attach(store: Store, item: Omit<Item, "owner" | "name">, { folder, name }: Slot): Item {
  const attached = store.items.put({
    ...item,
    owner: folder.owner,
    parent: folder.id,
    name,
    trashed: undefined,
  });
  propagate(store, attached, attached.size);
  return attached;
}

export function createFolder(store: Store, slot: Slot): Item {
  return attach(store, { id: randomUUID(), isFolder: true, size: 0, modified: store.now() }, slot);
}

export function createFile(store: Store, slot: Slot, content: Content, modified: Instant): Item {
  return attach(store, { id: randomUUID(), isFolder: false, ...contentOf(content), modified }, slot);
}

/** Within one drive, and out of its trash. The item keeps its id and its ETag. */
export function move(store: Store, item: Item, slot: Slot): Item {
  propagate(store, item, -item.size);
  return attach(store, item, slot);
}

export function moveToTrash(store: Store, item: Item): void {
  propagate(store, item, -item.size);
  store.items.put({ ...item, parent: undefined, trashed: { from: pathOf(store, item), at: store.now() } });
}

/** Removes an item for good, with all that is below it or attached to it. */
export function purge(store: Store, top: Item): void {
  propagate(store, top, -top.size);
  const pending = [top];
  for (let item = pending.pop(); item; item = pending.pop()) {
    for (const child of store.childrenOf(item.id)) pending.push(child);
    for (const version of store.versionsOf(item.id)) store.versions.delete(version);
    for (const invitation of store.invitationsTo(item.id)) store.invitations.delete(invitation);
    for (const link of store.linksTo(item.id)) store.links.delete(link);
    store.items.delete(item);
  }
}

/** Names every field, so that spreading the result also clears those that the content lacks. */
export function contentOf({ size, blob, checksums }: Content): Content {
  return { size, blob, checksums };
}
