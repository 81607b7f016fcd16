import { createHash } from "node:crypto";
import { type Mount, visibleItem } from "./store/access.js";
import type { Instant, Item, User } from "./store/records.js";
import type { Store } from "./store/store.js";

export const STORAGE_ID = "5f0d7c1e-3b9a-4e62-8a47-6d63707465d7";

/** Every oCIS uses this id for the virtual drive of shares, and this ETag while that drive is empty. */
export const SHARES_ID = "a0ca6a90-a365-4782-871e-d44447bbc668";
export const SHARES_DRIVE_ID = `${SHARES_ID}$${SHARES_ID}`;
export const EMPTY_SHARES_ETAG = "DECAFC00FEE";

export function driveIdOf({ owner }: Item): string {
  return `${STORAGE_ID}$${owner}`;
}

export function fileIdOf(item: Item): string {
  return `${driveIdOf(item)}!${item.id}`;
}

export function mountIdOf({ invitation }: Mount): string {
  return `${SHARES_DRIVE_ID}!${invitation.id}`;
}

/** Takes `STORAGE$SPACE!ITEM` apart. The storage is optional, and without an item the id names the root. */
export function parseId(id: string): { storage: string | undefined; space: string; item: string } {
  const [, storage, space = "", item] = /^(?:([^$!]*)\$)?([^!]*)(?:!(.+))?$/s.exec(id) ?? [];
  return { storage, space, item: item ?? space };
}

/** Undefined unless the user may see it. */
export function itemById(store: Store, user: User, id: string): Item | undefined {
  const { storage = STORAGE_ID, space, item } = parseId(id);
  const found = visibleItem(store, user, item);
  return storage === STORAGE_ID && found?.owner === space ? found : undefined;
}

/** As on oCIS, it covers the id and the mtime but not the content. */
export function etagOf({ id, modified }: { id: string; modified: Instant }): string {
  return `"${createHash("md5").update(`${id} ${modified}`).digest("hex")}"`;
}

/** A virtual folder takes its ETag and its time from this one of the items that it gathers. */
export function newestOf(items: readonly Item[]): Item | undefined {
  return items.toSorted((a, b) => b.modified - a.modified)[0];
}

export function dateOf(instant: Instant): Date {
  return new Date(instant / 1000);
}
