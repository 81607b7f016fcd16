// A rule is expanded on the wall clock, so that a series keeps its time across a clock change. All limits count
// steps, so the result does not depend on how busy the machine is.
import ICAL from "ical.js";
import { RRuleTemporal } from "rrule-temporal";
import { MOST_DATES } from "../../../seeds/content/calendar.js";
import { DAY_MS, formatInstant, isDay } from "../../../seeds/dates.js";
import { line, mapLines, type Block, type Line } from "../dav/content-lines.js";
import { standardTime } from "./forms.js";
import { compact, millisecondsOf, timesOf, writtenOf, type Clocks, type Time } from "./times.js";

/** An end this far off means "never": Outlook writes the year 4500, others 9999 or the largest integer. */
const NEVER = { year: "3000", count: 1_000_000 };
/** A series that is too long for Radicale and runs past this year is endless to any test. */
const BEYOND_TESTS = "2040";
const PART =
  /^((COUNT|INTERVAL)=\d+$|(FREQ|UNTIL|WKST|BY(SECOND|MINUTE|HOUR|DAY|MONTHDAY|YEARDAY|WEEKNO|MONTH|SETPOS))=)/;
const AFTER_LAST_YEAR = Date.UTC(10_000, 0);

/** The parts of an RRULE or an EXRULE, by name. */
export type Rule = Partial<Record<string, string>>;

/** Leaves out what says nothing: blanks, empty and private parts, and a COUNT or an INTERVAL below 1. */
export function ruleOf(text: string): Rule {
  const parts = text
    .toUpperCase()
    .replace(/[\s\\]/g, "")
    .split(";")
    .flatMap((part): [string, string][] => {
      const [name = "", written = ""] = part.split("=");
      const value = written.split(",").filter(Boolean).join();
      const isIdle = /^(COUNT|INTERVAL)$/.test(name)
        ? Number(value) < 1
        : /^(X-|RSCALE=GREGORIAN)/.test(part);
      return value === "" || isIdle ? [] : [[name, value.replace(/^\+(\d+)$|^(\d+)\.0*$/, "$1$2")]];
    });
  return { FREQ: undefined, ...Object.fromEntries(parts) };
}

function textOf(rule: Rule): string {
  return Object.entries(rule)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join(";");
}

export function hasEnd({ COUNT, UNTIL }: Rule): boolean {
  return (COUNT ?? UNTIL) !== undefined;
}

/** The dates of a rule, as written, and at most one more than MOST_DATES. The start is one only if the rule gives it. */
export function* datesOf(rule: Rule, first: Time, from = first.written): Generator<string> {
  const { COUNT = Infinity, UNTIL, ...endless } = rule;
  const start = compact(formatInstant(millisecondsOf(first.written)));
  const dates = new RRuleTemporal({ rruleString: `DTSTART:${start}\nRRULE:${textOf(endless)}` });
  const until = UNTIL && untilOf(UNTIL, first);
  // No zone is a day from UTC, and looking it up for each date would take most of the time.
  const isPast = (date: string): boolean =>
    until !== undefined &&
    millisecondsOf(until) - millisecondsOf(date) < DAY_MS &&
    first.resolve(date) > until;

  const isSkipping = rule.COUNT === undefined && from > first.written;
  let time = nextOf(dates, millisecondsOf(isSkipping ? from : first.written) - 1);
  for (let count = 0; count < Number(COUNT) && count <= MOST_DATES && time < AFTER_LAST_YEAR; count++) {
    const date = formatInstant(time).slice(0, first.written.length);
    if (isPast(date)) return;
    if (date >= from) yield date;
    time = nextOf(dates, time);
  }
}

function nextOf(dates: RRuleTemporal, time: number): number {
  try {
    return dates.next(new Date(time))?.epochMilliseconds ?? Infinity;
  } catch (cause) {
    // The library has come to its limit of steps, as it does for 30 February.
    throw new Error("its RRULE gives no date.", { cause });
  }
}

