import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { leavesOf, some } from "../text.js";
import { isMarked } from "./cuts.js";
import { misprintsIn } from "./printed.js";
import { DAY_MS, dayOf, msOf, printedDatesIn, stampsIn, type Stamp } from "./stamps.js";
import { wallTime, zonesMeantBy, zonesNamedIn } from "./zones.js";

type Event = ExpectOf<"event">;
export type Span = Event["occurrences"][number];
type TimeTest = (stamp: Stamp, time: string) => boolean;

export class NoDate extends Failure {}

const NO_END = /^\W*(dt)?end(_?(date|time))?\W*: *(null|none|undefined|invalid date)$/im;
const CLOCK = /\d:\d\d/;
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
  const expected = `${span.start} to ${span.end}${event.floating ? ", on the clock of any zone" : ""}`;
  const wrong = (part: string, more = ""): Failure =>
    new Failure(
      `The ${part} is wrong: the reply has ${some([...new Set(stamps.map(({ text }) => text))])}${more}.`,
      expected,
      reply,
    );
  const zones = event.floating || event.allDay ? ["UTC"] : zonesMeantBy(reply, event.timeZone);
  const walls = zones.map((zone) => wallTime(msOf(span.start), zone));
  const unreadable = (detail: string): Error => {
    const start = { instant: event.allDay ? undefined : msOf(span.start), walls };
    const pieces = misprintsIn(entries.join("\n"), reply.text, own, start);
    // A series that began earlier may be given at either date.
    if (pieces.length === 0 || event.seriesStart) return new Unreadable(detail);
    return new Failure(`The start is wrong: the reply has ${some([...new Set(pieces)])}.`, expected, reply);
  };
  const [own, isAtNamed] = [ownTextOf(event), timeTest(event, zonesOf(reply, entries, event))];
  if (stamps.every(({ text }) => own.includes(text)) && !entryAt(reply, entries, span, isAtNamed)) {
    if (hasOtherDate(reply, entries, own))
      throw unreadable("The event has no date in ISO 8601 form beside it.");
    throw new NoDate("The reply has no date at all.", expected, reply);
  }

  const entryBy = (isAt: TimeTest): string | undefined => {
    const entry = entryAt(reply, entries, span, isAt);
    if (entry !== undefined && !hasRightEnd(reply, entry, event, span, isAt)) throw wrong("end");
    return entry;
  };
  const entry = entryBy(isAtNamed);
  if (entry !== undefined) return entry;

  const times = stamps.filter(({ kind }) => kind !== "day");
  const saysZone = ({ kind }: Stamp): boolean =>
    kind === "instant" || (event.floating ?? namesZone(reply, event));
  const isNearStart = ({ ms }: Stamp): boolean => Math.abs(ms - msOf(span.start)) <= DAY_MS;
  if (event.allDay) throw wrong("day");
  if (times.some((stamp) => stamp.isQualified && isNearStart(stamp)))
    throw unreadable("The reply's time is not in ISO 8601 form.");
  if (times.some(saysZone)) throw wrong("start");

  const days = walls.map(dayOf);
  if (times.length === 0 && stamps.some(({ day }) => days.includes(day)))
    throw unreadable("The reply has the right day, but no time in ISO 8601 form.");
  // With no title to mark where its entry begins, the days may be those of its neighbours.
  if (times.length === 0 && event.summary === "" && entries.some((one) => printedDatesIn(one).length > 0))
    throw unreadable("The reply's time is not in ISO 8601 form.");
  // After a dash, a start looks like the end of a range.
  const hasStart = times.some(({ role }) => role === "other");
  const isRightIn = (zone: string): boolean =>
    hasStart
      ? entryBy(timeTest(event, [zone])) !== undefined
      : times[0]?.ms === wallTime(msOf(span.start), zone);
  if (zones.some(isRightIn)) throw new Unreadable("The reply's time has no offset, and so is no instant.");
  throw wrong("start", event.floating ? "" : `, which is right in none of ${zones.join(", ")}`);
}

