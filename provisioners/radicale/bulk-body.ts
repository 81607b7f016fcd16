// A PUT of a whole collection names each item after its UID, and builds each VCALENDAR and VTIMEZONE anew.
// An item that would not survive that goes in as a placeholder, which a PUT of its own then overwrites.
// That is worth it because Radicale searches the whole collection for the UID of a new item, but not of a
// known one.
import { sha256 } from "../../core/support/hash.js";
import { contentLines, textValue } from "../../core/support/content-lines.js";
import type { DavItem } from "./job.js";

export interface Part {
  readonly name: string;
  readonly item: DavItem;
  /** The item as it goes into the body. Undefined for a placeholder. */
  readonly whole?: string;
}

/** Well below the 100 MB that Radicale takes by default. */
const MOST_BYTES = 32 * 2 ** 20;
const PLAIN_NAME = /^\w[\w.@+=-]{0,240}$/;
const PLAIN_UID = /^[^\s\\,;\p{Cc}]{1,200}$/u;
/** Radicale 3.7 and later name an item after such a UID, and by default then reject that name in any request. */
export const UNFIT_FOR_URL = /[:'"*?`$]/;
const PLAIN_CALENDAR =
  /^BEGIN:VCALENDAR\r\nVERSION:2\.0\r\nPRODID:.*\r\n(BEGIN:V(?:EVENT|TODO)\r\n[^]*)END:VCALENDAR\r\n$/;

/** The user's calendar items are left out, since they would lose their PRODID. */
export function wholeText({ kind, source, uid }: DavItem, text: string): string | undefined {
  if (kind !== "contact" && source !== undefined) return undefined;
  const lines = contentLines(text);
  const uids = lines.filter(({ name }) => name === "UID");
  if (uids.length === 0 || uids.some(({ value }) => textValue(value) !== uid)) return undefined;
  if (kind === "contact") return `${text.trimEnd()}\r\n`;
  const zoned = lines.some(({ parameters }) => parameters.some((parameter) => /^TZID=/i.test(parameter)));
  return zoned ? undefined : PLAIN_CALENDAR.exec(text)?.[1];
}

/** Those of the items that a bulk load can make room for. Of two with one UID, that is the first. */
export function partsOf(items: Iterable<{ name: string; item: DavItem; text: string }>): Part[] {
  const parts = new Map<string, Part>();
  let bytes = 0;
  for (const { name, item, text } of items) {
    if (!PLAIN_NAME.test(name) || !PLAIN_UID.test(item.uid) || parts.has(item.uid)) continue;
    const whole = bytes + item.size <= MOST_BYTES ? wholeText(item, text) : undefined;
    if (whole !== undefined) bytes += item.size;
    parts.set(item.uid, { name, item, whole });
  }
  return [...parts.values()];
}

/** What Radicale may call it: the first, or the second if it holds the first unfit for a file. */
export function namesOnArrival({ item: { kind, uid } }: Part): [string, string] {
  const suffix = kind === "contact" ? ".vcf" : ".ics";
  return [uid.toLowerCase().endsWith(suffix) ? uid : uid + suffix, sha256(uid) + suffix];
}

function placeholder({ kind, uid }: Pick<DavItem, "kind" | "uid">): string {
  return kind === "contact"
    ? `BEGIN:VCARD\r\nVERSION:3.0\r\nUID:${uid}\r\nFN:Placeholder\r\nEND:VCARD\r\n`
    : `BEGIN:VTODO\r\nUID:${uid}\r\nDTSTAMP:20260101T000000Z\r\nSUMMARY:Placeholder\r\nEND:VTODO\r\n`;
}

export function bodyOf(isCalendar: boolean, parts: readonly Part[]): string {
  const entries = parts.map(({ item, whole }) => whole ?? placeholder(item)).join("");
  return isCalendar ? calendarAround(entries) : entries;
}

export function placeholderTask(uid: string): string {
  return calendarAround(placeholder({ kind: "task", uid }));
}

function calendarAround(entries: string): string {
  return `BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:mcptest\r\n${entries}END:VCALENDAR\r\n`;
}
