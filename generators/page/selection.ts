import { isFiller } from "../../core/manifest/filler.js";
import { isRecord } from "../../core/support/json.js";
import type { Item } from "../../core/manifest/schema.js";

/** All of base, quirks and large fit. */
const MOST_ITEMS = 20_000;
const LONGEST_TEXT = 2000;
const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 20_000;
const GRAPHEMES = new Intl.Segmenter("en");

export interface Selection {
  /** Filler comes last. */
  readonly items: readonly Item[];
  readonly leftOut: { readonly filler: number; readonly others: number };
}

/** Filler gets the room that the others leave, and is thinned out evenly so that each kind stays. */
export function select(all: Iterable<Item>, most = MOST_ITEMS): Selection {
  const items: Item[] = [];
  let filler = 0;
  let others = 0;
  for (const item of all) {
    if (isFiller(item)) filler++;
    else if (others++ < most) items.push(item);
  }
  const room = Math.min(filler, most - items.length);
  const leftOut = { filler: filler - room, others: others - items.length };
  let credit = filler - room;
  for (const item of room > 0 ? all : []) {
    if (!isFiller(item) || (credit += room) < filler) continue;
    credit -= filler;
    items.push(item);
  }
  return { items, leftOut };
}

/** Keeps the end too, which is where a long text tests a reader. No cut falls inside what reads as one character. */
export function withoutMiddle(text: string, most: number): string {
  if (text.length <= most) return text;
  const characters = GRAPHEMES.segment(text);
  const [from, to] = [0.6 * most, text.length - 0.4 * most].map(
    (index) => characters.containing(index)?.index,
  );
  return `${text.slice(0, from)} […] ${text.slice(to)}`;
}

/** A copy of about MOST_CHARACTERS at most. Undefined where the whole is short enough. */
export function shortened(expect: Item["expect"]): unknown {
  const room = { left: MOST_CHARACTERS, wasCut: false };
  const cut = <T>(whole: T[], most: number): T[] => {
    room.wasCut ||= whole.length > most;
    return whole.slice(0, most);
  };
  const visit = (value: unknown): unknown => {
    room.left -= 8;
    if (typeof value === "string") {
      const text = withoutMiddle(value, Math.min(LONGEST_TEXT, Math.max(room.left, 80)));
      room.wasCut ||= text !== value;
      room.left -= text.length;
      return text;
    }
    const fits = (): boolean => {
      room.wasCut ||= room.left <= 0;
      return room.left > 0;
    };
    if (Array.isArray(value)) return cut(value, MOST_ENTRIES).flatMap((one) => (fits() ? [visit(one)] : []));
    if (!isRecord(value)) return value;
    // The fields of `expect` itself all stay, since the previews count on them.
    const entries = cut(Object.entries(value), MOST_ENTRIES).flatMap(([key, one]) =>
      value === expect || fits() ? [[visit(key), visit(one)]] : [],
    );
    return Object.fromEntries(entries);
  };
  const copy = visit(expect);
  return room.wasCut ? copy : undefined;
}
