import { readFile } from "node:fs/promises";
import { messageOf } from "../../core/errors.js";
import { CALENDAR } from "../../seeds/builders.js";
import { FIXED_INSTANT } from "../../seeds/dates.js";
import type { Seed } from "../../seeds/seed.js";
import { expectEntry } from "./calendar-expect.js";
import { format, line, parseBlocks, valueOf, withDefault, type Block } from "./content-lines.js";
import { placeOf, withUids } from "./dav-item.js";
import { Flaw, type Source } from "./source.js";
import { Zones } from "./zones.js";

const KINDS = new Map<string, "event" | "task">([
  ["VEVENT", "event"],
  ["VTODO", "task"],
]);
/** Without one, Radicale would put in the time of the upload. */
const STAMP = FIXED_INSTANT.replace(/[-:]/g, "");

/** An export is one calendar of many entries, and a server takes one UID at a time. */
export async function readCalendar(source: Source): Promise<Seed[]> {
  const calendars = parseBlocks(await readFile(source.path), "VCALENDAR");
  const seeds = calendars.flatMap((calendar) => seedsOf(calendar, source));
  if (!calendars.some(({ blocks }) => blocks.some(({ name }) => KINDS.has(name))))
    source.warn("holds no event or task.");
  return seeds;
}

function seedsOf(calendar: Block, source: Source): Seed[] {
  if (valueOf(calendar, "VERSION")?.trim() === "1.0")
    throw new Flaw("is vCalendar 1.0. Export it as iCalendar.");
  for (const { name } of calendar.blocks)
    if (!KINDS.has(name) && name !== "VTIMEZONE") source.warn(`has a ${name}, which is left out.`);
  const zones = new Zones(calendar, source);
  // The other properties, such as METHOD and X-WR-CALNAME, are about the export.
  const lines = [
    line("VERSION", "2.0"),
    line("PRODID", valueOf(calendar, "PRODID") ?? "-//mcptest//fixtures//EN"),
  ];

  const byUid = groupBy(withUids(calendar.blocks.filter(({ name }) => KINDS.has(name))), "UID");
  return [...byUid].flatMap(([uid, written]): Seed[] => {
    const [{ name, lineNumber }] = written;
    const place = placeOf(source, CALENDAR, uid, ".ics");
    if (source.isOff(place.id)) return [];
    try {
      const stamped = seriesOf(written, source).map((entry) => withDefault(entry, "DTSTAMP", () => STAMP));
      const { entries, definitions, clocks } = zones.makeSafe(stamped);
      const content = {
        format: "text",
        text: format({ ...calendar, lines, blocks: [...definitions, ...entries] }),
      } as const;
      return [
        {
          kind: KINDS.get(name) ?? "event",
          ...place,
          mediaType: "text/calendar",
          content,
          expect: expectEntry(entries, clocks),
        },
      ];
    } catch (error) {
      source.reject(
        `has a ${name} in line ${lineNumber} (id ${place.id}) that cannot be read: ${messageOf(error)}`,
      );
      return [];
    }
  });
}

/** The latest version of each entry of one UID: the series, and then the dates that it overrides. */
function seriesOf(entries: readonly Block[], source: Source): Block[] {
  const sequenceOf = (entry: Block): number => Number(valueOf(entry, "SEQUENCE")) || 0;
  const dates = [...groupBy(entries, "RECURRENCE-ID")].sort(
    ([a], [b]) => Number(a !== "") - Number(b !== ""),
  );
  return dates.map(([, versions]) => {
    const [latest, ...others] = versions.sort((a, b) => sequenceOf(b) - sequenceOf(a));
    const rival = others.find((other) => format(other) !== format(latest));
    if (rival && sequenceOf(rival) === sequenceOf(latest))
      throw new Error(`line ${rival.lineNumber} has another entry with its UID.`);
    if (rival)
      source.warn(`has an older version of the entry in line ${latest.lineNumber}, which is left out.`);
    return latest;
  });
}

function groupBy(entries: readonly Block[], property: string): Map<string, [Block, ...Block[]]> {
  const groups = new Map<string, [Block, ...Block[]]>();
  for (const entry of entries) {
    const key = valueOf(entry, property) ?? "";
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  return groups;
}