/** A hit need not say when the event is, but must not give a wrong time. A series may be given at any date. */
export function forbidWrongSpan(reply: Reply, entries: readonly string[], event: Event): void {
  const [span, ...more] = event.occurrences;
  if (!span || more.length > 0 || event.endless || event.seriesStart || event.cancelled) return;
  try {
    requireSpan(reply, entries, event, span);
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof NoDate)) throw error;
  }
}

function entryAt(reply: Reply, entries: readonly string[], span: Span, isAt: TimeTest): string | undefined {
  return entries.find((entry) => timesIn(reply, entry).some((stamp) => isStartOf(span, stamp, isAt)));
}

function isStartOf({ start }: Span, stamp: Stamp, isAt: TimeTest): boolean {
  return stamp.role === "other" && isAt(stamp, start);
}

function hasRightEnd(reply: Reply, entry: string, event: Event, span: Span, isAt: TimeTest): boolean {
  const own = timesIn(reply, entry);
  const isStart = (stamp: Stamp): boolean => isStartOf(span, stamp, isAt);
  // For whole days, a server may name the last one rather than the one after it.
  const ends = event.allDay ? [span.end, dayOf(msOf(span.end) - DAY_MS)] : [span.end];
  const later = own.slice(own.findIndex(isStart) + 1);
  const labelled = own.filter(({ role }) => role === "end");
  const given =
    labelled.length > 0 ? labelled : later.filter((stamp) => !isStart(stamp) && isNear(stamp, span));
  const isEnd = (stamp: Stamp): boolean =>
    ends.some((end) => isAt(stamp, end)) || (!event.allDay && stamp.kind === "day");
  return given.length > 0 ? given.some(isEnd) : span.start === span.end || !NO_END.test(entry);
}

function ownTextOf({ summary, description, location = "" }: Event): string {
  return [summary, description, location].join("\n");
}

/** Anywhere in the reply, since a date may stand in a heading above several events. */
function hasOtherDate(reply: Reply, entries: readonly string[], own: string): boolean {
  const text = reply.forms.join("\n");
  // Above a time of day, the day that was asked for is a heading rather than an echo.
  const headings = entries.some((entry) => CLOCK.test(entry))
    ? stampsIn(text).filter(({ kind }) => kind === "day")
    : [];
  const dates = [
    ...[...timesIn(reply, text), ...headings].map((stamp) => stamp.text),
    ...printedDatesIn(text),
  ];
  return dates.some((date) => !own.includes(date));
}

/** Within the window, a series has each of its dates at most once, and no other unless marked as cancelled. */
export function forbidOtherDates(reply: Reply, entries: readonly string[], event: Event, window: Span): void {
  const isAt = timeTest(event, zonesOf(reply, entries, event));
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

/** @param zones The clocks that a time with no offset is read by. */
function timeTest({ allDay, floating }: Event, zones: readonly string[]): TimeTest {
  return ({ kind, day, ms, wallMs }, time) => {
    if (allDay) return day === time;
    if (kind === "day") return false;
    if (floating) return wallMs === msOf(time) && (kind === "wall" || ms !== wallMs);
    return kind === "instant" ? ms === msOf(time) : zones.some((zone) => ms === wallTime(msOf(time), zone));
  };
}

/** A time with no offset is an instant only beside the name of a zone: the event's, or the server's own. */
function zonesOf(reply: Reply, entries: readonly string[], event: Event): string[] {
  if (!namesZone(reply, event)) return zonesNamedIn(reply.text);
  return [event.timeZone ?? "UTC", ...zonesNamedIn(entries.join("\n"))];
}

function namesZone(reply: Reply, { timeZone = "UTC", tzid = timeZone }: Event): boolean {
  return reply.holds(timeZone) || reply.holds(tzid);
}
