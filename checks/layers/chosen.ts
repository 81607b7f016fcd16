import type { Item } from "../../core/manifest/schema.js";
import { append } from "../text.js";

const MOST_ALIKE = 5;
const MOST_ALIKE_OF_USERS = 20;

/** The items that get checks of their own: each with a marker, and of the rest a few of every sort. */
export function chosenAmong(items: readonly Item[]): Item[] {
  const sorts = new Map<string, Item[]>();
  for (const item of items.filter(({ marker }) => !marker)) {
    const { preset, quirk, mediaType, expect } = item;
    append(sorts, JSON.stringify([preset, quirk, mediaType, expect.type, expect.mayRefuse]), item);
  }
  const few = (alike: Item[]): Item[] =>
    spreadOver(alike, alike[0]?.source === undefined ? MOST_ALIKE : MOST_ALIKE_OF_USERS);
  const picked = new Set([...sorts.values()].flatMap(few));
  return items.filter((item) => item.marker ?? picked.has(item));
}

/** The first, the last, and others evenly between. */
export function spreadOver<T>(all: readonly T[], most: number): T[] {
  const step = (all.length - 1) / (most - 1);
  const picked = new Set(Array.from({ length: most }, (_, index) => Math.round(index * step)));
  return all.filter((_, index) => picked.has(index));
}

/** Many servers leave these out unless they are asked for, and of some nothing is known that a list would show. */
export function mayBeHidden(item: Item): boolean {
  const { kind, expect } = item;
  if (kind === "file") return /(^|\/)\./.test(item.path);
  if (kind === "note") return item.trashed !== undefined;
  if (expect.type === "binary" || expect.mayRefuse !== undefined || "members" in expect) return true;
  return "status" in expect && ["COMPLETED", "CANCELLED"].includes(expect.status);
}

/** A reply may leave these out, but must not show them as if they were live. */
export function mustBeMarked(item: Item): boolean {
  if (item.kind === "note") return item.trashed !== undefined;
  return item.expect.type === "event" && item.expect.status === "CANCELLED";
}
