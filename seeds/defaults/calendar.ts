import type * as build from "../builders.js";
import { isObject, WrongField } from "../calls.js";
import type { Attendee, EventContent, Repeat, TaskContent } from "../content/calendar.js";
import { addDays, FIXED_INSTANT, isDay, isReal, type Zone } from "../dates.js";
import { defined, labelled, mailboxOf, mapList, type Address } from "./loose.js";
import { minutesLater, onClock, zoneFor, type Time } from "./times.js";

interface EntryFields
  extends
    Partial<build.Label>,
    Partial<Pick<EventContent, "uid" | "summary" | "description" | "categories">> {
  /** A name of the tz database. By default Europe/Berlin, or UTC where every time has an offset. */
  readonly zone?: Zone;
}

export interface EventFields
  extends EntryFields, Pick<EventContent, "location" | "status" | "alarmMinutesBefore"> {
  /** A day makes it an all-day event. By default 09:00 UTC on the reference date. */
  readonly start?: Time;
  /** Exclusive. By default an hour, or a day, after the start. */
  readonly end?: Time;
  /** Its length, in the place of `end`. */
  readonly minutes?: number;
  readonly repeat?: Pick<Repeat, "every" | "count"> & {
    readonly skip?: readonly Time[];
    readonly move?: readonly { readonly from: Time; readonly start: Time; readonly end: Time }[];
  };
  readonly organizer?: Address;
  readonly attendees?: readonly (string | (Pick<Attendee, "address"> & Partial<Attendee>))[];
}

export interface TaskFields extends EntryFields, Pick<TaskContent, "percentComplete" | "priority"> {
  readonly due?: Time;
  readonly completed?: Time;
}

/** A builder does not know the reference date. An event with no time lies on this day until its seed is loaded. */
export const STAND_IN_DAY = FIXED_INSTANT.slice(0, 10);
const USUAL_MINUTES = 60;

export const hasNoTime = ({ start, end }: EventFields): boolean => start === undefined && end === undefined;

export function completeEvent(id: string, given: EventFields): Parameters<typeof build.event>[1] {
  const { minutes, repeat, organizer, attendees, ...rest } = given;
  const first = hasNoTime(given) ? `${STAND_IN_DAY}T09:00${given.zone ? "" : "Z"}` : given.start;
  const zone = given.zone ?? zoneFor([first, given.end]);
  const at = (time: Time, field: string): string => onClock(time, zone, field);
  const [start, end] = [first && at(first, "start"), given.end && at(given.end, "end")];
  const known = (start ?? end) as string;
  const isAllDay = typeof known === "string" && known.length === 10 && isDay(known) && isReal(known);
  if (minutes !== undefined) {
    if (!Number.isInteger(minutes) || minutes < 0 || minutes > 1e7)
      throw new WrongField("minutes", minutes, "a whole number from 0 to 10000000");
    if (start && end) throw new WrongField("minutes", minutes, "either it or `end`");
    if (isAllDay) throw new WrongField("minutes", minutes, "`end` for an all-day event");
  }
  const away = (sign: 1 | -1, field: string): string =>
    isAllDay ? addDays(known, sign) : minutesLater(known, sign * (minutes ?? USUAL_MINUTES), zone, field);
  return defined({
    ...labelled(id, rest),
    summary: given.summary ?? "Test event",
    description: given.description ?? "",
    zone,
    start: start ?? away(-1, "start"),
    end: end ?? away(1, "end"),
    repeat: isObject(repeat) ? repeatOf(repeat, at) : repeat,
    organizer: organizer === undefined ? undefined : mailboxOf(organizer),
    attendees: attendees && mapList(attendees, mailboxOf),
  });
}

function repeatOf(
  repeat: NonNullable<EventFields["repeat"]>,
  at: (time: Time, field: string) => string,
): Repeat {
  const { skip, move } = repeat;
  const moved = (one: NonNullable<typeof move>[number], index: number): never => {
    const times = Object.entries(one).map(([key, time]) => [key, at(time, `repeat.move[${index}].${key}`)]);
    return (isObject(one) ? Object.fromEntries(times) : one) as never;
  };
  return defined({
    ...repeat,
    skip: skip && mapList(skip, (time, index) => at(time, `repeat.skip[${index}]`)),
    move: move && mapList(move, moved),
  });
}

export function completeTask(id: string, given: TaskFields): Parameters<typeof build.task>[1] {
  const { due, completed } = given;
  const zone = given.zone ?? zoneFor([due, completed]);
  return defined({
    ...labelled(id, given),
    summary: given.summary ?? "Test task",
    description: given.description ?? "",
    zone,
    due: due && onClock(due, zone, "due"),
    completed: completed && onClock(completed, zone, "completed"),
  });
}
