/** YYYY-MM-DD */
export type Day = string;
/** YYYY-MM-DDTHH:MM, as a clock on the wall shows it. */
export type WallTime = string;

/** The zones of our own seeds, which `generators/parts/zone-history.ts` writes out. */
export type NamedZone = "Europe/Berlin" | "America/New_York";
/** Any name of the tz database. */
export type Zone = NamedZone | "UTC" | (string & {});

/** Every date that has no meaning of its own: of files, archive members, documents and calendar stamps. */
export const FIXED_INSTANT = "2026-07-01T08:00:00Z";

export const DAY_MS = 86_400_000;

export function isDay(time: string): boolean {
  return !time.includes("T");
}

/** Whether the calendar has this day or wall time. Date would roll 30 February over into March. */
export function isReal(time: string): boolean {
  return (new Date(isDay(time) ? time : `${time}Z`).toJSON() as string | null)?.startsWith(time) ?? false;
}

/** Keeps the time of day, if there is one. */
export function addDays(time: string, days: number): string {
  const date = new Date(time.slice(0, 10));
  date.setUTCDate(date.getUTCDate() + days);
  return date.toISOString().slice(0, 10) + time.slice(10);
}

export function daysBetween(from: string, to: string): number {
  return (Date.parse(to.slice(0, 10)) - Date.parse(from.slice(0, 10))) / DAY_MS;
}

/** Without milliseconds, as the manifest has it. */
export function formatInstant(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(".000", "");
}

const clocks = new Map<Zone, Intl.DateTimeFormat>();

/** In milliseconds east of UTC. Throws a RangeError for an unknown zone. */
export function offsetAt(milliseconds: number, timeZone: Zone): number {
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  clocks.set(timeZone, clock);
  const [, sign = "+", hours = 0, minutes = 0, seconds = 0] =
    /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(clock.format(milliseconds)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
}

/** A wall time becomes an instant in UTC; a day stays a day. */
export function resolve(time: string, zone: Zone): string {
  if (isDay(time)) return time;
  const asUtc = Date.parse(`${time}Z`);
  if (zone === "UTC") return formatInstant(asUtc);
  const [before, after] = [-DAY_MS, DAY_MS].map((shift) => offsetAt(asUtc + shift, zone)) as [number, number];
  // RFC 5545 reads an hour that a clock change repeats or skips with the offset before it.
  const isAfter =
    before !== after && offsetAt(asUtc - before, zone) !== before && offsetAt(asUtc - after, zone) === after;
  return formatInstant(asUtc - (isAfter ? after : before));
}

/** Intl also takes abbreviations such as IST and BST, which mean another zone to other programs. */
export function isTzName(name: string): boolean {
  try {
    offsetAt(0, name);
  } catch {
    return false;
  }
  return /^(UTC|GMT|CET|EET|WET|[A-Z][a-z]\w*(\/[\w+-]+)*|US\/\w+)$/.test(name);
}
