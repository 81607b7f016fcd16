export const DAY_MS = 86_400_000;

const STAMP =
  /(?<![\d.])(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?\d\d(?:\.\d+)?)?(Z| ?UTC|[+-]\d\d:?\d\d)?)?(?!\d)/g;
/** An end, by the field's name or as the second half of a range. */
const END =
  /((\b|dt|_)end(s|_?(date|time|at|utc|local))*(;.*)?\W*(date(_?time)?\W*)?|(\bto|\bbis|[–→]| -)\s*)$/i;
/** Dates that say nothing about when an occurrence is. */
const BOOKKEEPING =
  /(recurrence|exdate|exception|exclu|until|rrule|created|modified|stamp|original|updated|trigger|series|master)[^\n,]*$/i;
const LABEL_LENGTH = 60;

/** A date in ISO 8601 form, in a reply. */
export interface Stamp {
  readonly text: string;
  /** The day as written. */
  readonly day: string;
  /** The time as written, read as UTC. */
  readonly wallMs: number;
  /** The same where it has no offset. */
  readonly ms: number;
  readonly kind: "day" | "wall" | "instant";
  readonly role: "end" | "bookkeeping" | "other";
}

export function stampsIn(text: string): Stamp[] {
  let previous = 0;
  return [...text.matchAll(STAMP)].flatMap((match): Stamp[] => {
    const [whole, year, month, date, hour, minute = "00", zone] = match;
    const label = text.slice(Math.max(previous, match.index - LABEL_LENGTH), match.index);
    const line = text.slice(Math.max(0, match.index - 4 * LABEL_LENGTH), match.index);
    previous = match.index + whole.length;
    const day = [year, month, date].join("-");
    const wall = `${day}T${hour ?? "00"}:${minute}`;
    const offset = zone && /\d/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(-2)}` : "Z";
    const [wallMs, ms] = [Date.parse(`${wall}Z`), Date.parse(wall + offset)];
    const isBookkeeping =
      BOOKKEEPING.test(label) || /^(exdate|exception)[^\n]*$/im.test(line.split("\n").at(-1) ?? "");
    const role = isBookkeeping ? "bookkeeping" : END.test(label) ? "end" : "other";
    const kind = zone ? "instant" : hour ? "wall" : "day";
    return Number.isNaN(ms) ? [] : [{ text: whole, day, wallMs, ms, kind, role }];
  });
}

/** For the manifest's times. A day, or a floating time, is read as UTC. */
export function msOf(time: string): number {
  return Date.parse(time.includes("T") && !time.endsWith("Z") ? `${time}Z` : time);
}

export function dayOf(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}
