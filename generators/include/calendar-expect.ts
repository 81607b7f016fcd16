// The answer key of a user's event or task. Here their file is the seed.
import { runInThisContext } from "node:vm";
import ICAL from "ical.js";
import type { ExpectOf } from "../../core/expect-schema.js";
import type { Mailbox } from "../../seeds/content/mail.js";
import { addDays, formatInstant } from "../../seeds/dates.js";
import { linesOf, unescaped, valueOf, type Block, type Line } from "./content-lines.js";
import { zoneOf, type Clock } from "./zones.js";

type Clocks = ReadonlyMap<string, Clock>;
type Span = ExpectOf<"event">["occurrences"][number];

/** A day or a wall time as written, and what turns it, or another like it, into the manifest's form. */
interface Time {
  readonly written: string;
  readonly resolve: (time: string) => string;
}

const TASK_STATES = ["NEEDS-ACTION", "IN-PROCESS", "COMPLETED", "CANCELLED"] as const;
const [LISTED_WHEN_ENDLESS, MOST_LISTED] = [5, 100];
/** Some rules, such as every 30 February, keep the parser searching for ever. */
const RULE_LIMIT_MS = 3000;

/** @param entries A series before the dates that it overrides. */
export function expectEntry(entries: readonly Block[], clocks: Clocks): ExpectOf<"event" | "task"> {
  const [main] = entries as [Block];
  const text = (name: string): string | undefined => {
    const value = valueOf(main, name);
    return value === undefined ? undefined : unescaped(value);
  };
  const categories = linesOf(main, "CATEGORIES").flatMap(({ value }) =>
    value.split(/(?<!\\),/).map(unescaped),
  );
  const common = { summary: text("SUMMARY") ?? "", description: text("DESCRIPTION") ?? "", categories };
  const status = text("STATUS")?.toUpperCase();
  const resolved = (name: string): string | undefined => timesOf(main, name, clocks).map(valueOfTime)[0];

  if (main.name === "VTODO") {
    const number = (name: string): number | undefined =>
      /^\d+$/.test(text(name) ?? "") ? Number(text(name)) : undefined;
    const [due, completed] = [resolved("DUE"), resolved("COMPLETED")];
    return {
      type: "task",
      ...common,
      status: TASK_STATES.find((one) => one === status) ?? (completed ? "COMPLETED" : "NEEDS-ACTION"),
      // A floating time has no instant.
      due: due?.endsWith("Z") ? due : due?.slice(0, 10),
      completed: completed?.endsWith("Z") ? completed : undefined,
      percentComplete: number("PERCENT-COMPLETE"),
      priority: number("PRIORITY"),
    };
  }

  const start = resolved("DTSTART");
  if (start === undefined) throw new Error("it has no DTSTART.");
  const [zone = ""] = linesOf(main, "DTSTART").map(zoneOf);
  const isOwnZone = zone.startsWith("mcptest-");
  const allDay = start.length === 10;
  return {
    type: "event",
    ...common,
    location: text("LOCATION"),
    status: status === "TENTATIVE" || status === "CANCELLED" ? status : "CONFIRMED",
    allDay,
    floating: (!allDay && !start.endsWith("Z")) || undefined,
    timeZone: start.endsWith("Z") && !isOwnZone ? zone || "UTC" : undefined,
    tzid: isOwnZone ? zone : undefined,
    organizer: linesOf(main, "ORGANIZER").map(mailboxOf)[0],
    attendees: linesOf(main, "ATTENDEE").map(mailboxOf),
    ...occurrencesOf(main, entries.slice(1), clocks),
  };
}

function occurrencesOf(
  main: Block,
  overrides: readonly Block[],
  clocks: Clocks,
): { endless: boolean; occurrences: Span[] } {
  const [first] = timesOf(main, "DTSTART", clocks) as [Time];
  const rule = valueOf(main, "RRULE");
  const skipped = [
    ...timesOf(main, "EXDATE", clocks),
    ...overrides.flatMap((one) => timesOf(one, "RECURRENCE-ID", clocks)),
  ].map(valueOfTime);
  const { starts, endless } = rule
    ? withinLimit(() => expand(rule, first, skipped.length))
    : { starts: [valueOfTime(first)], endless: false };
  const endOf = lengthOf(main, clocks);
  const kept = [...new Set([...starts, ...timesOf(main, "RDATE", clocks).map(valueOfTime)])]
    .filter((start) => !skipped.some((time) => start.startsWith(time)))
    .map((start) => ({ start, end: endOf(start) }));
  const moved = overrides
    .filter((one) => valueOf(one, "STATUS")?.toUpperCase() !== "CANCELLED")
    .flatMap((one) =>
      timesOf(one, "DTSTART", clocks)
        .map(valueOfTime)
        .map((start) => ({ start, end: lengthOf(one, clocks)(start) })),
    );
  const all = [...kept, ...moved].sort((a, b) => (a.start < b.start ? -1 : 1));
  return { endless, occurrences: endless ? all.slice(0, LISTED_WHEN_ENDLESS) : all };
}

