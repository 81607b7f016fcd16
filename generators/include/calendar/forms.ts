// Apps write dates in forms that the standard lacks. Each reader makes something else of those, and Radicale
// rejects many, so they are rewritten before the answer key is read from them.
import ICAL from "ical.js";
import { addDays, isDay } from "../../../seeds/dates.js";
import { line, linesOf, type Block, type Line } from "../dav/content-lines.js";
import { parameterOf, withParameters } from "../dav/head.js";
import { compact, writtenOf, zoneOf } from "./times.js";

const MAY_BE_EMPTY = /^(SUMMARY|DESCRIPTION|LOCATION|COMMENT|X-.*)$/;
const TIMES = /^(DTSTART|DTEND|DUE|RECURRENCE-ID|EXDATE|RDATE)$/;
const STAMPS = /^(DTSTAMP|CREATED|LAST-MODIFIED|COMPLETED)$/;
const LIKE_THE_START = /^(RECURRENCE-ID|EXDATE|RDATE)$/;
const RECURRENCE = /^(RRULE|EXRULE|RDATE|EXDATE)$/;

/** Takes dashes, colons and missing seconds too. What is no date stays, to be reported when it is read. */
export function standardTime(value: string): string {
  const [, day, time, utc = ""] =
    /^(\d{8})(?:T?(\d{4}(?:\d\d)?)(?:\.\d+)?)?(Z?)$/.exec(value.toUpperCase().replace(/[-:\s]/g, "")) ?? [];
  return day && time ? `${day}T${time.padEnd(6, "0")}${utc}` : (day ?? value.trim());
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
      if (series && id && RECURRENCE.test(one.name)) return [];
      if (LIKE_THE_START.test(one.name)) return eachTime(one, (time) => like(seriesStart ?? start, time));
      if (one.name !== "DTEND") return one;
      const end = like(start, one);
      // The end of a whole day is the next one, which is also what no end means.
      return isDay(end.value) && end.value === start?.value ? [] : end;
    });
    return { ...entry, lines: ownStart || !start ? lines : [...lines, start] };
  });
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
  const isEndOfDay = name === "DTEND" && value.includes("T2359");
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
