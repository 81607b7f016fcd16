import type { ExpectOf } from "../../core/expect-schema.js";
import { Failure, Unchecked } from "../check.js";
import type { Reply } from "../client/reply.js";
import { leavesOf, some } from "../text.js";
import { isMarked } from "./cuts.js";
import { DAY_MS, dayOf, msOf, stampsIn, type Stamp } from "./stamps.js";

type Event = ExpectOf<"event">;
export type Span = Event["occurrences"][number];

const NO_END = /^\W*(dt)?end(_?(date|time))?\W*: *(null|none|undefined|invalid date)$/im;
const CANCELLED = /cancell?ed/i;

/** The first occurrence of all, which is what the stored item says. */
export function firstSpanOf({ occurrences: [span], seriesStart }: Event): Span | undefined {
  if (!span || !seriesStart) return span;
  const end = new Date(msOf(seriesStart) + msOf(span.end) - msOf(span.start)).toISOString();
  return { start: seriesStart, end: end.replace(".000", "").slice(0, seriesStart.length) };
}

/** Holds the times that the reply gives for an event against one occurrence. Gives the entry that has them. */
export function requireSpan(reply: Reply, entries: readonly string[], event: Event, span: Span): string {
  const stamps = entries.flatMap((entry) => timesIn(reply, entry));
  const wrong = (part: string): Failure =>
    new Failure(
      `The ${part} is wrong: the reply has ${some([...new Set(stamps.map(({ text }) => text))])}.`,
      `${span.start} to ${span.end}${event.floating ? ", on the clock of any zone" : ""}`,
      reply,
    );
  if (stamps.length === 0) throw new Unchecked("The reply has no date in ISO 8601 form.");

  const isAt = timeTest(reply, event);
  const isStart = (stamp: Stamp): boolean => stamp.role === "other" && isAt(stamp, span.start);
  const entry = entries.find((one) => timesIn(reply, one).some(isStart));
  if (entry === undefined) {
    const isUnclear = ({ kind, ms }: Stamp): boolean =>
      !event.allDay && kind !== "instant" && Math.abs(ms - msOf(span.start)) <= DAY_MS;
    const hasTime = stamps.some(
      ({ kind }) => kind === "instant" || (kind === "wall" && (event.floating ?? namesZone(reply, event))),
    );
    if (!hasTime && stamps.some(isUnclear))
      throw new Unchecked("The reply's time has no offset, and so is no instant.");
    throw wrong(event.allDay ? "day" : "start");
  }

  const own = timesIn(reply, entry);
  // For whole days, a server may name the last one rather than the one after it.
  const ends = event.allDay ? [span.end, dayOf(msOf(span.end) - DAY_MS)] : [span.end];
  const later = own.slice(own.findIndex(isStart) + 1);
  const labelled = own.filter(({ role }) => role === "end");
  const given =
    labelled.length > 0 ? labelled : later.filter((stamp) => !isStart(stamp) && isNear(stamp, span));
  const isEnd = (stamp: Stamp): boolean =>
    ends.some((end) => isAt(stamp, end)) || (!event.allDay && stamp.kind === "day");
  if (given.length > 0 ? !given.some(isEnd) : span.start !== span.end && NO_END.test(entry))
    throw wrong("end");
  return entry;
}

/** Within the window, a series has each of its dates at most once, and no other unless marked as cancelled. */
export function forbidOtherDates(reply: Reply, entries: readonly string[], event: Event, window: Span): void {
  const isAt = timeTest(reply, event);
  const seen = new Set<Span>();
  for (const entry of entries.filter((one) => !isMarked(one, CANCELLED, leavesOf(event).join("\n")))) {
    const starts = timesIn(reply, entry).filter(
      ({ role, kind, ms }) =>
        role === "other" &&
        (event.allDay || kind === "instant" || event.floating) &&
        ms >= msOf(window.start) &&
        ms < msOf(window.end),
    );
    const extra = starts.find(
      (stamp) => !event.occurrences.some(({ start, end }) => isAt(stamp, start) || isAt(stamp, end)),
    );
    if (extra)
      throw new Failure(
        `The reply has the series on ${extra.text}, where it has no occurrence.`,
        `Only ${some(event.occurrences.map(({ start }) => start))}`,
        reply,
      );
    const span = event.occurrences.find(({ start }) => starts[0] && isAt(starts[0], start));
    if (span && seen.has(span))
      throw new Failure(`The reply has the occurrence of ${span.start} twice.`, "Each once", reply);
    if (span) seen.add(span);
  }
}

/** Without the edges of the window that was asked for. */
function timesIn(reply: Reply, entry: string): Stamp[] {
  const echoes = stampsIn(reply.sent);
  const isEcho = ({ kind, ms }: Stamp): boolean => echoes.some((one) => one.kind === kind && one.ms === ms);
  return stampsIn(entry).filter((stamp) => stamp.role !== "bookkeeping" && !isEcho(stamp));
}

function isNear({ ms }: Stamp, { start, end }: Span): boolean {
  return ms >= msOf(start) && ms <= msOf(end) + DAY_MS;
}

function timeTest(reply: Reply, event: Event): (stamp: Stamp, time: string) => boolean {
  const { allDay, floating, timeZone = "UTC" } = event;
  const hasZone = namesZone(reply, event);
  return ({ kind, day, ms, wallMs }, time) => {
    if (allDay) return day === time;
    if (kind === "day") return false;
    if (floating) return wallMs === msOf(time) && (kind === "wall" || ms !== wallMs);
    return kind === "instant" ? ms === msOf(time) : hasZone && ms === wallTime(msOf(time), timeZone);
  };
}

/** A time with no offset is an instant only beside the name of its zone. */
function namesZone(reply: Reply, { timeZone = "UTC", tzid = timeZone }: Event): boolean {
  return reply.holds(timeZone) || reply.holds(tzid);
}

function wallTime(ms: number, timeZone: string): number {
  return Date.parse(`${new Date(ms).toLocaleString("sv-SE", { timeZone }).replace(" ", "T")}Z`);
}
