// A time as a test writes it, turned into the one form that seeds have. What is no time stays, for `input/` to name.
import { types } from "node:util";
import { HOME_ZONE } from "../builders.js";
import { WrongField } from "../calls.js";
import { formatInstant, isDay, isReal, isTzName, offsetAt, resolve, type Zone } from "../dates.js";

/** A Date, or ISO 8601: a day, a time with an offset, or a time without one, which is on the clock of its zone. */
export type Time = Date | string;

const ISO_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?)(\.\d+)?(Z|[+-]\d\d(?::?\d\d)?)?$/;

/** Undefined unless the time means the same everywhere. */
function millisecondsOf(time: unknown): number | undefined {
  const [, clock = "", fraction = "", offset] = (typeof time === "string" && ISO_TIME.exec(time)) || [];
  const text =
    offset && isReal(clock) ? clock + fraction + offset.replace(/^(...):?/, "$1:").replace(/:$/, ":00") : "";
  const milliseconds = types.isDate(time) ? time.getTime() : Date.parse(text);
  return Number.isNaN(milliseconds) ? undefined : milliseconds;
}

/** For an entry that names no zone: UTC if each of its times of day has an offset. */
export function zoneFor(times: readonly unknown[]): Zone {
  const isOnClock = (time: unknown): boolean =>
    typeof time === "string" && !isDay(time) && millisecondsOf(time) === undefined;
  return !times.some(isOnClock) && times.some((time) => millisecondsOf(time) !== undefined)
    ? "UTC"
    : HOME_ZONE;
}

/** A day, or what the zone's clock shows, to the second. */
export function onClock(time: Time, zone: Zone, field: string): string {
  const exact = millisecondsOf(time);
  if (exact === undefined) {
    const [, clock, , offset] = (typeof time === "string" && ISO_TIME.exec(time)) || [];
    return clock && !offset ? withoutIdleSeconds(clock) : (time as string);
  }
  if (!isTzName(zone)) throw new WrongField("zone", zone, "a name of the tz database, such as Europe/London");
  const instant = Math.floor(exact / 1000) * 1000;
  const clock = withoutIdleSeconds(formatInstant(instant + offsetAt(instant, zone)).slice(0, 19));
  if (Date.parse(resolve(clock, zone)) === instant) return clock;
  throw new WrongField(
    field,
    formatInstant(instant),
    `\`zone: "UTC"\`, since the clock of ${zone} shows ${clock} twice, and a calendar can only name the first`,
  );
}

function withoutIdleSeconds(clock: string): string {
  return clock.replace(/(?<=T\d\d:\d\d):00$/, "");
}

/** So many minutes later, as time passes, which a clock change does not alter. */
export function minutesLater(clock: string, minutes: number, zone: Zone, field: string): string {
  const isUsable = typeof clock === "string" && ISO_TIME.test(clock) && isReal(clock) && isTzName(zone);
  return isUsable
    ? onClock(new Date(Date.parse(resolve(clock, zone)) + minutes * 60_000), zone, field)
    : clock;
}

/** In UTC. A day stands for its midnight. */
export function asInstant(time: Time): string {
  if (typeof time === "string" && /:\d\d:\d\d(\.\d+)?Z$/.test(time)) return time;
  const exact = millisecondsOf(time);
  if (exact !== undefined) return formatInstant(exact);
  const clock = onClock(time, HOME_ZONE, "");
  if (typeof clock !== "string" || clock.length < 10 || !isReal(clock)) return clock;
  return resolve(isDay(clock) ? `${clock}T00:00` : clock, HOME_ZONE);
}
