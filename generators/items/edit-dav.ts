// Changes some fields of an event, a task or a card as another device would: all its other lines stay.
import { posix } from "node:path";
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { WrongField } from "../../seeds/calls.js";
import { addDays, daysBetween, isDay } from "../../seeds/dates.js";
import { compact, millisecondsOf, zoneOf } from "../include/calendar/times.js";
import {
  format,
  line,
  linesOf,
  partsOf,
  unescaped,
  valueOf,
  type Block,
  type Line,
} from "../include/dav/content-lines.js";
import { withParameters } from "../include/dav/head.js";
import { parseBlocks } from "../include/dav/parse.js";
import { bytesOf, now, seedOf, type Fields } from "./compose.js";
import type { Draft, Entry, Setting } from "./entry.js";
import { readEntry } from "./read-dav.js";

type DavKind = "event" | "task" | "contact";

const SPAN = ["DTSTART", "DTEND", "DURATION"];
const PROGRESS = ["STATUS", "COMPLETED", "PERCENT-COMPLETE"];
const NAME = ["FN", "N"];

/** What each field replaces. */
const PROPERTIES: Partial<Record<string, readonly string[]>> = {
  summary: ["SUMMARY"],
  description: ["DESCRIPTION"],
  categories: ["CATEGORIES"],
  location: ["LOCATION"],
  status: ["STATUS"],
  start: SPAN,
  end: SPAN,
  minutes: SPAN,
  repeat: ["RRULE", "RDATE", "EXDATE"],
  organizer: ["ORGANIZER"],
  attendees: ["ATTENDEE"],
  alarmMinutesBefore: ["VALARM"],
  due: ["DUE"],
  completed: PROGRESS,
  percentComplete: PROGRESS,
  priority: ["PRIORITY"],
  name: NAME,
  prefix: NAME,
  givenName: NAME,
  familyName: NAME,
  email: ["EMAIL"],
  emails: ["EMAIL"],
  phone: ["TEL"],
  phones: ["TEL"],
  organization: ["ORG"],
  jobTitle: ["TITLE"],
  address: ["ADR"],
  birthday: ["BDAY"],
  note: ["NOTE"],
  photo: ["PHOTO"],
};
/** The builders would put a default in the place of one of these that is taken out. */
const WITH_DEFAULT = ["summary", "status"];
const NEEDED = ["start", "name", "collection", "zone"];

export async function editDav(
  { kind, path, bytes = Buffer.alloc(0) }: Entry,
  edits: Fields,
  setting: Setting,
): Promise<Draft> {
  const [whole] = parseBlocks(bytes, kind === "contact" ? "VCARD" : "VCALENDAR") as [Block];
  const main = mainOf(whole);
  const names = Object.keys(edits);
  const needed = NEEDED.find((name) => edits[name] === null);
  if (needed) throw new WrongField(needed, null, "a value, since it cannot be taken out");
  const given = Object.fromEntries(Object.entries(edits).filter(([, value]) => value !== null));
  const replaced = new Set(names.flatMap((name) => PROPERTIES[name] ?? []));
  if ("zone" in edits) for (const name of kind === "event" ? SPAN : ["DUE"]) replaced.add(name);

  const kept = kind === "contact" ? keptOfCard(main, edits) : keptOfEntry(whole, main, edits, setting);
  const { floats, hasOwnZone, ...fields } = { ...kept, ...given };
  // The builders know only tz names. Written in UTC, a series would lose its summer time.
  if (hasOwnZone && !("start" in edits || "zone" in edits)) replaced.delete("DTSTART");
  const seed = seedOf(kind as DavKind, "changed", fields, setting);
  const [fresh] = parseBlocks(await bytesOf(seed.content), whole.name) as [Block];
  const dropped = WITH_DEFAULT.filter((name) => edits[name] === null).flatMap(
    (name) => PROPERTIES[name] ?? [],
  );
  const adapt = (one: Line): Line =>
    one.name === "N"
      ? withOtherParts(one, main)
      : floats
        ? line(withParameters(one.head, { TZID: undefined }), one.value)
        : one;
  const isTaken = ({ name }: { name: string }): boolean => replaced.has(name) && !dropped.includes(name);
  const taken = mainOf(fresh).lines.filter(isTaken).map(adapt);
  const edited = stamped({
    ...main,
    lines: [...without(main.lines, replaced), ...taken],
    blocks: [
      ...main.blocks.filter(({ name }) => !replaced.has(name)),
      ...mainOf(fresh).blocks.filter(isTaken),
    ],
  });
  const place = "collection" in edits ? `${posix.dirname(seed.path)}/${posix.basename(path)}` : path;
  const result = kind === "contact" ? edited : calendarWith(edited, whole, fresh, "repeat" in edits);
  return { placement: { kind: kind as DavKind, path: place }, bytes: Buffer.from(format(result)) };
}

const isOverride = (block: Block): boolean => linesOf(block, "RECURRENCE-ID").length > 0;

function mainOf(whole: Block): Block {
  const entries = whole.blocks.filter(({ name }) => name === "VEVENT" || name === "VTODO");
  return entries.find((entry) => !isOverride(entry)) ?? entries[0] ?? whole;
}

/** A card's label goes with the line that it is grouped with. */
function without(lines: readonly Line[], names: ReadonlySet<string>): Line[] {
  const groupOf = ({ head }: Line): string | undefined => /^[\w-]+\./.exec(head)?.[0];
  const groups = new Set(lines.filter(({ name }) => names.has(name)).flatMap((one) => groupOf(one) ?? []));
  return lines.filter((one) => !names.has(one.name) && !groups.has(groupOf(one) ?? ""));
}

