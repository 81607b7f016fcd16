// Radicale may keep the first definition that it sees of a zone and apply it to every user's events. Exports hold
// shortened or outdated ones, so none of the user's definitions reaches a server under the name that it came with.
import ICAL from "ical.js";
import { sha256 } from "../../../core/support/hash.js";
import { isTzName, resolve } from "../../../seeds/dates.js";
import { serialize } from "../../parts/jcal.js";
import { vtimezone } from "../../parts/vtimezone.js";
import { format, line, parseBlocks, valueOf, type Block, type Line } from "../dav/content-lines.js";
import type { Source } from "../source.js";
import { withinLimit } from "./time-limit.js";

/** Gives the instant, in milliseconds, of a wall time such as 2026-03-01T09:00:00. */
export type Clock = (wallTime: string) => number;

interface Zone {
  readonly name: string;
  readonly definition: Block;
  readonly clock: Clock;
}

const TZID = /;TZID=("[^"]*"|[^;]*)/i;
const WALL_TIME = /(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(?!Z)/g;

const trueZones = new Map<string, Zone | undefined>();

/** The zones of one VCALENDAR. */
export class Zones {
  private readonly written = new Map<string, Block>();
  private readonly renamed = new Map<string, Zone>();

  constructor(
    calendar: Block,
    private readonly source: Source,
  ) {
    for (const block of calendar.blocks.filter(({ name }) => name === "VTIMEZONE"))
      this.written.set(keyOf(valueOf(block, "TZID") ?? ""), block);
  }

  /** The entries of one item, with zones that can harm nobody, and what time each of those keeps. */
  makeSafe(entries: readonly Block[]): {
    entries: Block[];
    definitions: Block[];
    clocks: Map<string, Clock>;
  } {
    const zoned = entries.flatMap(allLines).filter(({ head }) => TZID.test(head));
    const chosen = new Map<string, Zone | undefined>();
    for (const name of new Set(zoned.map(zoneOf))) {
      const values = zoned
        .filter((one) => zoneOf(one) === name)
        .map(({ value }) => value)
        .join();
      const times = [...values.matchAll(WALL_TIME)].map(([time]) =>
        time.replace(WALL_TIME, "$1-$2-$3T$4:$5:$6"),
      );
      chosen.set(name, this.choose(name, times));
    }
    const rename = (block: Block): Block => ({
      ...block,
      lines: block.lines.map((one) => {
        const zone = chosen.get(zoneOf(one));
        return zone
          ? line(
              one.head.replace(TZID, () => `;TZID=${zone.name}`),
              one.value,
            )
          : one;
      }),
      // A definition inside an entry is out of place, and a server might still take it up.
      blocks: block.blocks.filter(({ name }) => name !== "VTIMEZONE").map(rename),
    });
    const zones = [...new Set(chosen.values())].filter((zone) => zone !== undefined);
    return {
      entries: entries.map(rename),
      definitions: zones.map(({ definition }) => definition),
      clocks: new Map(zones.map(({ name, clock }) => [name, clock])),
    };
  }

  private choose(name: string, times: readonly string[]): Zone | undefined {
    const [real, own] = [trueZone(name), this.underOwnName(name)];
    if (real && (!own || times.every((time) => own.clock(time) === real.clock(time)))) return real;
    if (!own)
      this.source.warn(`uses the time zone "${name}" and does not define it, so its times have no zone.`);
    else {
      const cause = real ? "otherwise than the tz database does" : "itself";
      this.source.warn(
        `defines the time zone "${name}" ${cause}. It is seeded as "${own.name}", so that it cannot shift other users' events.`,
      );
    }
    return own;
  }

  /** The name tells the definition, so two that differ never meet either. */
  private underOwnName(name: string): Zone | undefined {
    const block = this.written.get(name);
    if (!block?.blocks.length) return undefined;
    const known = this.renamed.get(name);
    if (known) return known;
    const digest = sha256(block.blocks.map(format).join("")).slice(0, 8);
    const newName = `mcptest-${digest}-${name.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 60)}`;
    const definition = { ...block, lines: [line("TZID", newName)] };
    const zone = { name: newName, definition, clock: clockOf(name, definition) };
    this.renamed.set(name, zone);
    return zone;
  }
}

function clockOf(name: string, definition: Block): Clock {
  const rules = definition.blocks.flatMap((observance) => valueOf(observance, "RRULE") ?? []);
  if (rules.some((rule) => !/FREQ=YEARLY/i.test(rule)))
    throw new Error(`its time zone "${name}" has a rule that is not yearly.`);
  const timezone = new ICAL.Timezone(ICAL.Component.fromString(format(definition)));
  const onsets = timezone.component.getAllSubcomponents().map((observance) => ({
    start: String(observance.getFirstPropertyValue("dtstart")),
    from: observance.getFirstPropertyValue("tzoffsetfrom") as ICAL.UtcOffset,
  }));
  const [first] = onsets.sort((a, b) => (a.start < b.start ? -1 : 1));
  const secondsAt = (time: string): number => timezone.utcOffset(ICAL.Time.fromDateTimeString(time));
  withinLimit(`its time zone "${name}"`, () => secondsAt("2040-01-01T00:00:00"));
  // Before a definition's first change, ical.js would give UTC.
  return (time) =>
    Date.parse(`${time}Z`) - 1000 * (first && time < first.start ? first.from.toSeconds() : secondsAt(time));
}

/** The zone of this name in the tz database, with all its history. */
function trueZone(name: string): Zone | undefined {
  if (!trueZones.has(name)) {
    const [definition] = isTzName(name) ? parseBlocks(serialize(vtimezone(name)), "VTIMEZONE") : [];
    const clock: Clock = (time) => Date.parse(resolve(time, name));
    trueZones.set(name, definition && { name, definition, clock });
  }
  return trueZones.get(name);
}

export function zoneOf({ head }: Line): string {
  return keyOf(TZID.exec(head)?.[1] ?? "");
}

/** A parameter is quoted where a value is escaped, and Outlook ends some with a space. */
function keyOf(name: string): string {
  return name.replace(/["\\]/g, "").trim();
}

function allLines({ lines, blocks }: Block): Line[] {
  return [...lines, ...blocks.flatMap(allLines)];
}
