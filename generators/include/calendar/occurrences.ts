import ICAL from "ical.js";
import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { LISTED_WHEN_ENDLESS } from "../../../seeds/content/calendar.js";
import { addDays, DAY_MS, isDay } from "../../../seeds/dates.js";
import { linesOf, valueOf, type Block } from "../dav/content-lines.js";
import { expand } from "./recurrence.js";
import { later, millisecondsOf, timesOf, writtenOf, type Clocks, type Time } from "./times.js";

type Span = ExpectOf<"event">["occurrences"][number];

/** An entry, and the dates that it has from a given one on. */
interface Stretch {
  readonly from: string;
  readonly spansOf: (time: Time) => Span[];
}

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
    ? expand(rule, first, skipped.length)
    : { starts: [first.written], endless: false };
  const times = [...starts.map((written) => at(first, written)), ...timesOf(main, "RDATE", clocks)];
  const stretches = overrides
    .flatMap((one) => stretchOf(one, first, clocks))
    .sort((a, b) => (a.from < b.from ? -1 : 1));
  const usualSpanOf = spanIn(main, clocks);
  const kept = [...new Map(times.map((time) => [time.value, time])).values()]
    .filter((time) => !skipped.some((other) => coincide(time, other)))
    .flatMap(
      (time) => stretches.findLast(({ from }) => from < time.value)?.spansOf(time) ?? usualSpanOf(time),
    );
  const moved = overrides
    .filter((one) => !isCancelled(one))
    .flatMap((one) => timesOf(one, "DTSTART", clocks).map(spanIn(one, clocks)));
  const all = [...kept, ...moved].sort((a, b) => (a.start < b.start ? -1 : 1));
  return { endless, occurrences: endless ? all.slice(0, LISTED_WHEN_ENDLESS) : all };
}

/** Another time in the same zone. */
function at(time: Time, written: string): Time {
  return { ...time, written, value: time.resolve(written) };
}

function isCancelled(entry: Block): boolean {
  return valueOf(entry, "STATUS")?.toUpperCase() === "CANCELLED";
}

/** With RANGE=THISANDFUTURE, an override moves or cancels all later dates as it does its own. */
function stretchOf(override: Block, first: Time, clocks: Clocks): Stretch[] {
  const [id] = timesOf(override, "RECURRENCE-ID", clocks);
  const start = timesOf(override, "DTSTART", clocks)[0] ?? id;
  const hasRange = linesOf(override, "RECURRENCE-ID").some(({ head }) =>
    /;RANGE="?THISANDFUTURE/i.test(head),
  );
  if (!id || !start || !hasRange) return [];
  const [from, to] = [onClockOf(first, id), onClockOf(first, start)];
  const shift = millisecondsOf(to.written) - millisecondsOf(from.written);
  const spanOf = spanIn(override, clocks);
  const spansOf = (time: Time): Span[] =>
    isCancelled(override) ? [] : [spanOf(at(time, later(time.written, shift)))];
  return [{ from: from.value, spansOf }];
}

/** The same instant in the series' zone. A time with no zone is taken to be in it. */
function onClockOf(series: Time, { written, value }: Time): Time {
  const guess = at(series, written);
  if (!value.endsWith("Z")) return guess;
  return at(series, later(written, millisecondsOf(value) - millisecondsOf(guess.value)));
}

/** Exchange names a whole day by its midnight, other apps name a timed date by its day, and some leave out the zone. */
function coincide(one: Time, other: Time): boolean {
  if (isDay(one.written) || isDay(other.written))
    return one.written.slice(0, 10) === other.written.slice(0, 10);
  return other.value.endsWith("Z") ? one.value === other.value : one.written === other.written;
}

/** Gives an occurrence of the entry from its start. */
function spanIn(entry: Block, clocks: Clocks): (start: Time) => Span {
  const [from = "", to] = ["DTSTART", "DTEND"].map((name) => timesOf(entry, name, clocks)[0]?.value);
  const usual = to
    ? { days: 0, exact: millisecondsOf(to) - millisecondsOf(from) }
    : lengthOf(valueOf(entry, "DURATION") ?? "PT0S");
  return ({ value: start, written, until, resolve }) => {
    if (until !== undefined && !until.includes("P"))
      return { start, end: resolve(writtenOf("RDATE", until)) };
    const { days, exact } = until === undefined ? usual : lengthOf(until);
    if (isDay(start)) return { start, end: addDays(start, Math.max(1, days + Math.round(exact / DAY_MS))) };
    return { start, end: later(days === 0 ? start : resolve(addDays(written, days)), exact) };
  };
}

/** A duration's days are on the wall clock, and its hours are not. */
function lengthOf(text: string): { days: number; exact: number } {
  const duration = ICAL.Duration.fromString(text);
  const days = (duration.isNegative ? -1 : 1) * (7 * duration.weeks + duration.days);
  return { days, exact: duration.toSeconds() * 1000 - days * DAY_MS };
}