/** In the form that the start's `value` has. A bare day includes its dates. */
function untilOf(text: string, first: Time): string {
  const until = writtenOf("UNTIL", standardTime(text));
  if (isDay(first.written)) return until.slice(0, 10);
  if (isDay(until)) return first.resolve(`${until}T23:59:59`);
  return text.endsWith("Z") && first.value.endsWith("Z") ? `${until}Z` : first.resolve(until);
}

/** The entry with rules that every reader takes in the same way. */
export function withStandardRules(entry: Block, clocks: Clocks): Block {
  const [first] = ["DTSTART", "DUE"].flatMap((name) => timesOf(entry, name, clocks));
  const isRule = ({ name }: Line): boolean => name === "RRULE" || name === "EXRULE";
  if (!first)
    return mapLines(entry, (one) => (isRule(one) ? line(one.name, textOf(ruleOf(one.value))) : one));
  const written = entry.lines.filter(isRule).flatMap(({ name, value }) => {
    const rule = standard(ruleOf(value), first);
    return rule ? { name, rule } : [];
  });
  // The start counts as a date even where no rule gives it.
  const isStartExtra = !written.some(({ name, rule }) => name === "RRULE" && givesStart(rule, first));
  const rules = written
    .flatMap(({ name, rule }) => {
      const ending = withOneEnd(rule, first, isStartExtra && name === "RRULE");
      return ending ? { name, ending } : [];
    })
    // Radicale tells by the first rule alone whether to go through all dates.
    .sort((a, b) => Number(hasEnd(a.ending)) - Number(hasEnd(b.ending)))
    .map(({ name, ending }) => line(name, textOf(ending)));
  return { ...entry, lines: entry.lines.flatMap((one) => (isRule(one) ? (rules.shift() ?? []) : one)) };
}

/** Undefined where it says nothing. */
function standard(written: Rule, first: Time): Rule | undefined {
  if (/^(FREQ=NONE)?$/.test(textOf(written))) return undefined;
  const { COUNT, UNTIL } = written;
  const rule = {
    ...written,
    ...(isDay(first.written) && { BYHOUR: undefined, BYMINUTE: undefined, BYSECOND: undefined }),
    ...(UNTIL && { UNTIL: UNTIL < NEVER.year ? compact(untilOf(UNTIL, first)) : undefined }),
    ...(Number(COUNT) >= NEVER.count && { COUNT: undefined }),
  };
  assertSound(rule);
  return rule;
}

function assertSound(rule: Rule): void {
  const odd = textOf(rule)
    .split(";")
    .find((part) => !PART.test(part));
  if (odd !== undefined) throw new Error(`its RRULE has ${odd}, which Radicale does not take.`);
  // Unlike the expander, ical.js names a value that is out of range.
  const { BYDAY = [] } = ICAL.Recur.fromString(textOf(rule)).parts;
  if (new Set(BYDAY.map((day) => /\d/.test(day))).size > 1)
    throw new Error(
      "its RRULE mixes numbered and plain weekdays, and Radicale finds no dates for such a rule.",
    );
}

function givesStart(rule: Rule, first: Time): boolean {
  const [date] = datesOf(rule, first);
  return date === first.written;
}

/** Undefined where it ends before its first date. */
function withOneEnd(rule: Rule, first: Time, isStartCounted: boolean): Rule | undefined {
  if (!hasEnd(rule)) return rule;
  const COUNT = rule.COUNT && String(Number(rule.COUNT) - Number(isStartCounted));
  const dates = [...datesOf({ ...rule, COUNT }, first)];
  const last = dates.at(-1);
  if (last === undefined) return undefined;
  if (last >= NEVER.year) return { ...rule, COUNT: undefined };
  if (dates.length > MOST_DATES && last >= BEYOND_TESTS)
    return { ...rule, COUNT: undefined, UNTIL: undefined };
  if (dates.length > MOST_DATES)
    throw new Error(
      `its RRULE has more than ${MOST_DATES} dates, which would stall Radicale. Take out its end, or make it earlier.`,
    );
  if (dates.length !== Number(COUNT)) return { ...rule, COUNT: undefined };
  // Readers differ on whether a start that the rule does not give uses up one of its COUNT.
  if (dates[0] === first.written) return { ...rule, UNTIL: undefined };
  return { ...rule, COUNT: undefined, UNTIL: compact(first.resolve(last)) };
}
