import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { event, task, uidOf } from "../../builders.js";
import { addDays, FIXED_INSTANT, isDay, resolve, type Day, type WallTime } from "../../dates.js";
import type { SeedOf } from "../../seed.js";

export const BERLIN = "Europe/Berlin";

export interface Clock {
  /** So many days after the reference date. */
  readonly day: (offset: number) => Day;
  readonly at: (offset: number, time: string) => WallTime;
}

export function clockOf(referenceDate: Day): Clock {
  const day = (offset: number): Day => addDays(referenceDate, offset);
  return { day, at: (offset, time) => `${day(offset)}T${time}` };
}

/** A day, a wall time or an instant as iCalendar writes it. */
export function stamp(time: string): string {
  return time.replace(/T\d\d:\d\d$/, "$&:00").replace(/[-:]/g, "");
}

/** The line for a day, or for a wall time in a zone. */
export function timeLine(name: string, time: string, tzid = BERLIN): string {
  return `${name};${isDay(time) ? "VALUE=DATE" : `TZID=${tzid}`}:${stamp(time)}`;
}

export function spanLines(start: string, end: string, tzid?: string): string[] {
  return [timeLine("DTSTART", start, tzid), timeLine("DTEND", end, tzid)];
}

/** Two wall times in Berlin, as instants. */
export function inBerlin(start: WallTime, end: WallTime): ExpectOf<"event">["occurrences"][number] {
  return { start: resolve(start, BERLIN), end: resolve(end, BERLIN) };
}

type EventFields = Parameters<typeof event>[1];
type TaskFields = Parameters<typeof task>[1];

function component(name: string, id: string, entry: EventFields | TaskFields, own: string[]): string[] {
  const textLine = (property: string, text: string): string[] =>
    text ? [`${property}:${text.replace(/[\\;,]/g, "\\$&")}`] : [];
  return [
    `BEGIN:${name}`,
    `UID:${uidOf(id)}`,
    `DTSTAMP:${stamp(FIXED_INSTANT)}`,
    ...textLine("SUMMARY", entry.summary),
    ...textLine("DESCRIPTION", entry.description),
    ...own,
    `END:${name}`,
  ];
}

interface OddEvent {
  /** The lines of each VEVENT, apart from its UID, stamp, summary and description. */
  readonly written?: string[][];
  /** The lines of a VTIMEZONE. Berlin's is added where it is needed. */
  readonly definition?: string[];
  readonly expect?: Partial<ExpectOf<"event">>;
}

/** With `written`, the fields for times and places only say what to expect. */
export function oddEvent(id: string, fields: EventFields & OddEvent): SeedOf<"event"> {
  const { written, definition = [], expect, ...entry } = fields;
  const source = written && [...definition, ...written.flatMap((own) => component("VEVENT", id, entry, own))];
  const seed = event(id, { ...entry, source });
  return { ...seed, expect: { ...(seed.expect as ExpectOf<"event">), ...expect } };
}

interface OddTask {
  /** Its lines, apart from its UID, stamp, summary and description. */
  readonly written: string[];
  readonly expect?: Partial<ExpectOf<"task">>;
}

export function oddTask(id: string, { written, expect, ...entry }: TaskFields & OddTask): SeedOf<"task"> {
  const seed = task(id, { ...entry, source: component("VTODO", id, entry, written) });
  return { ...seed, expect: { ...(seed.expect as ExpectOf<"task">), ...expect } };
}
