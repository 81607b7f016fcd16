// ical.js reads a rule, and rrule expands it: ical.js gets BYSETPOS, BYWEEKNO and days that a month lacks wrong.
import ICAL from "ical.js";
import rrule from "rrule";
import { LISTED_WHEN_ENDLESS } from "../../../seeds/content/calendar.js";
import { DAY_MS, formatInstant } from "../../../seeds/dates.js";
import { withinLimit } from "./time-limit.js";
import { millisecondsOf, type Time } from "./times.js";

/** A longer series is listed like an endless one. */
const MOST_LISTED = 1000;
/** Radicale goes through every date of a series that ends, while its other users wait. */
const MOST_DATES = 10_000;

export interface Series {
  /** As written, on the wall clock, so that a series keeps its time across a clock change. */
  readonly starts: readonly string[];
  readonly endless: boolean;
}

export function ruleOf(text: string): ICAL.Recur {
  return ICAL.Recur.fromString(text.toUpperCase().replace(/;+$/, ""));
}

/** @param skipped How many of the dates will be taken out again. */
export function expand(text: string, first: Time, skipped: number): Series {
  const rule = ruleOf(text);
  if (new Set(rule.parts.BYDAY?.map((day) => /\d/.test(day))).size > 1)
    throw new Error(
      "its RRULE mixes numbered and plain weekdays, and Radicale finds no dates for such a rule.",
    );
  const [until, count] = [rule.until?.toString(), rule.count];
  const isPast = (written: string): boolean => {
    if (until === undefined) return false;
    // No zone is a day from UTC, and looking it up for each date would take most of the time.
    const isNear = until.endsWith("Z") && millisecondsOf(until) - millisecondsOf(written) < DAY_MS;
    return isNear ? first.resolve(written) > until : written.slice(0, until.length) > until;
  };
  const ends = Boolean(until ?? count);
  const most = ends ? MOST_DATES : LISTED_WHEN_ENDLESS + skipped;

  // The first date counts even where the rule would not give it.
  const starts = new Set([first.written]);
  walk(rule, first, (next) => {
    if (starts.size === count || isPast(next)) return false;
    return starts.add(next).size <= most;
  });
  if (ends && starts.size > most)
    throw new Error(
      `its RRULE has more than ${MOST_DATES} dates, which would stall Radicale. Take out its end, or make it earlier.`,
    );
  const listed = ends ? MOST_LISTED + skipped : most;
  return { starts: [...starts].slice(0, listed), endless: starts.size > listed };
}

/** Visits the dates of the rule as if it had no end, until `visit` gives false. */
function walk(rule: ICAL.Recur, { written }: Time, visit: (written: string) => boolean): void {
  const endless = Object.assign(rule.clone(), { until: null, count: null });
  const dtstart = new Date(millisecondsOf(written));
  const dates = new rrule.RRule({ ...rrule.RRule.parseString(endless.toString()), dtstart }, true);
  let found = 0;
  withinLimit("its RRULE", () =>
    dates.all((date) => ++found > 0 && visit(formatInstant(date.getTime()).slice(0, written.length))),
  );
  if (found === 0) throw new Error("its RRULE gives no date.");
}
