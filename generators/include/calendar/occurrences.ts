import ICAL from "ical.js";
import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { LISTED_WHEN_ENDLESS } from "../../../seeds/content/calendar.js";
import { addDays, DAY_MS, isDay, type Day } from "../../../seeds/dates.js";
import { linesOf, textOf, valueOf, type Block } from "../dav/content-lines.js";
import { parameterOf } from "../dav/head.js";
import { datesOf, hasEnd, ruleOf } from "./recurrence.js";
import { later, millisecondsOf, timesOf, writtenOf, type Clocks, type Time } from "./times.js";

type Dates = Pick<ExpectOf<"event">, "endless" | "seriesStart" | "occurrences" | "cancelled">;
type Span = Dates["occurrences"][number];

/** A longer series is listed like an endless one. */
const MOST_LISTED = 1000;

/** An occurrence, and the entry that describes it: the series or an override. */
interface Occurrence extends Span {
  readonly entry: Block;
}

/** What an override with RANGE=THISANDFUTURE does to the dates after its own. */
interface Stretch {
  readonly from: string;
  readonly shift: number;
  readonly occurrenceAt: (start: Time) => Occurrence;
}

export function expectDates(
  main: Block,
  overrides: readonly Block[],
  clocks: Clocks,
  referenceDate: Day,
): Dates {
  const [first] = timesOf(main, "DTSTART", clocks) as [Time];
  const isOff = ({ entry }: Occurrence): boolean => entry !== main && isCancelled(entry);
  const ends = linesOf(main, "RRULE").every(({ value }) => hasEnd(ruleOf(value)));
  const fromStart = { from: first.written, mark: first.written };
  const endless = !ends || startsOf(main, first, fromStart, MOST_LISTED + 1).length > MOST_LISTED;

  // The first dates of a series that began long ago are not those that a test asks for.
  const around =
    endless && first.value < referenceDate ? occurrencesOf(main, overrides, clocks, referenceDate) : [];
  const coming = around.filter(({ start }) => start >= referenceDate);
  const isRunning = !coming.every(isOff);
  const all = isRunning
    ? coming
    : occurrencesOf(main, overrides, clocks, endless ? first.written : undefined);
  const held = all.filter((one) => !isOff(one)).slice(0, endless ? LISTED_WHEN_ENDLESS : undefined);
  const cancelled = all.filter((one) => isOff(one) && (!endless || one.start < (held.at(-1)?.start ?? "")));
  const placeOf = (entry: Block): string => textOf(entry, "LOCATION") ?? "";
  return {
    endless,
    seriesStart: isRunning ? first.value : undefined,
    occurrences: held.map(({ entry, ...span }) =>
      placeOf(entry) === placeOf(main) ? span : { ...span, location: placeOf(entry) },
    ),
    cancelled: cancelled.length > 0 ? cancelled.map(({ start, end }) => ({ start, end })) : undefined,
  };
}

export function isCancelled(entry: Block): boolean {
  return valueOf(entry, "STATUS")?.toUpperCase() === "CANCELLED";
}

/** @param from For a long series: the list lacks nothing from this time on, for as many dates as are listed. */
function occurrencesOf(
  main: Block,
  overrides: readonly Block[],
  clocks: Clocks,
  from?: string,
): Occurrence[] {
  const [first] = timesOf(main, "DTSTART", clocks) as [Time];
  const replaced = overrides.flatMap((one) => timesOf(one, "RECURRENCE-ID", clocks));
  const skipped = new Set([...timesOf(main, "EXDATE", clocks), ...replaced].map(({ value }) => value));
  const stretches = overrides
    .flatMap((one) => stretchOf(one, first, clocks))
    .sort((a, b) => (a.from < b.from ? -1 : 1));
  const slack = Math.max(0, ...stretches.map(({ shift }) => Math.abs(shift))) + DAY_MS;
  const window = from === undefined ? undefined : { from: later(from, -slack), mark: later(from, slack) };
  const starts = startsOf(main, first, window, LISTED_WHEN_ENDLESS + skipped.size);
  const times = [...starts.map((written) => at(first, written)), ...timesOf(main, "RDATE", clocks)];
  const usual = occurrenceIn(main, clocks);
  const kept = [...new Map(times.map((time) => [time.value, time])).values()]
    .filter(({ value }) => !skipped.has(value))
    .map((time) => {
      const stretch = stretches.findLast(({ from }) => from < time.value);
      return stretch ? stretch.occurrenceAt(at(time, later(time.written, stretch.shift))) : usual(time);
    });
  const moved = overrides.flatMap((one) => timesOf(one, "DTSTART", clocks).map(occurrenceIn(one, clocks)));
  return [...kept, ...moved].sort((a, b) => (a.start < b.start ? -1 : 1));
}

