// What time a VTIMEZONE keeps. ical.js reads only the first date of an RDATE list, gives UTC before the first
// change, and takes the second of an hour that comes twice.
import { linesOf, valueOf, type Block } from "../dav/content-lines.js";
import { withStandardForms } from "./forms.js";
import { datesOf, hasEnd, ruleOf } from "./recurrence.js";
import { millisecondsOf, timesOf, type Clock } from "./times.js";

export interface DefinedClock {
  readonly clock: Clock;
  /** False before its first change and after its last, where an export may have cut the zone's history off. */
  readonly covers: (wallTime: string) => boolean;
}

/** Offsets are in milliseconds east of UTC. */
interface Change {
  /** The first wall time that has the new offset. RFC 5545 reads a skipped or repeated hour with the old one. */
  readonly at: number;
  readonly from: number;
  readonly to: number;
}

const USUAL_HORIZON = "2100";

export function clockOf(name: string, definition: Block): DefinedClock {
  const observances = definition.blocks.map(withStandardForms);
  const rules = observances.flatMap((one) => linesOf(one, "RRULE")).map(({ value }) => ruleOf(value));
  if (rules.some(({ FREQ }) => FREQ !== "YEARLY"))
    throw new Error(`its time zone "${name}" has a rule that is not yearly.`);
  const changesUntil = (horizon: string): Change[] =>
    observances.flatMap((one) => changesOf(name, one, horizon)).sort((a, b) => a.at - b.at);
  let horizon = USUAL_HORIZON;
  let changes = changesUntil(horizon);
  const [first, last] = [changes[0], changes.at(-1)] as [Change, Change];
  const isCutOff = changes.length > 1 && rules.every(hasEnd);
  return {
    clock(wallTime) {
      if (wallTime >= horizon) changes = changesUntil((horizon = "99999"));
      const time = millisecondsOf(wallTime);
      return time - (changes.findLast(({ at }) => at <= time)?.to ?? first.from);
    },
    covers: (wallTime) =>
      millisecondsOf(wallTime) >= first.at && !(isCutOff && millisecondsOf(wallTime) > last.at),
  };
}

function changesOf(name: string, observance: Block, horizon: string): Change[] {
  const to = offsetOf(valueOf(observance, "TZOFFSETTO"));
  const from = offsetOf(valueOf(observance, "TZOFFSETFROM")) ?? to;
  const clocks = new Map([["", (wallTime: string) => millisecondsOf(wallTime) - (from ?? 0)]]);
  const [first] = timesOf(observance, "DTSTART", clocks);
  if (!first || from === undefined || to === undefined)
    throw new Error(
      `its time zone "${name}" has no DTSTART or no TZOFFSETTO in line ${observance.lineNumber}.`,
    );
  const instants = [first, ...timesOf(observance, "RDATE", clocks)].map(({ value }) => value);
  for (const { value } of linesOf(observance, "RRULE")) {
    for (const date of datesOf(ruleOf(value), first)) {
      if (date >= horizon) break;
      instants.push(first.resolve(date));
    }
  }
  return instants.map((instant) => ({ at: millisecondsOf(instant) + Math.max(from, to), from, to }));
}

function offsetOf(text = ""): number | undefined {
  const [, sign, hours, minutes, seconds = 0] = /^([+-]?)(\d\d):?(\d\d):?(\d\d)?$/.exec(text.trim()) ?? [];
  if (hours === undefined) return undefined;
  return (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}
