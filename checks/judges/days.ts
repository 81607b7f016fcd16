// Finds the days that a text names, in ISO 8601 form or as people print them.
import { createRequire } from "node:module";
import type { Chrono, ParsedComponents } from "chrono-node";
import { ANY_CLOCK } from "./clocks.js";

export const DAY_MS = 86_400_000;

export interface Dialect {
  /** Decides the language of months, and the order in 12/8/2026. */
  readonly locale?: string;
  /** A date with no year is taken for the one nearest to this time. */
  readonly nearMs: number;
}

export interface Day {
  readonly index: number;
  readonly end: number;
  /** As 2026-12-08. */
  readonly day: string;
}

const ISO = /(?<!\d|[^.]\.)(\d{4})-?(\d\d)-?(\d\d)(?!\d)/g;
const YEAR_FIRST = /(?<![\d./])(\d{4})[/.年] ?(\d\d?)[/.月] ?(\d\d?)(?![\d/]|\.\d)日?/g;
// chrono misses 5.1.26 and 08.12., and takes the day after "bis" for a time of day.
const DOTTED = /(?<![\w./])(\d\d?)\.(\d\d?)\.(?:(\d{4}|\d\d)(?![\d:]|\.\d)| (\d{4})(?!\d)|(?!\d))/g;
export const SLASHED = /(?<![\w/.:-])(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)(?![\w/]|-\d\d?[-/]?\w{3}|:)/g;
const USUAL_LANGUAGES = ["en", "de"];

type Languages = Partial<Record<string, { strict: Chrono }>> & { en: { strict: Chrono } };

const monthPatterns = new Map<string, RegExp>();

/** In the order of the text. */
export function daysIn(text: string, { locale, nearMs }: Dialect): Day[] {
  const days: Day[] = [];
  let rest = text;
  const take = (pattern: RegExp, dayIn: (match: RegExpExecArray) => string | undefined): void => {
    const found = [...rest.matchAll(pattern)].flatMap((match) => {
      const day = dayIn(match);
      return day ? { index: match.index, end: match.index + match[0].length, day } : [];
    });
    days.push(...found);
    rest = blanked(rest, found);
  };
  for (const pattern of [ISO, YEAR_FIRST])
    take(pattern, ([, year, month, date]) => dayFrom(year, month, date, nearMs));
  take(DOTTED, ([, date, month, year, spaced]) => dayFrom(year ?? spaced, month, date, nearMs));
  take(SLASHED, ([, first, , second, year]) => {
    const isMonthFirst = Number(second) > 12 || (Number(first) <= 12 && putsMonthFirst(locale));
    return isMonthFirst ? dayFrom(year, first, second, nearMs) : dayFrom(year, second, first, nearMs);
  });
  rest = rest.replace(ANY_CLOCK, (clock) => "~".repeat(clock.length));
  const codes = locale ? new Set([new Intl.Locale(locale).language, "en"]) : USUAL_LANGUAGES;
  const named = [...codes].flatMap((code) => namedDaysIn(rest, code, nearMs));
  // Two languages may both know a month, and the one that reads more of the date is right.
  for (const one of named.sort((a, b) => b.length - a.length))
    if (!days.some(({ index, end }) => index < one.end && one.index < end)) days.push(one);
  return days.sort((a, b) => a.index - b.index);
}

/** The same text with these parts struck out, so that every other index still holds. */
export function blanked(text: string, parts: readonly Pick<Day, "index" | "end">[]): string {
  let from = 0;
  const pieces = parts.map(({ index, end }) => {
    const piece = text.slice(from, index) + "~".repeat(end - index);
    from = end;
    return piece;
  });
  return pieces.join("") + text.slice(from);
}

function namedDaysIn(text: string, code: string, nearMs: number): (Day & { length: number })[] {
  const months = monthsOf(code);
  const dayOf = (parts: ParsedComponents | null | undefined): string | undefined => {
    const [year, month, date] = (["year", "month", "day"] as const).map((part) =>
      parts?.isCertain(part) ? String(parts.get(part)) : undefined,
    );
    return dayFrom(year, month, date, nearMs);
  };
  const lines = [...text.matchAll(/.+/g)].filter(([line]) => months.test(line));
  return lines.flatMap((line) =>
    parserOf(code)
      .parse(line[0], new Date(nearMs))
      .flatMap((found) => {
        const [first, last] = [dayOf(found.start), dayOf(found.end)];
        if (!first || !months.test(found.text)) return [];
        const { length } = found.text;
        const [index, end] = [line.index + found.index, line.index + found.index + length];
        const dash = last ? /[-–—]|\b(?:to|bis)\b/.exec(found.text) : null;
        if (!last || !dash) return [{ index, end, day: first, length }];
        return [
          { index, end: index + dash.index, day: first, length },
          { index: index + dash.index + dash[0].length, end, day: last, length },
        ];
      }),
  );
}

/** Loaded on demand, since most servers print no month's name. */
function parserOf(code: string): Chrono {
  const chrono = createRequire(import.meta.url)("chrono-node") as Languages;
  return (chrono[code] ?? chrono.en).strict;
}

/** A number beside the name of a month. */
function monthsOf(code: string): RegExp {
  const known = monthPatterns.get(code);
  if (known) return known;
  const format = new Intl.DateTimeFormat(code, { month: "short", timeZone: "UTC" });
  const stems = Array.from({ length: 12 }, (_, month) =>
    format.format(Date.UTC(2000, month)).replace(".", "").slice(0, 3),
  ).join("|");
  const months = new RegExp(String.raw`\d\D{0,5}(?:${stems})|(?:${stems})\p{L}*\W{1,2}\d`, "iu");
  monthPatterns.set(code, months);
  return months;
}

function putsMonthFirst(locale = "en-US"): boolean {
  const parts = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
  return parts.indexOf("month") < parts.indexOf("day");
}

function dayFrom(year: string | undefined, month = "", date = "", nearMs = 0): string | undefined {
  const near = new Date(nearMs).getUTCFullYear();
  const years = year === undefined ? [near - 1, near, near + 1].map(String) : [year.padStart(4, "20")];
  const distance = (day: string): number => Math.abs(Date.parse(day) - nearMs);
  return years
    .map((one) => `${one}-${month.padStart(2, "0")}-${date.padStart(2, "0")}`)
    .filter((day) => Number.isFinite(Date.parse(`${day}T00:00Z`)))
    .sort((a, b) => distance(a) - distance(b))[0];
}
