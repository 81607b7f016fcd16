import { readFile } from "node:fs/promises";
import { messageOf } from "../../../core/support/errors.js";
import { groupBy, type Some } from "../../../core/support/group-by.js";
import { reservedAddress, withReservedDomains } from "../../../core/manifest/reserved-address.js";
import { CALENDAR } from "../../../seeds/builders.js";
import { FIXED_INSTANT } from "../../../seeds/dates.js";
import type { Seed } from "../../../seeds/seed.js";
import { expectEntry } from "./expect.js";
import {
  format,
  line,
  mapLines,
  valueOf,
  withDefault,
  withOneOfEach,
  type Block,
  type Line,
} from "../dav/content-lines.js";
import { parseBlocks } from "../dav/parse.js";
import { collectionAt, placeOf, withUids } from "../dav/item.js";
import { escaped } from "../dav/escaping.js";
import { Flaw, type Entry, type Listener, type Source } from "../source.js";
import { withoutEarlyEnd, withStandardForms, withTimesLikeStart } from "./forms.js";
import { isCancelled } from "./occurrences.js";
import { withStandardRules } from "./recurrence.js";
import { compact, timesOf, type Clocks } from "./times.js";
import { Zones } from "./zones.js";

const KINDS = new Map<string, "event" | "task">([
  ["VEVENT", "event"],
  ["VTODO", "task"],
]);
/** Without one, Radicale would put in the time of the upload. */
const STAMP = compact(FIXED_INSTANT);
const AT_MOST_ONCE =
  /^(UID|DTSTAMP|DTSTART|DTEND|DUE|DURATION|RECURRENCE-ID|SUMMARY|DESCRIPTION|LOCATION|STATUS|CLASS|TRANSP|URL|GEO|ORGANIZER|PRIORITY|SEQUENCE|CREATED|LAST-MODIFIED|COMPLETED|PERCENT-COMPLETE)$/;

/** An event or a task as it is written, with the VCALENDAR around it. */
interface Written {
  readonly entry: Block;
  readonly calendar: Block;
  readonly zones: Zones;
}

/** An export is one calendar of many entries, or several such joined, and a server takes one UID at a time. */
export async function readCalendar(source: Source): Promise<Entry[]> {
  const calendars = parseBlocks(await readFile(source.path), "VCALENDAR");
  const all = calendars.flatMap((calendar) => writtenIn(calendar, source));
  if (all.length === 0) source.warn("holds no event or task.");
  const byUid = groupBy(all, ({ entry }) => valueOf(entry, "UID") ?? "");
  const seeds = [...byUid].flatMap(([uid, written]): Seed[] => {
    const { name, lineNumber } = written[0].entry;
    const place = placeOf(source, CALENDAR, uid, ".ics");
    if (source.isOff(place.id)) return [];
    try {
      return [{ kind: KINDS.get(name) ?? "event", ...place, ...itemOf(written, source) }];
    } catch (error) {
      source.reject(
        `has a ${name} in line ${lineNumber} (id ${place.id}) that cannot be read: ${messageOf(error)}`,
      );
      return [];
    }
  });
  return [...collectionAt("calendar", source.folders), ...seeds];
}

export function writtenIn(calendar: Block, source: Listener): Written[] {
  if (valueOf(calendar, "VERSION")?.trim() === "1.0")
    throw new Flaw("is vCalendar 1.0. Export it as iCalendar.");
  for (const { name } of calendar.blocks)
    if (!KINDS.has(name) && name !== "VTIMEZONE") source.warn(`has a ${name}, which is left out.`);
  const zones = new Zones(calendar, source);
  const entries = withUids(calendar.blocks.filter(({ name }) => KINDS.has(name)));
  return entries.map((entry) => ({ entry, calendar, zones }));
}

