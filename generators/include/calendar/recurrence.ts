// A rule is expanded on the wall clock, so that a series keeps its time across a clock change. All limits count
// steps, so the result does not depend on how busy the machine is.
import ICAL from "ical.js";
import { RRuleTemporal } from "rrule-temporal";
import { MOST_DATES } from "../../../seeds/content/calendar.js";
import { DAY_MS, formatInstant, isDay } from "../../../seeds/dates.js";
import { line, type Block } from "../dav/content-lines.js";
import { standardTime } from "./forms.js";
import { compact, millisecondsOf, timesOf, writtenOf, type Clocks, type Time } from "./times.js";

/** An end this far off means "never": Outlook writes the year 4500, others 9999 or the largest integer. */
const NEVER = { year: "3000", count: 1_000_000 };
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
      if (name === "COUNT" || name === "INTERVAL")
        return Number(value) < 1 ? [] : [[name, String(parseInt(value))]];
      return value === "" || name.startsWith("X-") ? [] : [[name, value]];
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

/**
 * The dates of a rule, as written, and at most one more than MOST_DATES.
 * @param first The start, which counts as the first date even where the rule would not give it. Not so for an EXRULE.
 */
export function* datesOf(rule: Rule, first: Time, from = first.written, isExrule = false): Generator<string> {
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
  let time = millisecondsOf(isSkipping ? from : first.written);
  if (isSkipping || isExrule) time = nextOf(dates, time - 1);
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
  const rules = entry.lines
    .filter(({ name }) => name === "RRULE" || name === "EXRULE")
    .map(({ name, value }) => ({ name, rule: first ? standard(ruleOf(value), first) : ruleOf(value) }))
    .flatMap(({ name, rule }) => (rule && textOf(rule) ? { name, rule } : []))
    // Radicale tells by the first rule alone whether to go through all dates.
    .sort((a, b) => Number(hasEnd(a.rule)) - Number(hasEnd(b.rule)))
    .map(({ name, rule }) => line(name, textOf(rule)));
  const lines = entry.lines.flatMap((one) => (/^(R|EX)RULE$/.test(one.name) ? (rules.shift() ?? []) : one));
  return { ...entry, lines };
}

/** Undefined where it says nothing, or ends before it begins. */
function standard(written: Rule, first: Time): Rule | undefined {
  if (/^(FREQ=NONE)?$/.test(textOf(written))) return undefined;
  const rule = { ...written };
  if (isDay(first.written)) rule.BYHOUR = rule.BYMINUTE = rule.BYSECOND = undefined;
  if (rule.UNTIL !== undefined && rule.UNTIL >= NEVER.year) rule.UNTIL = undefined;
  if (Number(rule.COUNT) >= NEVER.count) rule.COUNT = undefined;
  if (rule.UNTIL !== undefined) {
    const until = untilOf(rule.UNTIL, first);
    if (until < first.value) return undefined;
    rule.UNTIL = compact(until);
  }
  assertSound(rule);
  // A rule that gives no second date would keep the server searching.
  const [, second] = datesOf(rule, first);
  if (!hasEnd(rule)) return second === undefined ? undefined : rule;

  const dates = [...datesOf(rule, first)];
  if ((dates.at(-1) ?? "") >= NEVER.year) return { ...rule, COUNT: undefined };
  if (dates.length > MOST_DATES)
    throw new Error(
      `its RRULE has more than ${MOST_DATES} dates, which would stall Radicale. Take out its end, or make it earlier.`,
    );
  // The standard allows one end only, so the earlier one stays.
  return { ...rule, [dates.length === Number(rule.COUNT) ? "UNTIL" : "COUNT"]: undefined };
}

function assertSound(rule: Rule): void {
  if (rule.COUNT === "NaN" || rule.INTERVAL === "NaN")
    throw new Error("its RRULE has a COUNT or an INTERVAL that is not a number.");
  // Unlike the expander, ical.js names a value that is out of range.
  const { BYDAY = [] } = ICAL.Recur.fromString(textOf(rule)).parts;
  if (new Set(BYDAY.map((day) => /\d/.test(day))).size > 1)
    throw new Error(
      "its RRULE mixes numbered and plain weekdays, and Radicale finds no dates for such a rule.",
    );
}
