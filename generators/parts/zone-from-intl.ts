import { DAY_MS, offsetAt } from "../../seeds/dates.js";
import type { Observance, Yearly } from "./zone-history.js";

/** No two clock changes in the tz database are closer than this. */
const STEP_MS = 3 * DAY_MS;
const [FIRST_YEAR, LAST_YEAR] = [1840, 2100];
/** Dates and weekdays fall in every way within this many years, so a rule that fits them is the rule. */
const CYCLE_YEARS = 28;
const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];

interface Change {
  /** On the clock before the change, held as if that were UTC. */
  readonly wall: Date;
  readonly from: number;
  readonly to: number;
}

/** Every clock change that Node's tz database knows of the zone. */
export function historyFromIntl(zone: string): Observance[] {
  const changes = changesOf(zone);
  const fixed = offsetAt(0, zone);
  if (changes.length === 0) changes.push({ wall: new Date(0), from: fixed, to: fixed });
  const groups = new Map<string, Change[]>();
  for (const [index, change] of changes.entries()) {
    const next = changes[index + 1];
    // The scan may end in summer, so the last change goes by the one before it.
    const daylight =
      change.to > change.from && (next ? next.to < change.to : change.wall.getUTCFullYear() === LAST_YEAR);
    const key = JSON.stringify([daylight, formatOffset(change.from), formatOffset(change.to)]);
    groups.set(key, [...(groups.get(key) ?? []), change]);
  }
  return [...groups].map(([key, group]) => {
    const [daylight, from, to] = JSON.parse(key) as [boolean, string, string];
    const walls = group.map(({ wall }) => wall);
    const { yearly, years = 0 } = ruleInForce(walls) ?? {};
    return { daylight, from, to, dates: walls.slice(0, walls.length - years).map(formatWall), yearly };
  });
}

function changesOf(zone: string): Change[] {
  const changes: Change[] = [];
  let time = Date.UTC(FIRST_YEAR, 0);
  for (let from = offsetAt(time, zone); time < Date.UTC(LAST_YEAR + 1, 0); time += STEP_MS) {
    const to = offsetAt(time + STEP_MS, zone);
    if (to === from) continue;
    let [before, after] = [time / 1000, (time + STEP_MS) / 1000];
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle * 1000, zone) === from) before = middle;
      else after = middle;
    }
    changes.push({ wall: new Date(after * 1000 + from), from, to });
    from = to;
  }
  return changes.filter(({ wall }) => wall.getUTCFullYear() <= LAST_YEAR);
}

/** The rule that the most years up to the last one follow. With none, the dates are spelled out. */
function ruleInForce(walls: readonly Date[]): { yearly: Yearly; years: number } | undefined {
  const last = walls.at(-1);
  if (last?.getUTCFullYear() !== LAST_YEAR) return undefined;
  const [bymonth, weekday, day] = [
    last.getUTCMonth() + 1,
    WEEKDAYS[last.getUTCDay()] ?? "",
    last.getUTCDate(),
  ];
  const isLastWeek = (wall: Date): boolean => new Date(wall.getTime() + 7 * DAY_MS).getUTCDate() < 8;
  const weekFrom = (first: number): [Yearly["rule"], (wall: Date) => boolean] => [
    first % 7 === 1
      ? { bymonth, byday: `${(first + 6) / 7}${weekday}` }
      : { bymonth, byday: weekday, bymonthday: [0, 1, 2, 3, 4, 5, 6].map((step) => first + step) },
    (wall) => wall.getUTCDate() >= first && wall.getUTCDate() < first + 7,
  ];
  const candidates = [
    [{ bymonth, byday: `-1${weekday}` }, isLastWeek] as const,
    ...[0, 1, 2, 3, 4, 5, 6]
      .filter((back) => day - back >= 1 && day - back <= 24)
      .map((back) => weekFrom(day - back)),
  ];
  for (const [rule, fits] of candidates) {
    const breaks = (wall: Date, index: number): boolean =>
      !fits(wall) ||
      wall.getUTCFullYear() !== LAST_YEAR - (walls.length - 1 - index) ||
      wall.getUTCMonth() !== last.getUTCMonth() ||
      (last.getTime() - wall.getTime()) % (7 * DAY_MS) !== 0;
    const since = walls.findLastIndex(breaks) + 1;
    const [start, years] = [walls[since], walls.length - since];
    if (start && years >= CYCLE_YEARS) return { yearly: { start: formatWall(start), rule }, years };
  }
  return undefined;
}

function formatWall(wall: Date): string {
  return wall.toISOString().slice(0, 19);
}

function formatOffset(milliseconds: number): string {
  const clock = new Date(Math.abs(milliseconds)).toISOString().slice(11, 19);
  return (milliseconds < 0 ? "-" : "+") + clock.replace(/(?<=^.{5}):00$/, "");
}