/** The dates of all RRULEs less those of the EXRULEs. With a window, each gives so many past its mark. */
function startsOf(
  main: Block,
  first: Time,
  window: { from: string; mark: string } | undefined,
  wanted: number,
): string[] {
  const exrules = linesOf(main, "EXRULE");
  const starts = new Set([first.written]);
  for (const { value } of linesOf(main, "RRULE")) {
    let left = wanted + (exrules.length > 0 ? MOST_LISTED : 0);
    for (const date of datesOf(ruleOf(value), first, window?.from)) {
      starts.add(date);
      if (window && date >= window.mark && --left === 0) break;
    }
  }
  const last = [...starts].sort().at(-1) ?? "";
  for (const { value } of exrules) {
    for (const date of datesOf(ruleOf(value), first, window?.from)) {
      if (date > last) break;
      starts.delete(date);
    }
  }
  return [...starts];
}

/** Another time in the same zone. */
function at(time: Time, written: string): Time {
  return { ...time, written, value: time.resolve(written) };
}

function stretchOf(override: Block, first: Time, clocks: Clocks): Stretch[] {
  const [id, start] = ["RECURRENCE-ID", "DTSTART"].map((name) => timesOf(override, name, clocks)[0]);
  const [range] = linesOf(override, "RECURRENCE-ID").map(({ head }) => parameterOf(head, "RANGE"));
  if (!id || !start || range?.toUpperCase() !== "THISANDFUTURE") return [];
  const [from, to] = [onClockOf(first, id), onClockOf(first, start)];
  const shift = millisecondsOf(to.written) - millisecondsOf(from.written);
  return [{ from: from.value, shift, occurrenceAt: occurrenceIn(override, clocks) }];
}

/** The same instant in the series' zone. A time with no zone is taken to be in it. */
function onClockOf(series: Time, { written, value }: Time): Time {
  const guess = at(series, written);
  if (!value.endsWith("Z")) return guess;
  return at(series, later(written, millisecondsOf(value) - millisecondsOf(guess.value)));
}

/** Gives an occurrence of the entry from its start. */
function occurrenceIn(entry: Block, clocks: Clocks): (start: Time) => Occurrence {
  const [from = "", to] = ["DTSTART", "DTEND"].map((name) => timesOf(entry, name, clocks)[0]?.value);
  const usual = to
    ? { days: 0, exact: millisecondsOf(to) - millisecondsOf(from) }
    : lengthOf(valueOf(entry, "DURATION") ?? "PT0S");
  const endOf = ({ value: start, written, until, resolve }: Time): string => {
    if (until !== undefined && !until.includes("P")) return resolve(writtenOf("RDATE", until));
    const { days, exact } = until === undefined ? usual : lengthOf(until);
    if (isDay(start)) return addDays(start, Math.max(1, days + Math.round(exact / DAY_MS)));
    return later(days === 0 ? start : resolve(addDays(written, days)), exact);
  };
  return (time) => ({ start: time.value, end: endOf(time), entry });
}

/** A duration's days are on the wall clock, and its hours are not. */
function lengthOf(text: string): { days: number; exact: number } {
  const duration = ICAL.Duration.fromString(text);
  const days = (duration.isNegative ? -1 : 1) * (7 * duration.weeks + duration.days);
  return { days, exact: duration.toSeconds() * 1000 - days * DAY_MS };
}
