// Reads a time of day, or a range of two, with its zone.

/** The abbreviations that mean one offset only, in hours. */
const ZONE_HOURS: Partial<Record<string, number>> = {
  CET: 1,
  MEZ: 1,
  CEST: 2,
  MESZ: 2,
  EST: -5,
  EDT: -4,
  PST: -8,
  PDT: -7,
};
const SPACE = String.raw`[^\S\n]`;
const HALF = String.raw`[apAP]\.?[mM]\b`;
const ZONE = String.raw`Z\b| ?\(?(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?|[+-]\d\d:?\d\d| [+-]\d{4}| \+\d\d:\d\d| \(?(?:${Object.keys(ZONE_HOURS).join("|")})\b`;
const CLOCK = [
  String.raw`(?<![\d:])([01]?\d|2[0-4])`,
  String.raw`(?::(\d\d)(:\d\d(?:\.\d+)?)?|(?:\.(\d\d))?(?=${SPACE}?(?:Uhr|${HALF})| ?[-–] ?\d\d?(?:[.:]\d\d)?${SPACE}?(?:Uhr|${HALF})))`,
  String.raw`(?!\d)(?:${SPACE}?(${HALF})\.?)?(?:${SPACE}?Uhr\b)?`,
].join("");
export const ANY_CLOCK = new RegExp(CLOCK, "g");
const CLOCK_HERE = new RegExp(`^${CLOCK}`);
const COMPACT_HERE = /^([01]\d|2[0-3])(\d\d)(\d\d)?(?!\d)/;
const ZONE_HERE = new RegExp(`^(?:${ZONE})`);
const RANGE_HERE = new RegExp(String.raw`^\)?${SPACE}?(?:[-–—→]|to\b|bis\b)${SPACE}?`);
/** A zone whose offset is not known. */
const OTHER_ZONE_HERE = /^ ?\(?(?:[A-Z]{1,4}T\b|(?:\p{Lu}\p{L}+ ){1,3}Time\b(?!\W*:)|\+\d)/u;
const REACH = 80;

export interface Clock {
  /** Since midnight. */
  readonly ms: number;
  readonly offsetMs?: number;
  /** Whether it goes on with a zone such as "IST", which is not read. */
  readonly isQualified: boolean;
  /** The index after it. */
  readonly end: number;
}

/**
 * The time at this index, and a second one where it begins a range.
 * @param isIso It follows the T of ISO 8601, where "-05:00" is always an offset.
 */
export function clocksAt(text: string, index: number, isIso = false): Clock[] {
  const first = clockAt(text, index, isIso);
  if (!first) return [];
  const dash = RANGE_HERE.exec(text.slice(first.end, first.end + REACH))?.[0];
  const last = dash === undefined ? undefined : clockAt(text, first.end + dash.length, false);
  if (!last) return [first];
  // In "9:30-10:15 PM EST" the half of the day and the zone hold for both.
  const halfDay = 12 * 3_600_000;
  const isLater = !first.hasHalf && last.hasHalf && first.ms + halfDay <= last.ms;
  const { offsetMs = last.offsetMs } = first;
  const isQualified = first.isQualified || last.isQualified;
  return [
    { ...first, ms: first.ms + (isLater ? halfDay : 0), offsetMs, isQualified },
    { ...last, offsetMs: last.offsetMs ?? offsetMs, isQualified },
  ];
}

function clockAt(text: string, index: number, isIso: boolean): (Clock & { hasHalf: boolean }) | undefined {
  const here = text.slice(index, index + REACH);
  const match = CLOCK_HERE.exec(here) ?? (isIso ? COMPACT_HERE.exec(here) : null);
  if (!match) return undefined;
  const [whole, hour, minute, seconds, dottedMinute, half] = match;
  const hours = half ? (Number(hour) % 12) + (/^p/i.test(half) ? 12 : 0) : Number(hour);
  const after = here.slice(whole.length);
  const zone = isIso || !beginsRange(text, whole, after, seconds) ? ZONE_HERE.exec(after)?.[0] : undefined;
  return {
    ms: (hours * 60 + Number(minute ?? dottedMinute ?? 0)) * 60_000,
    offsetMs: zone === undefined ? undefined : offsetOf(zone),
    isQualified: zone === undefined && OTHER_ZONE_HERE.test(after),
    hasHalf: half !== undefined,
    end: index + whole.length + (zone?.length ?? 0),
  };
}

/** "09:30-10:15" is a range, unless another time has the same "-10:15" after it. */
function beginsRange(text: string, clock: string, after: string, seconds: string | undefined): boolean {
  const [, second, itsSeconds] = /^(-\d\d:\d\d)(:\d\d)?/.exec(after) ?? [];
  if (!second || Boolean(seconds) !== Boolean(itsSeconds)) return false;
  const before = text.split(second).slice(0, -1);
  return before.every((part) => part.endsWith(clock) || !/\d:\d\d$/.test(part));
}

/** Of each zone that the text gives as an offset or a known abbreviation. */
export function offsetsIn(text: string): number[] {
  return (text.match(new RegExp(ZONE, "g")) ?? []).map((zone) => offsetOf(zone));
}

function offsetOf(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d??):?(\d\d)?$/.exec(zone) ?? [];
  const stated = (Number(hours) + Number(minutes) / 60) * (sign === "-" ? -1 : 1);
  return Math.round((ZONE_HOURS[zone.replace(/^[ (]+/, "")] ?? stated) * 3_600_000);
}