/** On the wall clock, so that a series keeps its time across a clock change. */
function expand(text: string, first: Time, skipped: number): { starts: string[]; endless: boolean } {
  const rule = ICAL.Recur.fromString(text.toUpperCase().replace(/;+$/, ""));
  const until = rule.until?.toString();
  const most = (until || rule.count ? MOST_LISTED : LISTED_WHEN_ENDLESS) + skipped;
  rule.until = null;
  const isPast = (written: string): boolean => {
    if (until === undefined) return false;
    return until.endsWith("Z") ? first.resolve(written) > until : written.slice(0, until.length) > until;
  };
  const iterator = rule.iterator(ICAL.Time.fromString(first.written, undefined));
  // The first date counts even where the rule would not give it.
  const starts = new Set([valueOfTime(first)]);
  for (let next; (next = iterator.next() as ICAL.Time | null) && !isPast(next.toString());) {
    if (starts.size >= most) return { starts: [...starts], endless: true };
    starts.add(first.resolve(next.toString()));
  }
  return { starts: [...starts], endless: false };
}

function withinLimit<T>(work: () => T): T {
  const key = Symbol.for("mcptest.work");
  try {
    Reflect.set(globalThis, key, work);
    return runInThisContext('globalThis[Symbol.for("mcptest.work")]()', { timeout: RULE_LIMIT_MS }) as T;
  } catch (error) {
    const isTimeout = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isTimeout ? new Error("its RRULE gives no date.") : error;
  } finally {
    Reflect.deleteProperty(globalThis, key);
  }
}

/** Gives the end of an occurrence from its start. */
function lengthOf(entry: Block, clocks: Clocks): (start: string) => string {
  const instantOf = (time: string): number =>
    Date.parse(time.length === 10 || time.endsWith("Z") ? time : `${time}Z`);
  const [from = "", to] = ["DTSTART", "DTEND"].map(
    (name) => timesOf(entry, name, clocks).map(valueOfTime)[0],
  );
  const duration = valueOf(entry, "DURATION");
  const length = to
    ? instantOf(to) - instantOf(from)
    : duration
      ? ICAL.Duration.fromString(duration).toSeconds() * 1000
      : 0;
  return (start) => {
    if (start.length === 10) return addDays(start, Math.max(1, Math.round(length / 86_400_000)));
    return formatInstant(instantOf(start) + length).slice(0, start.length);
  };
}

function timesOf(entry: Block, name: string, clocks: Clocks): Time[] {
  return linesOf(entry, name).flatMap((line) =>
    line.value.split(",").map((value) => {
      const [, day = "", time, utc] = /^(\d{8})(?:T(\d{6})(Z)?)?(?:\/.*)?$/.exec(value.trim()) ?? [];
      const written = day.replace(/(....)(..)/, "$1-$2-") + (time?.replace(/(..)(..)/, "T$1:$2:") ?? "");
      const asUtc = new Date(time ? `${written}Z` : written).toJSON() as string | null;
      if (!asUtc?.startsWith(written))
        throw new Error(`${name} is "${value}", which is not a date such as 20261207 or 20261207T093000.`);
      const clock = clocks.get(zoneOf(line));
      if (!time || !(utc || clock)) return { written, resolve: (same) => same };
      return { written, resolve: (wall) => (utc || !clock ? `${wall}Z` : formatInstant(clock(wall))) };
    }),
  );
}

function valueOfTime({ written, resolve }: Time): string {
  return resolve(written);
}

function mailboxOf({ head, value }: Line): Mailbox {
  const [, quoted, bare] = /;CN=(?:"([^"]*)"|([^;]*))/i.exec(head) ?? [];
  return { name: quoted ?? bare ?? "", address: value.replace(/^mailto:/i, "") };
}
