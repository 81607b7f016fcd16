export const DAY_MS = 86_400_000;

/** The abbreviations that mean one offset only, in hours. */
const ZONE_HOURS: Partial<Record<string, number>> = {
  CET: 1,
  MEZ: 1,
  CEST: 2,
  MESZ: 2,
  EST: -5,
  EDT: -4,
  PST: -8,
  PDT: -7,
};
const ZONE = String.raw`Z| ?(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?|[+-]\d\d:?\d\d| [+-]\d{4}| (?:${Object.keys(ZONE_HOURS).join("|")})\b`;
const STAMP = new RegExp(
  String.raw`(?<!\d|[^.]\.)(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?\d\d(?:\.\d+)?)?(${ZONE})?)?(?!\d)`,
  "g",
);
const ENGLISH_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MAIL_DATE = new RegExp(String.raw`\b(\d\d?) (${ENGLISH_MONTHS.join("|")}) (\d{4})\b`, "g");
/** An end, by the field's name or as the second half of a range. */
const END =
  /((\b|dt|_)end(s|_?(date|time|at|utc|local))*(;.*)?\W*(date(_?time)?\W*)?|(\bto|\bbis|[–→]| -)\s*)$/i;
/** Dates that say nothing about when an occurrence is. */
const BOOKKEEPING =
  /(recurrence|exdate|exception|exclu|until|rrule|created|modified|stamp|original|updated|trigger|series|master)[^\n,]*$/i;
/** What changes the meaning of the time before it: a half of the day, or a zone in another form. */
const QUALIFIER = /^ ?\(?(?:[ap]\.?m\b|[AP]\.?M\b|[A-Z]{1,4}T\b|[+-]\d)/;
const MONTH = "jan|ene|f[eé][bv]|m[aä]r|a[pvb]r|ma[iy]|ju[nli]|au[gû]|ago|ao[uû]|sep|o[ck]t|nov|d[eéi][cz]";
/** A date in any other form. It only has to tell a reply that has one from a reply that has none. */
const PRINTED = new RegExp(
  [
    String.raw`\b(?:19|20)\d\d\b|\b\d{10}(?:\d{3})?\b|\b\d\d?(?:/|\.\d\d?\.|-\d\d?-|月)\d*`,
    String.raw`\b\d\d?(?:\.|st|nd|rd|th)? ?(?:of |de )?(?:${MONTH})|\b(?:${MONTH})\p{L}*\.? \d\d?\b(?!:)`,
    String.raw`\b(?:today|tomorrow|yesterday|\d+ (?:day|week|month)s?)\b`,
  ].join("|"),
  "giu",
);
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
  /** Whether a time with no offset goes on with something such as "PM" or "IST", which is not read. */
  readonly isQualified: boolean;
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
    const wallMs = Date.parse(`${wall}Z`);
    const ms = wallMs - offsetOf(zone);
    const isBookkeeping =
      BOOKKEEPING.test(label) || /^(exdate|exception)[^\n]*$/im.test(line.split("\n").at(-1) ?? "");
    const role = isBookkeeping ? "bookkeeping" : END.test(label) ? "end" : "other";
    const kind = zone ? "instant" : hour ? "wall" : "day";
    const isQualified = kind === "wall" && QUALIFIER.test(text.slice(previous, previous + LABEL_LENGTH));
    return Number.isNaN(ms) ? [] : [{ text: whole, day, wallMs, ms, kind, isQualified, role }];
  });
}

/** Of each zone that the text gives as an offset or a known abbreviation. */
export function offsetsIn(text: string): number[] {
  return (text.match(new RegExp(ZONE, "g")) ?? []).map((zone) => offsetOf(zone));
}

function offsetOf(zone = ""): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d??):?(\d\d)?$/.exec(zone) ?? [];
  const stated = (Number(hours) + Number(minutes) / 60) * (sign === "-" ? -1 : 1);
  return Math.round((ZONE_HOURS[zone.trim()] ?? stated) * 3_600_000);
}

/** Rewrites each date that is in the form of a mail's header. */
export function withIsoDates(text: string): string {
  const twoDigits = (value: string | number): string => String(value).padStart(2, "0");
  return text.replace(
    MAIL_DATE,
    (_, day: string, month: string, year: string) =>
      `${year}-${twoDigits(ENGLISH_MONTHS.indexOf(month) + 1)}-${twoDigits(day)}`,
  );
}

/** The pieces of dates that are not in ISO 8601 form. */
export function printedDatesIn(text: string): string[] {
  return text.replace(STAMP, "…").match(PRINTED) ?? [];
}

/** For the manifest's times. A day, or a floating time, is read as UTC. */
export function msOf(time: string): number {
  return Date.parse(time.includes("T") && !time.endsWith("Z") ? `${time}Z` : time);
}

export function dayOf(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}
