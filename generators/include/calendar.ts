import { readFile } from "node:fs/promises";
import { CALENDAR } from "../../seeds/builders.js";
import { FIXED_INSTANT } from "../../seeds/dates.js";
import type { Seed } from "../../seeds/seed.js";
import { expectEntry } from "./calendar-expect.js";
import { format, line, parseBlocks, valueOf, withDefault, type Block } from "./content-lines.js";
import { describing, placeOf, withUids } from "./dav-item.js";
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

  return seriesIn(calendar).flatMap(([first, ...others]): Seed[] => {
    const place = placeOf(source, CALENDAR, valueOf(first, "UID") ?? "", ".ics");
    if (source.isOff(place.id)) return [];
    return describing(first, place.id, () => {
      const stamped = [first, ...others].map((entry) => withDefault(entry, "DTSTAMP", () => STAMP));
      const { entries, definitions, clocks } = zones.makeSafe(stamped);
      const text = format({ ...calendar, lines, blocks: [...definitions, ...entries] });
      const kind = KINDS.get(first.name) ?? "event";
      return [
        {
          kind,
          ...place,
          mediaType: "text/calendar",
          content: { format: "text", text },
          expect: expectEntry(entries, clocks),
        },
      ];
    });
  });
}

/** The entries of each UID: a series and the dates that it overrides. */
function seriesIn({ blocks }: Block): [Block, ...Block[]][] {
  const series = new Map<string, [Block, ...Block[]]>();
  for (const entry of withUids(blocks.filter(({ name }) => KINDS.has(name)))) {
    const uid = valueOf(entry, "UID") ?? "";
    const known = series.get(uid);
    const twin = known?.find((other) => valueOf(other, "RECURRENCE-ID") === valueOf(entry, "RECURRENCE-ID"));
    if (twin && format(twin) !== format(entry))
      throw new Flaw(
        `has two different entries with the UID ${uid}, in lines ${twin.lineNumber} and ${entry.lineNumber}.`,
      );
    if (!known) series.set(uid, [entry]);
    else if (!twin) known[valueOf(entry, "RECURRENCE-ID") === undefined ? "unshift" : "push"](entry);
  }
  return [...series.values()];
}