function stamped(entry: Block): Block {
  const time = compact(now());
  const sequence = String((Number(valueOf(entry, "SEQUENCE")) || 0) + 1);
  const stamps: Record<string, string> =
    entry.name === "VCARD" ? { REV: time } : { DTSTAMP: time, "LAST-MODIFIED": time, SEQUENCE: sequence };
  const added = Object.entries(stamps).map(([name, value]) => line(name, value));
  return { ...entry, lines: [...without(entry.lines, new Set(Object.keys(stamps))), ...added] };
}

function calendarWith(edited: Block, old: Block, fresh: Block, hasNewSeries: boolean): Block {
  const zonesOf = ({ blocks }: Block): Block[] => blocks.filter(({ name }) => name === "VTIMEZONE");
  const isOwn = (zone: Block): boolean => edited.lines.some((one) => zoneOf(one) === valueOf(zone, "TZID"));
  const known = new Set(zonesOf(old).map((zone) => valueOf(zone, "TZID")));
  const added = zonesOf(fresh).filter((zone) => isOwn(zone) && !known.has(valueOf(zone, "TZID")));
  // A moved date of a new series is the series itself at another time.
  const moved = fresh.blocks.filter(isOverride).map((override) => {
    const times = override.lines.filter(({ name }) => SPAN.includes(name) || name === "RECURRENCE-ID");
    return {
      ...edited,
      lines: [...without(edited.lines, new Set([...SPAN, "RRULE", "RDATE", "EXDATE"])), ...times],
    };
  });
  const others = old.blocks.filter((block) => block !== mainOf(old) && block.name !== "VTIMEZONE");
  return { ...old, blocks: [...zonesOf(old), ...added, edited, ...(hasNewSeries ? moved : others)] };
}

/** The fields that are written together with those which the test gives. */
function keptOfEntry(whole: Block, main: Block, edits: Fields, setting: Setting): Fields {
  const recurrence = new Set(["RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"]);
  const zones = whole.blocks.filter(({ name }) => name === "VTIMEZONE");
  const single = { ...whole, blocks: [...zones, { ...main, lines: without(main.lines, recurrence) }] };
  const expect = readEntry(Buffer.from(format(single)), setting.referenceDate).expect as ExpectOf<
    "event" | "task"
  >;
  const unless = (name: string, value: unknown): Fields => (name in edits ? {} : { [name]: value });
  if (expect.type === "task") {
    const [zone] = linesOf(main, "DUE").map(zoneOf);
    const progress = {
      ...unless("completed", expect.completed),
      ...unless("percentComplete", expect.percentComplete),
    };
    return {
      ...progress,
      ...unless("due", "zone" in edits ? expect.due : undefined),
      zone: zone?.includes("/") ? zone : undefined,
    };
  }
  const hasExceptions = whole.blocks.some(isOverride) || linesOf(main, "EXDATE").length > 0;
  if (hasExceptions && ("start" in edits || "zone" in edits) && !("repeat" in edits))
    throw new WrongField(
      "start",
      edits.start,
      "`repeat` too, since the series has exceptions that name its old times",
    );
  const hasOwnZone = expect.tzid !== undefined && expect.timeZone === undefined && !expect.floating;
  if (hasOwnZone && linesOf(main, "RRULE").length > 0 && "start" in edits && !("zone" in edits))
    throw new WrongField("start", edits.start, "`zone` too, since the zone of the series has no tz name");
  return { summary: expect.summary, hasOwnZone, ...spanOf(expect, edits) };
}

/** A new start keeps the length, and a new end the start. */
function spanOf({ occurrences, allDay, floating, timeZone }: ExpectOf<"event">, edits: Fields): Fields {
  const [{ start, end }] = occurrences as [{ start: string; end: string }];
  const newStart = edits.start ?? start;
  const hasOffset = typeof newStart !== "string" || /T.*[Z+-]/.test(newStart);
  const kept = { start, zone: timeZone, floats: floating && !hasOffset && !("zone" in edits) };
  const isAllDay = typeof newStart === "string" && /^\d{4}-\d\d-\d\d$/.test(newStart);
  if ("end" in edits || "minutes" in edits || isAllDay !== allDay) return kept;
  if (!isDay(start))
    return {
      ...kept,
      minutes: Math.max(0, Math.round((millisecondsOf(end) - millisecondsOf(start)) / 60_000)),
    };
  return {
    ...kept,
    end: Number.isNaN(Date.parse(newStart as string))
      ? end
      : addDays(newStart as string, daysBetween(start, end)),
  };
}

function keptOfCard(card: Block, edits: Fields): Fields {
  if ("name" in edits) return {};
  const [familyName = "", givenName = "", , prefix = ""] = partsOf(valueOf(card, "N") ?? "", ";").map(
    unescaped,
  );
  const parts = Object.entries({ familyName, givenName, prefix });
  return Object.fromEntries(parts.map(([name, value]) => [name, edits[name] === null ? "" : value]));
}

/** The middle names and the suffix, for which there are no fields. */
function withOtherParts(name: Line, card: Block): Line {
  const old = partsOf(valueOf(card, "N") ?? "", ";");
  const parts = partsOf(name.value, ";").map((part, index) =>
    index === 2 || index === 4 ? (old[index] ?? "") : part,
  );
  return { ...name, value: parts.join(";") };
}
