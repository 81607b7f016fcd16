import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { addDays, daysBetween, isDay, resolve, type Day, type WallTime, type Zone } from "../dates.js";

interface Entry {
  readonly uid: string;
  readonly summary: string;
  readonly description: string;
  readonly categories?: readonly string[];
  /** Of every wall time in the entry. */
  readonly zone: Zone;
  /** Its components line by line, where no library would write them. The other fields then only say what to expect. */
  readonly source?: readonly string[];
}

/** Two days or two wall times. The end is exclusive. */
export interface Span {
  readonly start: string;
  readonly end: string;
}

export interface Repeat {
  readonly every: "day" | "week" | "month" | "year";
  /** Without it the series has no end. Skipped dates count. */
  readonly count?: number;
  /** Starts that are left out. */
  readonly skip?: readonly string[];
  /** Starts that take place at another time. */
  readonly move?: readonly (Span & { readonly from: string })[];
}

/** One without a `status` has accepted. */
export type Attendee = Readonly<ExpectOf<"event">["attendees"][number]>;

export interface EventContent extends Entry, Span {
  readonly format: "event";
  readonly location?: string;
  readonly status?: ExpectOf<"event">["status"];
  readonly repeat?: Repeat;
  readonly organizer?: Omit<Attendee, "status">;
  readonly attendees?: readonly Attendee[];
  readonly alarmMinutesBefore?: number;
}

export interface TaskContent extends Entry {
  readonly format: "task";
  /** A day or a wall time. */
  readonly due?: string;
  readonly completed?: WallTime;
  readonly percentComplete?: number;
  /** From 1, the highest, to 9. */
  readonly priority?: number;
}

export const LISTED_WHEN_ENDLESS = 5;
/** Radicale goes through all dates of a series while its other users wait. */
export const MOST_DATES = 10_000;

/** Undefined where the month has no such day: RFC 5545 skips those and does not count them. */
function step(start: string, every: Repeat["every"], steps: number): Day | undefined {
  if (every === "day" || every === "week") return addDays(start, steps * (every === "week" ? 7 : 1));
  const date = new Date(start.slice(0, 10));
  date.setUTCMonth(date.getUTCMonth() + steps * (every === "year" ? 12 : 1));
  const day = date.toISOString().slice(0, 10);
  return day.slice(8) === start.slice(8, 10) ? day : undefined;
}

export function isDateOf(start: string, { every, count = MOST_DATES, skip }: Repeat, time: string): boolean {
  for (let steps = 0, dates = 0; dates < Math.min(count, MOST_DATES); steps++) {
    const day = step(start, every, steps);
    if (day === undefined) continue;
    const date = day.slice(0, 10) + start.slice(10);
    if (date >= time) return date === time && !skip?.includes(time);
    dates++;
  }
  return false;
}

function spansOf({ start, end, repeat }: EventContent): Span[] {
  if (!repeat) return [{ start, end }];
  const spans: Span[] = [];
  const count = Math.min(repeat.count ?? LISTED_WHEN_ENDLESS, MOST_DATES);
  for (let steps = 0; spans.length < count; steps++) {
    const day = step(start, repeat.every, steps);
    if (day === undefined) continue;
    const shift = daysBetween(start, day);
    spans.push({ start: addDays(start, shift), end: addDays(end, shift) });
  }
  return spans
    .filter((span) => !repeat.skip?.includes(span.start))
    .map((span) => repeat.move?.find(({ from }) => from === span.start) ?? span)
    .sort((a, b) => (a.start < b.start ? -1 : 1));
}

export function expectEvent(event: EventContent): ExpectOf<"event"> {
  const { summary, description, location, status = "CONFIRMED", zone, organizer, alarmMinutesBefore } = event;
  const allDay = isDay(event.start);
  return {
    type: "event",
    summary,
    description,
    categories: [...(event.categories ?? [])],
    location,
    status,
    allDay,
    timeZone: allDay ? undefined : zone,
    organizer,
    attendees: [...(event.attendees ?? [])],
    alarmMinutesBefore,
    endless: event.repeat !== undefined && event.repeat.count === undefined,
    occurrences: spansOf(event).map(({ start, end }) => ({
      start: resolve(start, zone),
      end: resolve(end, zone),
    })),
  };
}

export function statusOf({
  completed,
  percentComplete,
}: Pick<TaskContent, "completed" | "percentComplete">): ExpectOf<"task">["status"] {
  if (completed) return "COMPLETED";
  return percentComplete ? "IN-PROCESS" : "NEEDS-ACTION";
}

export function expectTask(task: TaskContent): ExpectOf<"task"> {
  const { summary, description, due, completed, zone, percentComplete, priority } = task;
  return {
    type: "task",
    summary,
    description,
    categories: [...(task.categories ?? [])],
    status: statusOf(task),
    due: due && resolve(due, zone),
    completed: completed && resolve(completed, zone),
    percentComplete,
    priority,
  };
}
