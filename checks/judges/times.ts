// Whether a reply has an event at the right time.
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { wallTime } from "../mapping/wall-time.js";
import { some } from "../text.js";
import { isMarked } from "./cuts.js";
import { misprintsIn } from "./printed.js";
import {
  DAY_MS,
  UNREAD_FORM,
  dayOf,
  inEitherOrder,
  msOf,
  stampsIn,
  unreadDatesIn,
  withLooseClocks,
  type Dialect,
  type Stamp,
} from "./stamps.js";
import { OtherClock, serverZonesOf, zonesMeantBy, zonesNamedIn } from "./zones.js";

type Event = ExpectOf<"event">;
export type Span = Event["occurrences"][number];

export class NoDate extends Failure {}

/** The entry that has an occurrence. */
export interface Timed {
  readonly entry: string;
  /** Whether it gives the end, or the length. */
  readonly hasEnd: boolean;
}

export const LOST_END = "An event's end is left out, although it has one or a DURATION.";
export const SHOWN_AS_LIVE = "A cancelled event or occurrence is shown as if it took place.";
const NO_END = /^\W*(dt)?ende?(_?(date|time))?\W*: *(null|none|undefined|invalid date|\??)$|\d ?[-–] ?\?/im;
const LENGTH =
  /(duration|dauer|length)\w*\W*[:=]\W*(P|[1-9])|\b\d+([.,]\d+)? ?(h|hrs?|hours?|m|min\w*|std|stunden?)\b/i;
const CLOCK = /\d:\d\d/;
const CANCELLED = /cancell?ed|abgesagt|storniert|entfällt|annul|~~/i;

/** The first occurrence of all, which is what the stored item says. */
export function firstSpanOf({ occurrences: [span], seriesStart }: Event): Span | undefined {
  if (!span || !seriesStart) return span;
  const end = new Date(msOf(seriesStart) + msOf(span.end) - msOf(span.start)).toISOString();
  return { start: seriesStart, end: end.replace(".000", "").slice(0, seriesStart.length) };
}

export function saysCancelled(entry: string, event: Event): boolean {
  return isMarked(entry, CANCELLED, ownTextOf(event));
}

/** Holds the times that the reply gives for an event against one occurrence. */
export function requireSpan(reply: Reply, entries: readonly string[], event: Event, span: Span): Timed {
  return inEitherOrder(reply, entries.join("\n"), (locale) =>
    new EventTimes(reply, entries, event, { locale, nearMs: msOf(span.start) }).require(span),
  );
}

/** Whether an entry has this date on any clock that could be meant. Undefined if it has no date. */
export function startsAt(reply: Reply, entry: string, event: Event, { start }: Span): boolean | undefined {
  return inEitherOrder(reply, entry, (locale) => {
    const times = new EventTimes(reply, [entry], event, { locale, nearMs: msOf(start) });
    const starts = times.stampsOf(entry).filter(({ role }) => role === "other");
    const zones = zonesMeantBy(reply, event.timeZone);
    const isThen = (stamp: Stamp): boolean =>
      times.isAt(stamp, start, zones) || (stamp.kind === "day" && stamp.day === start.slice(0, 10));
    return starts.length === 0 ? undefined : starts.some(isThen);
  });
}

/** Within the window, a series has each of its dates at most once, and no other unless marked as cancelled. */
export function forbidOtherDates(reply: Reply, entries: readonly string[], event: Event, window: Span): void {
  const nearMs = (msOf(window.start) + msOf(window.end)) / 2;
  inEitherOrder(reply, entries.join("\n"), (locale) =>
    new EventTimes(reply, entries, event, { locale, nearMs }).forbidOthers(window),
  );
}

/** The times in the entries of one event. */
class EventTimes {
  /** The clocks that a time with no offset is read by. */
  private readonly zones: string[];
  private readonly stamps = new Map<string, Stamp[]>();
  private readonly own: string;

  constructor(
    private readonly reply: Reply,
    private readonly entries: readonly string[],
    private readonly event: Event,
    private readonly dialect: Dialect,
  ) {
    this.own = ownTextOf(event);
    const beside = zonesNamedIn(entries.join("\n"));
    const isOwnZone = this.namesZone(reply.text);
    const named = isOwnZone ? [event.timeZone ?? "UTC", ...beside] : zonesNamedIn(reply.text);
    const saysZone = beside.length > 0 || this.namesZone(entries.join("\n"));
    this.zones = saysZone ? named : [...named, ...serverZonesOf(reply)];
  }

