import ICAL from "ical.js";
import type { ExpectOf } from "../../core/expect-schema.js";
import { LISTED_WHEN_ENDLESS } from "../../seeds/content/calendar.js";
import { addDays, DAY_MS, formatInstant, isDay } from "../../seeds/dates.js";
import { linesOf, valueOf, type Block } from "./content-lines.js";
import { withinLimit } from "./time-limit.js";
import { zoneOf, type Clock } from "./zones.js";

export type Clocks = ReadonlyMap<string, Clock>;
type Span = ExpectOf<"event">["occurrences"][number];

interface Time {
  /** A day, or a time on the clock of its zone. */
  readonly written: string;
  /** As the manifest has it. */
  readonly value: string;
  /** The same for another time in that zone. */
  readonly resolve: (written: string) => string;
  /** The end or the duration of a period. */
  readonly until?: string;
}

/** A longer series is listed like an endless one. */
const MOST_LISTED = 1000;

export function occurrencesOf(
  main: Block,
  overrides: readonly Block[],
  clocks: Clocks,
): { endless: boolean; occurrences: Span[] } {
  const [first] = timesOf(main, "DTSTART", clocks) as [Time];
  const rule = valueOf(main, "RRULE");
  const skipped = [
    ...timesOf(main, "EXDATE", clocks),
    ...overrides.flatMap((one) => timesOf(one, "RECURRENCE-ID", clocks)),
  ];
  const { starts, endless } = rule
    ? withinLimit("its RRULE", () => expand(rule, first, skipped.length))
    : { starts: [first.written], endless: false };
  const times = [
    ...starts.map((written): Time => ({ ...first, written, value: first.resolve(written) })),
    ...timesOf(main, "RDATE", clocks),
  ];
  const kept = [...new Map(times.map((time) => [time.value, time])).values()]
    .filter((time) => !skipped.some((other) => coincide(time, other)))
    .map(spanIn(main, clocks));
  const moved = overrides
    .filter((one) => valueOf(one, "STATUS")?.toUpperCase() !== "CANCELLED")
    .flatMap((one) => timesOf(one, "DTSTART", clocks).map(spanIn(one, clocks)));
  const all = [...kept, ...moved].sort((a, b) => (a.start < b.start ? -1 : 1));
  return { endless, occurrences: endless ? all.slice(0, LISTED_WHEN_ENDLESS) : all };
}

/** Exchange names a whole day by its midnight, and other apps name a timed date by its day. */
function coincide(one: Time, other: Time): boolean {
  const byDay = isDay(one.written) || isDay(other.written);
  return byDay ? one.written.slice(0, 10) === other.written.slice(0, 10) : one.value === other.value;
}

/** On the wall clock, so that a series keeps its time across a clock change. */
function expand(text: string, first: Time, skipped: number): { starts: string[]; endless: boolean } {
  const rule = ICAL.Recur.fromString(text.toUpperCase().replace(/;+$/, ""));
  const [until, count] = [rule.until?.toString(), rule.count];
  const most = (until || count ? MOST_LISTED : LISTED_WHEN_ENDLESS) + skipped;
  const isPast = (written: string): boolean => {
    if (until === undefined) return false;
    return until.endsWith("Z") ? first.resolve(written) > until : written.slice(0, until.length) > until;
  };
  // ical.js moves a 29 February to 1 March, where RFC 5545 skips the year and does not count it.
  const keepsItsDay =
    rule.freq === "YEARLY" && Object.keys(rule.parts).every((part) => part.startsWith("BYMONTH"));
  const isRolledOver = (written: string): boolean =>
    keepsItsDay && first.written.includes("-02-29") && written.includes("-03-01");
  [rule.until, rule.count] = [null, null];
  const iterator = rule.iterator(ICAL.Time.fromString(first.written, undefined));
  // The first date counts even where the rule would not give it.
  const starts = new Set([first.written]);
  while (starts.size !== count) {
    const next = (iterator.next() as ICAL.Time | null)?.toString();
    if (next === undefined || isPast(next)) break;
    if (starts.size >= most) return { starts: [...starts], endless: true };
    if (!isRolledOver(next)) starts.add(next);
  }
  return { starts: [...starts], endless: false };
}

/** Gives an occurrence of the entry from its start. */
function spanIn(entry: Block, clocks: Clocks): (start: Time) => Span {
  const instantOf = (time: string): number =>
    Date.parse(isDay(time) || time.endsWith("Z") ? time : `${time}Z`);
  const millisecondsOf = (duration: string): number => ICAL.Duration.fromString(duration).toSeconds() * 1000;
  const [from = "", to] = ["DTSTART", "DTEND"].map((name) => timesOf(entry, name, clocks)[0]?.value);
  const usual = to ? instantOf(to) - instantOf(from) : millisecondsOf(valueOf(entry, "DURATION") ?? "PT0S");
  return ({ value: start, until, resolve }) => {
    if (until !== undefined && !until.includes("P"))
      return { start, end: resolve(writtenOf("RDATE", until)) };
    const length = until === undefined ? usual : millisecondsOf(until);
    if (isDay(start)) return { start, end: addDays(start, Math.max(1, Math.round(length / DAY_MS))) };
    return { start, end: formatInstant(instantOf(start) + length).slice(0, start.length) };
  };
}

export function timesOf(entry: Block, name: string, clocks: Clocks): Time[] {
  return linesOf(entry, name).flatMap((line) =>
    line.value.split(",").map((period) => {
      const [start = "", until] = period.trim().split("/");
      const [written, clock] = [writtenOf(name, start), clocks.get(zoneOf(line))];
      const resolve = (time: string): string => {
        if (start.endsWith("Z")) return `${time}Z`;
        return clock && !isDay(time) ? formatInstant(clock(time)) : time;
      };
      return { written, value: resolve(written), resolve, until };
    }),
  );
}

function writtenOf(name: string, value: string): string {
  const [, day = "", time] = /^(\d{8})(?:T(\d{6})Z?)?$/.exec(value) ?? [];
  const written = day.replace(/(....)(..)/, "$1-$2-") + (time?.replace(/(..)(..)/, "T$1:$2:") ?? "");
  // Date rolls 30 February over into March.
  if ((new Date(time ? `${written}Z` : written).toJSON() as string | null)?.startsWith(written))
    return written;
  throw new Error(`${name} is "${value}", which is not a date such as 20261207 or 20261207T093000.`);
}