function itemOf(written: Some<Written>, source: Source): Pick<Seed, "mediaType" | "content" | "expect"> {
  const [{ calendar }] = written;
  const { series, clocks, definitions } = safeSeriesOf(written, source);
  const entries = series
    .map((entry) => withStandardRules(withoutEarlyEnd(entry, clocks, source.warn), clocks))
    .map((entry) => mapLines(entry, (one) => unreachable(escaped(one))));
  // The other properties, such as METHOD and X-WR-CALNAME, are about the export.
  const lines = [
    line("VERSION", "2.0"),
    line("PRODID", valueOf(calendar, "PRODID") ?? "-//mcptest//fixtures//EN"),
  ];
  const text = format({ ...calendar, lines, blocks: [...definitions, ...entries] });
  return {
    mediaType: "text/calendar",
    content: { format: "text", text },
    expect: expectEntry(entries, clocks, source.referenceDate),
  };
}

/** The entries of one UID, with their times in standard forms and in zones whose clocks are known. */
export function safeSeriesOf(
  written: readonly Written[],
  source: Listener,
): { series: Block[]; clocks: Clocks; definitions: Block[] } {
  const standard = ({ entry }: Written): Block =>
    withDefault(withOneOfEach(withStandardForms(entry), AT_MOST_ONCE, source.warn), "DTSTAMP", () => STAMP);
  // A safe zone's name tells its definition, so those of several calendars can be mixed.
  const safe = [...new Set(written.map(({ zones }) => zones))].map((zones) =>
    zones.makeSafe(written.filter((one) => one.zones === zones).map(standard)),
  );
  const clocks = new Map(safe.flatMap((one) => [...one.clocks]));
  const definitions = new Map(
    safe.flatMap((one) => one.definitions).map((one) => [valueOf(one, "TZID"), one]),
  );
  const series = seriesOf(withTimesLikeStart(safe.flatMap((one) => one.entries)), clocks, source);
  return { series, clocks, definitions: [...definitions.values()] };
}

/** Parameters such as SENT-BY, DELEGATED-TO and EMAIL hold addresses too. */
function unreachable(one: Line): Line {
  if (one.name !== "ATTENDEE" && one.name !== "ORGANIZER") return one;
  return line(withReservedDomains(one.head), reservedAddress(one.value));
}

/** The latest version of each entry of one UID: the series, and then the dates that it overrides. */
function seriesOf(entries: readonly Block[], clocks: Clocks, source: Listener): Block[] {
  const dateOf = (entry: Block): string => timesOf(entry, "RECURRENCE-ID", clocks)[0]?.value ?? "";
  // An invitation to single dates has no series. Its first date that takes place then describes it.
  const rankOf = (entry: Block): number => (dateOf(entry) === "" ? 0 : isCancelled(entry) ? 2 : 1);
  const latest = [...groupBy(entries, dateOf).values()].map((versions) => latestOf(versions, source));
  const [main] = latest.toSorted((a, b) => rankOf(a) - rankOf(b)) as Some<Block>;
  const overrides = latest.filter((entry) => entry !== main);
  const deleted = new Set(timesOf(main, "EXDATE", clocks).map(({ value }) => value));
  // Some readers would show it and some not.
  for (const { lineNumber } of overrides.filter((one) => deleted.has(dateOf(one))))
    source.warn(
      `has an override in line ${lineNumber} of a date that its series excludes, which is left out.`,
    );
  return [main, ...overrides.filter((one) => !deleted.has(dateOf(one)))];
}

function latestOf(versions: Some<Block>, source: Listener): Block {
  const rankOf = (entry: Block): string =>
    [
      valueOf(entry, "SEQUENCE")?.padStart(10, "0") ?? "0".repeat(10),
      valueOf(entry, "LAST-MODIFIED"),
      valueOf(entry, "DTSTAMP"),
    ].join();
  const [latest, ...others] = versions.sort(
    (a, b) => Number(rankOf(a) < rankOf(b)) - Number(rankOf(a) > rankOf(b)),
  );
  const rival = others.find((other) => format(other) !== format(latest));
  if (rival && rankOf(rival) === rankOf(latest))
    throw new Error(`line ${rival.lineNumber} has another entry with its UID.`);
  if (rival)
    source.warn(`has an older version of the entry in line ${latest.lineNumber}, which is left out.`);
  return latest;
}