  require(span: Span): Timed {
    const { reply, entries, event, own } = this;
    const stamps = entries.flatMap((entry) => this.stampsOf(entry));
    const found = this.find(span, this.zones);
    if (found) return found;
    const zones = event.floating || event.allDay ? ["UTC"] : zonesMeantBy(reply, event.timeZone);
    const walls = zones.map((zone) => wallTime(msOf(span.start), zone));
    const unreadable = (detail: string, cause = UNREAD_FORM): Error => {
      const start = { instant: event.allDay ? undefined : msOf(span.start), walls };
      const pieces = misprintsIn(entries.join("\n"), reply.text, own, start);
      // A series that began earlier may be given at either date.
      if (pieces.length === 0 || event.seriesStart) return new Unreadable(detail).because(cause);
      return this.wrong("start", span, pieces);
    };
    if (stamps.every(({ text }) => own.includes(text))) {
      if (this.hasOtherDate()) throw unreadable("The event has no date beside it in a form that is read.");
      throw new NoDate("The reply has no date at all.", this.expected(span), reply).because(
        "An event is shown without its date.",
      );
    }

    const times = stamps.filter(({ kind }) => kind !== "day");
    const isNearStart = ({ ms }: Stamp): boolean => Math.abs(ms - msOf(span.start)) <= DAY_MS;
    if (event.allDay) throw this.wrong("day", span);
    if (times.some((stamp) => stamp.isQualified && isNearStart(stamp)))
      throw unreadable(
        "The reply's time is in a zone whose offset is not known.",
        "Times name their zone by a word with several meanings: print an offset or an IANA name.",
      );
    const saysZone = event.floating ?? this.namesZone(entries.join("\n"));
    if (times.some(({ kind }) => saysZone || kind === "instant")) throw this.wrong("start", span);
    if (times.length === 0 && stamps.some(({ day }) => walls.map(dayOf).includes(day)))
      throw unreadable(
        "The reply has the right day, but no time that is read.",
        "Events are shown with their day alone: print the time beside it.",
      );
    const right = zones.filter((zone) => this.entryAt(span, [zone]) !== undefined);
    if (right.length === 0)
      throw this.wrong(
        "start",
        span,
        undefined,
        event.floating ? "" : `, which is right in none of ${zones.join(", ")}`,
      );
    this.find(span, right);
    throw new OtherClock(reply, times[0]?.text ?? "", right);
  }

  forbidOthers(window: Span): void {
    const { reply, event } = this;
    const seen = new Set<Span>();
    const isRead = ({ kind }: Stamp): boolean =>
      event.allDay || kind === "instant" || (kind === "wall" && (event.floating ?? this.zones.length > 0));
    for (const entry of this.entries.filter((one) => !saysCancelled(one, event))) {
      const starts = this.stampsOf(entry).filter(
        (one) =>
          one.role === "other" && isRead(one) && one.ms >= msOf(window.start) && one.ms < msOf(window.end),
      );
      const extra = starts.find(
        (stamp) =>
          !event.occurrences.some(({ start, end }) => this.isAt(stamp, start) || this.isAt(stamp, end)),
      );
      if (extra)
        throw new Failure(
          `The reply has the series on ${extra.text}, where it has no occurrence.`,
          `Only ${some(event.occurrences.map(({ start }) => start))}`,
          reply,
        ).because(
          event.cancelled?.some(({ start }) => this.isAt(extra, start))
            ? SHOWN_AS_LIVE
            : "A series is listed on a date where it has no occurrence.",
        );
      const span = event.occurrences.find(({ start }) => starts[0] && this.isAt(starts[0], start));
      if (span && seen.has(span))
        throw new Failure(`The reply has the occurrence of ${span.start} twice.`, "Each once", reply).because(
          "An occurrence of a series is listed twice.",
        );
      if (span) seen.add(span);
    }
  }

  /** Without the dates in the event's own words, and the edges of the window that was asked for. */
  stampsOf(entry: string): Stamp[] {
    const known = this.stamps.get(entry);
    if (known) return known;
    const phrases = this.own.split("\n").filter((line) => /\d/.test(line) && /\p{L}{3}/u.test(line));
    const text = phrases.reduce((rest, phrase) => rest.replaceAll(phrase, "…"), entry);
    const echoes = stampsIn(this.reply.sent);
    const isEcho = ({ kind, ms }: Stamp): boolean => echoes.some((one) => one.kind === kind && one.ms === ms);
    const given = stampsIn(text, this.dialect).filter((one) => one.role !== "bookkeeping" && !isEcho(one));
    const stamps = this.event.allDay ? given : withLooseClocks(text, given);
    this.stamps.set(entry, stamps);
    return stamps;
  }

