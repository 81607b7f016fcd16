// Radicale may keep the first definition that it sees of a zone and apply it to every user's events. Exports hold
// shortened or outdated ones, so none of the user's definitions reaches a server under the name that it came with.
import { findIana } from "windows-iana";
import { sha256 } from "../../../core/support/hash.js";
import { isDay, isTzName, resolve } from "../../../seeds/dates.js";
import { serialize } from "../../parts/jcal.js";
import { vtimezone } from "../../parts/vtimezone.js";
import { format, line, mapLines, valueOf, type Block, type Line } from "../dav/content-lines.js";
import { parseBlocks } from "../dav/parse.js";
import { withParameters } from "../dav/head.js";
import type { Listener } from "../source.js";
import { zoneKeyOf, zoneOf, type Clock } from "./times.js";
import { clockOf, type DefinedClock } from "./zone-definition.js";

interface Zone {
  readonly name: string;
  readonly definition: Block;
  readonly clock: Clock;
}

const WALL_TIME = /(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(?!Z)/g;
const TZ_NAMES = new Map(
  ["UTC", ...Intl.supportedValuesOf("timeZone")].map((name) => [name.toLowerCase(), name]),
);

/** By the name that they are seeded under. A folder of single events repeats its zones in every file. */
const trueZones = new Map<string, Zone>();
const ownZones = new Map<string, Zone & DefinedClock>();

/** The zones of one VCALENDAR. */
export class Zones {
  private readonly written = new Map<string, Block>();

  constructor(
    calendar: Block,
    private readonly source: Listener,
  ) {
    for (const block of calendar.blocks.filter(({ name }) => name === "VTIMEZONE"))
      this.written.set(zoneKeyOf(valueOf(block, "TZID") ?? ""), block);
  }

  /** The entries of one item, with zones that can harm nobody, and what time each of those keeps. */
  makeSafe(entries: readonly Block[]): {
    entries: Block[];
    definitions: Block[];
    clocks: Map<string, Clock>;
  } {
    const zoned = entries.flatMap(allLines).filter((one) => zoneOf(one) !== "");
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
    const rename = (one: Line): Line =>
      chosen.has(zoneOf(one))
        ? line(withParameters(one.head, { TZID: chosen.get(zoneOf(one))?.name }), one.value)
        : one;
    const zones = [...new Set(chosen.values())].filter((zone) => zone !== undefined);
    return {
      entries: entries.map((entry) => mapLines(withoutDefinitions(entry), rename)),
      definitions: zones.map(({ definition }) => definition),
      clocks: new Map(zones.map(({ name, clock }) => [name, clock])),
    };
  }

  /** Undefined where nothing tells what time the zone keeps. */
  private choose(name: string, times: readonly string[]): Zone | undefined {
    const [real, block] = [trueZone(name), this.written.get(name)];
    if (!block?.blocks.length) {
      const known = real ?? trueZone(findIana(name, "001")[0] ?? "");
      if (!known)
        this.source.warn(`uses the time zone "${name}" and does not define it, so its times have no zone.`);
      return known;
    }
    const own = underOwnName(name, block);
    if (real && times.filter(own.covers).every((time) => own.clock(time) === real.clock(time))) return real;
    const cause = real ? "otherwise than the tz database does" : "itself";
    this.source.warn(
      `defines the time zone "${name}" ${cause}. It is seeded as "${own.name}", so that it cannot shift other users' events.`,
    );
    return own;
  }
}

/** The name tells the definition, so two that differ never meet either. */
function underOwnName(name: string, block: Block): Zone & DefinedClock {
  const digest = sha256(block.blocks.map(format).join("")).slice(0, 8);
  const newName = `mcptest-${digest}-${name.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 60)}`;
  const blocks = block.blocks.map((observance) => ({
    ...observance,
    lines: observance.lines.flatMap(plainly),
  }));
  const definition = { ...block, lines: [line("TZID", newName)], blocks };
  const zone = ownZones.get(newName) ?? { name: newName, definition, ...clockOf(name, definition) };
  ownZones.set(newName, zone);
  return zone;
}

/** One time a line, and no bare day: Debian 12's Radicale cuts a list at its comma, and every one rejects a day. */
function plainly(one: Line): Line[] {
  if (one.name !== "DTSTART" && one.name !== "RDATE") return [one];
  return one.value
    .split(",")
    .map((time) => line(one.name, isDay(time) ? `${time.trim()}T000000` : time.trim()));
}

/** The zone of the tz database, with all its history. A vendor may put a prefix before its name. */
function trueZone(written: string): Zone | undefined {
  const name = trueZones.has(written) ? written : tzNameIn(written);
  if (name === undefined) return undefined;
  if (!trueZones.has(name)) {
    const [definition] = parseBlocks(serialize(vtimezone(name)), "VTIMEZONE") as [Block];
    trueZones.set(name, { name, definition, clock: (time) => Date.parse(resolve(time, name)) });
  }
  return trueZones.get(name);
}

function tzNameIn(written: string): string | undefined {
  const spelled = (name: string): string => TZ_NAMES.get(name.toLowerCase()) ?? name;
  return written
    .split("/")
    .map((_, index, parts) => spelled(parts.slice(index).join("/")))
    .find(isTzName);
}

/** A definition inside an entry is out of place, and a server might still take it up. */
function withoutDefinitions(block: Block): Block {
  return {
    ...block,
    blocks: block.blocks.filter(({ name }) => name !== "VTIMEZONE").map(withoutDefinitions),
  };
}

function allLines({ lines, blocks }: Block): Line[] {
  return [...lines, ...blocks.flatMap(allLines)];
}
