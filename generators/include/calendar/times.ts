import { formatInstant, isDay, isReal } from "../../../seeds/dates.js";
import { linesOf, type Block, type Line } from "../dav/content-lines.js";
import { parameterOf } from "../dav/head.js";

/** Gives the instant, in milliseconds, of a wall time such as 2026-03-01T09:00:00. */
export type Clock = (wallTime: string) => number;
/** By the zone's name. */
export type Clocks = ReadonlyMap<string, Clock>;

export interface Time {
  /** A day, or a time on the clock of its zone. */
  readonly written: string;
  /** As the manifest has it. */
  readonly value: string;
  /** The same for another time in that zone. */
  readonly resolve: (written: string) => string;
  /** The end or the duration of a period. */
  readonly until?: string;
}

export function timesOf(entry: Block, name: string, clocks: Clocks): Time[] {
  return linesOf(entry, name).flatMap((line) => {
    const clock = clocks.get(zoneOf(line));
    return line.value.split(",").map((period) => {
      const [start = "", until] = period.trim().split("/");
      const written = writtenOf(name, start);
      const resolve = (time: string): string => {
        if (start.endsWith("Z")) return `${time}Z`;
        return clock && !isDay(time) ? formatInstant(clock(time)) : time;
      };
      return { written, value: resolve(written), resolve, until };
    });
  });
}

export function writtenOf(name: string, value: string): string {
  const [, day = "", time] = /^(\d{8})(?:T(\d{6})Z?)?$/.exec(value) ?? [];
  const written = day.replace(/(....)(..)/, "$1-$2-") + (time?.replace(/(..)(..)/, "T$1:$2:") ?? "");
  if (isReal(written)) return written;
  throw new Error(`${name} is "${value}", which is not a date such as 20261207 or 20261207T093000.`);
}

/** A day or a time as iCalendar writes it. */
export function compact(time: string): string {
  return time.replace(/[-:]/g, "");
}

/** A day or a time with no zone is read as UTC. */
export function millisecondsOf(time: string): number {
  return Date.parse(isDay(time) || time.endsWith("Z") ? time : `${time}Z`);
}

/** In the same form as it came. */
export function later(time: string, milliseconds: number): string {
  return formatInstant(millisecondsOf(time) + milliseconds).slice(0, time.length);
}

/** Empty where the line names none. */
export function zoneOf({ head }: Line): string {
  return zoneKeyOf(parameterOf(head, "TZID") ?? "");
}

/** A parameter is quoted where a value is escaped, and Outlook ends some with a space. */
export function zoneKeyOf(name: string): string {
  return name.replace(/["\\]/g, "").trim();
}
