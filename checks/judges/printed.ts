// A time in a form that is not read is never taken as right, but it can be wrong in every reading.
import { offsetsIn } from "./clocks.js";
import { stampsIn, unreadDatesIn } from "./stamps.js";
import { EVERY_OFFSET_MS } from "./zones.js";

const CLOCK =
  /(?<![\d:])(\d\d?)(?:[:.h](\d\d)(?::\d\d)?(?![.]?\d)|(?=\s?(?:[ap]\.?m|Uhr|h)\b))(?:\s?([ap])\.?m\b)?/gi;
const HALF_OF_DAY = /\d\s?[ap]\.?m\b/i;
/** A zone whose offset is not known. */
const OTHER_ZONE = /[\dM] \(?(?!GMT)[A-Z]{1,4}T\b|(?<!GMT[+-].*)\p{L} Time\b(?!\W*:)/u;
const EPOCH = /^\d{10}(\d{3})?$/;
const RELATIVE = /\b(today|tomorrow|yesterday|days?|weeks?|months?)\b/i;
const NAMES_A_DAY = /\d[./-]\d|\d\D*\p{L}{3}|\p{L}{3}\D*\d/u;

export interface Start {
  /** Undefined for whole days, which have no time on the clock. */
  readonly instant?: number;
  /** What the clock of each zone that could be meant shows, read as UTC. */
  readonly walls: readonly number[];
}

/**
 * The pieces of the entry that rule the start out, if any do.
 * @param around The whole reply, where the day may stand in a heading.
 * @param own The item's own words, whose dates and times say nothing.
 */
export function misprintsIn(entry: string, around: string, own: string, { instant, walls }: Start): string[] {
  const offsets = OTHER_ZONE.test(entry) ? EVERY_OFFSET_MS : offsetsIn(entry);
  const times = [...walls, ...(instant === undefined ? [] : offsets.map((one) => instant + one))].map(
    (ms) => new Date(ms),
  );
  const isNew = (piece: string): boolean => !own.includes(piece);
  const clocks = [...entry.replace(/(?<=\d)T(?=\d\d:)/g, " ").matchAll(CLOCK)];
  const given = clocks.map(([text]) => text).filter((text) => text.includes(":") && isNew(text));
  const isAt = ([, hour, minute = "0", half]: RegExpExecArray, time: Date): boolean => {
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    // In "9:30-10:15 PM" the half of the day holds for both.
    const cycle = !half && HALF_OF_DAY.test(entry) ? 12 : 24;
    return (hours - time.getUTCHours()) % cycle === 0 && Number(minute) === time.getUTCMinutes();
  };
  if (instant !== undefined && given.length > 0)
    if (!clocks.some((clock) => times.some((time) => isAt(clock, time)))) return given;

  const dates = unreadDatesIn(entry).filter(isNew);
  if (instant !== undefined && given.length === 0 && dates.every((one) => EPOCH.test(one)))
    return dates.some((one) => Number(one.slice(0, 10)) === instant / 1000) || stampsIn(entry).length > 0
      ? []
      : dates;
  const days = dates.filter((one) => NAMES_A_DAY.test(one));
  const numbers = (around.replace(/\d+(:\d\d)+/g, "").match(/\d+/g) ?? []).map(Number);
  const hasDay = RELATIVE.test(entry) || times.some((time) => numbers.includes(time.getUTCDate()));
  return hasDay ? [] : days;
}
