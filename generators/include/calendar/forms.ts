// Apps write dates in forms that the standard lacks. Each reader makes something else of those, and Radicale
// rejects many, so they are rewritten before the answer key is read from them.
import ICAL from "ical.js";
import { addDays, formatInstant, isDay } from "../../../seeds/dates.js";
import { line, linesOf, valueOf, type Block, type Line } from "../dav/content-lines.js";
import { parameterOf, withParameters } from "../dav/head.js";
import { compact, timesOf, writtenOf, zoneOf, type Clocks } from "./times.js";

const MAY_BE_EMPTY = /^(SUMMARY|DESCRIPTION|LOCATION|COMMENT|X-.*)$/;
const TIMES = /^(DTSTART|DTEND|DUE|RECURRENCE-ID|EXDATE|RDATE)$/;
const STAMPS = /^(DTSTAMP|CREATED|LAST-MODIFIED|COMPLETED)$/;
const ISO_TIME = /^(\d{4}-?\d\d-?\d\d)(?:[T ]?(\d\d):?(\d\d)(?::?(\d\d))?(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$/;
const LIKE_THE_START = /^(RECURRENCE-ID|EXDATE|RDATE)$/;
const RECURRENCE = /^(RRULE|EXRULE|RDATE|EXDATE)$/;

/** Takes the other forms of ISO 8601 too. What is no date stays, to be reported when it is read. */
export function standardTime(value: string): string {
  const [, day, hours, minutes = "", seconds = "00", zone = ""] =
    ISO_TIME.exec(value.trim().toUpperCase()) ?? [];
  if (day === undefined || hours === undefined) return compact(day ?? "") || value.trim();
  if (hours !== "24" && zone.length < 2) return `${compact(day)}T${hours}${minutes}${seconds}${zone}`;
  const time = Date.parse(`${writtenOf("A day", compact(day))}T${hours}:${minutes}:${seconds}${zone || "Z"}`);
  return Number.isNaN(time) ? value.trim() : compact(formatInstant(time)).slice(0, zone ? 16 : 15);
}

export function withStandardForms(entry: Block): Block {
  const filled = entry.lines.filter(({ name, value }) => /[^\s,]/.test(value) || MAY_BE_EMPTY.test(name));
  const hasEnd = filled.some(({ name }) => name === "DTEND" || name === "DUE");
  const lines = filled.flatMap((one) => {
    if (STAMPS.test(one.name)) return asStamp(one);
    if (one.name === "DURATION") return hasEnd ? [] : asDuration(one);
    return TIMES.test(one.name) ? eachTime(one, asDayOrTime) : one;
  });
  return { ...entry, lines };
}

/** Gives each time of a series the kind of its start: a day, a floating time, or one with a zone. */
export function withTimesLikeStart(entries: readonly Block[]): Block[] {
  const series = entries.find((entry) => linesOf(entry, "RECURRENCE-ID").length === 0);
  const [seriesStart] = series ? linesOf(series, "DTSTART") : [];
  return entries.map((entry) => {
    const [id] = linesOf(entry, "RECURRENCE-ID").map((one) => like(seriesStart, one));
    const [ownStart] = linesOf(entry, "DTSTART");
    const start =
      ownStart ?? (id && line(withParameters(rename(id, "DTSTART"), { RANGE: undefined }), id.value));
    const lines = entry.lines.flatMap((one) => {
      // Some apps copy the series' rule into each override.
      if (id && RECURRENCE.test(one.name)) return [];
      if (LIKE_THE_START.test(one.name)) return eachTime(one, (time) => like(seriesStart ?? start, time));
      return one.name === "DTEND" ? like(start, one) : one;
    });
    return { ...entry, lines: ownStart || !start ? lines : [...lines, start] };
  });
}

/** Readers swap, clamp or keep an end before the start. With no end, a day lasts one day and a time has no length. */
export function withoutEarlyEnd(entry: Block, clocks: Clocks, warn: (message: string) => void): Block {
  const [start, end] = ["DTSTART", "DTEND"].map((name) => timesOf(entry, name, clocks)[0]?.value);
  const isEarly = (start && end && end < start) || valueOf(entry, "DURATION")?.startsWith("-");
  if (isEarly)
    warn(`has an entry in line ${entry.lineNumber} that ends before it starts. It is seeded with no end.`);
  if (!isEarly && !(end && isDay(end) && end === start)) return entry;
  return { ...entry, lines: entry.lines.filter(({ name }) => name !== "DTEND" && name !== "DURATION") };
}

function rename({ head }: Line, name: string): string {
  return head.replace(/^[^;]*/, name);
}

/** A list stays in one line unless its times come to differ in their parameters. */
function eachTime(list: Line, change: (time: Line) => Line): Line[] {
  const values = list.value.split(",").filter((value) => value.trim() !== "");
  const times = values.map((value) =>
    value.includes("/") ? line(list.head, value.trim()) : change({ ...list, value }),
  );
  const [{ head }] = times as [Line];
  return times.every((time) => time.head === head)
    ? [line(head, times.map(({ value }) => value).join())]
    : times;
}

/** What is called a DATE and has a time is a day only at midnight, so that no time is lost. */
function asDayOrTime({ head, value }: Line): Line {
  const time = standardTime(value);
  const isCalledDay = parameterOf(head, "VALUE")?.toUpperCase() === "DATE";
  if (isDay(time) || (isCalledDay && time.includes("T000000"))) return asDay(line(head, time));
  const idle = { ...(isCalledDay && { VALUE: undefined }), ...(time.endsWith("Z") && { TZID: undefined }) };
  return line(withParameters(head, idle), time);
}

function asDay({ name, head, value }: Line): Line {
  const day = writtenOf(name, value).slice(0, 10);
  // Exchange writes a day as its local midnight in UTC, which east of Greenwich is on the day before.
  const isEndOfDay = /T(1[3-9]|2\d)[03]000Z/.test(value) || (name === "DTEND" && value.includes("T2359"));
  return line(
    withParameters(head, { VALUE: "DATE", TZID: undefined }),
    compact(addDays(day, Number(isEndOfDay))),
  );
}

function like(start: Line | undefined, time: Line): Line {
  if (!start) return time;
  if (isDay(start.value)) return asDay(time);
  const hasZone = (one: Line): boolean => one.value.endsWith("Z") || zoneOf(one) !== "";
  if (!isDay(time.value) && hasZone(time) === hasZone(start)) return time;
  const ofDay = time.name === "DTEND" ? "T000000" : start.value.slice(8, 15);
  const wall = isDay(time.value) ? time.value + ofDay : time.value.replace("Z", "");
  return line(
    withParameters(time.head, { VALUE: undefined, TZID: zoneOf(start) }),
    wall + start.value.slice(15),
  );
}

/** A stamp is in UTC. Google writes the year 0 where it knows none, and no server reads that. */
function asStamp({ name, head, value }: Line): Line[] {
  const [, day, time = "T000000"] = /^([1-9]\d{7})(T\d{6})?Z?$/.exec(standardTime(value)) ?? [];
  if (day === undefined) return [];
  return [
    name === "COMPLETED" && zoneOf({ name, head, value })
      ? line(head, day + time)
      : line(name, `${day}${time}Z`),
  ];
}

/** Some put the T before the days, or add days to weeks. */
function asDuration(one: Line): Line {
  const isStandard = /^[+-]?P(\d+W|(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)$/.test(one.value);
  return isStandard
    ? one
    : { ...one, value: ICAL.Duration.fromString(one.value.trim().toUpperCase()).toString() };
}