  isAt({ kind, day, ms, wallMs, isQualified }: Stamp, time: string, zones = this.zones): boolean {
    const { allDay, floating } = this.event;
    if (allDay) return day === time;
    if (kind === "day" || isQualified) return false;
    if (!floating)
      return kind === "instant" ? ms === msOf(time) : zones.some((zone) => ms === wallTime(msOf(time), zone));
    if (wallMs === msOf(time) && (kind === "wall" || ms !== wallMs)) return true;
    // A floating time is on the clock of whoever reads it, and so on the server's.
    return kind === "instant" && serverZonesOf(this.reply).some((zone) => wallTime(ms, zone) === msOf(time));
  }

  private entryAt({ start }: Span, zones: string[]): string | undefined {
    return this.entries.find((entry) =>
      this.stampsOf(entry).some((stamp) => stamp.role === "other" && this.isAt(stamp, start, zones)),
    );
  }

  /** The entry with the right start, whose end must not be wrong. */
  private find(span: Span, zones: string[]): Timed | undefined {
    const entry = this.entryAt(span, zones);
    if (entry === undefined) return undefined;
    const { allDay } = this.event;
    const stamps = this.stampsOf(entry);
    const isStart = (stamp: Stamp): boolean => stamp.role === "other" && this.isAt(stamp, span.start, zones);
    const isNear = ({ ms }: Stamp): boolean => ms >= msOf(span.start) && ms <= msOf(span.end) + DAY_MS;
    // For whole days, a server may name the last one rather than the one after it.
    const ends = allDay ? [span.end, dayOf(msOf(span.end) - DAY_MS)] : [span.end];
    const later = stamps.slice(stamps.findIndex(isStart) + 1).filter((one) => !isStart(one) && isNear(one));
    const labelled = stamps.filter(({ role }) => role === "end");
    const given = labelled.length > 0 ? labelled : later;
    const isEnd = (stamp: Stamp): boolean =>
      ends.some((end) => this.isAt(stamp, end, zones)) || (!allDay && stamp.kind === "day");
    if (given.length > 0 && !given.some(isEnd)) throw this.wrong("end", span);
    const hasLength = isMarked(entry, LENGTH, this.own);
    // One day, or no time at all, is what an event with no end lasts.
    const isImplied = ends.includes(span.start);
    if (given.length === 0 && !isImplied && !hasLength && NO_END.test(entry))
      throw new Failure(
        "The end is wrong: the reply has an empty one.",
        this.expected(span),
        this.reply,
      ).because(LOST_END);
    const hasClocks = (entry.match(/\d:\d\d(?::\d\d)?(?:[+-]\d\d:\d\d)?/g) ?? []).length > 1;
    return { entry, hasEnd: given.length > 0 || isImplied || hasLength || hasClocks };
  }

  private wrong(part: "start" | "end" | "day", span: Span, pieces?: string[], more = ""): Failure {
    const given = pieces ?? this.entries.flatMap((entry) => this.stampsOf(entry)).map(({ text }) => text);
    const { floating, occurrences, seriesStart } = this.event;
    const isSeries = part !== "end" && (occurrences.length > 1 || seriesStart !== undefined);
    const what = isSeries
      ? "An occurrence of a series"
      : floating
        ? "An event with a floating time"
        : "An event";
    return new Failure(
      `The ${part} is wrong: the reply has ${some([...new Set(given)])}${more}.`,
      this.expected(span),
      this.reply,
    ).because(`${what} is shown with a wrong ${isSeries ? "start" : part}.`);
  }

  private expected({ start, end }: Span): string {
    return `${start} to ${end}${this.event.floating ? ", on the clock of any zone" : ""}`;
  }

  /** Anywhere in the reply, since a date may stand above several events. */
  private hasOtherDate(): boolean {
    const text = this.reply.forms.join("\n");
    const entries = this.entries.join("\n");
    // Above a time of day, the day that was asked for is a heading rather than an echo.
    const headings = CLOCK.test(entries)
      ? stampsIn(text, this.dialect).filter(({ kind }) => kind === "day")
      : [];
    const dates = [
      ...[...this.stampsOf(text), ...headings].map((one) => one.text),
      ...unreadDatesIn(text, this.dialect),
    ];
    return dates.some((date) => !this.own.includes(date));
  }

  private namesZone(text: string): boolean {
    const { timeZone = "UTC", tzid = timeZone } = this.event;
    return [timeZone, tzid].some((name) => text.includes(name) && !this.own.includes(name));
  }
}

function ownTextOf({ summary, description, location = "" }: Event): string {
  return [summary, description, location].join("\n");
}
