// The dates and times in a reply, each with what its label says that it is.
import { Unreadable, Verdict } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { ANY_CLOCK, clocksAt, type Clock } from "./clocks.js";
import { DAY_MS, SLASHED, blanked, daysIn, type Dialect } from "./days.js";

export { DAY_MS, type Dialect };

const WEEKDAY = String.raw`(?:(?:mo|di|mi|do|fr|sa|so|tu|we|th|su)\p{L}*\.?,? +)?`;
const END_LABEL = new RegExp(
  String.raw`((\b|dt|_)end(s|et?|_?(date|time|at|utc|local|datum|zeit))*(;.*)?\W*(date(_?time)?\W*)?|^\W*(to|bis)\W*: *)${WEEKDAY}$`,
  "imu",
);
const RANGE = new RegExp(String.raw`^[^\n]*(\bto|\bbis|[–—→/-])\s*${WEEKDAY}$`, "iu");
/** Dates that say nothing about when an occurrence is. */
const BOOKKEEPING =
  /(recurrence|exdate|exception|exclu|until|rrule|created|modified|stamp|original|updated|trigger|series|master|erstellt|geändert|aktualisiert|ausnahme|(remind\w*|erinnerung|alarm|duration|dauer)\W*:)[^\n,|]*$/i;
/** What may stand between a day and its time. */
const JOINT = /^(?:T|,?[^\S\n]+(?:(?:at|um|von|from|ab|à|a las|alle|om|às|kl\.?|[@|·•–-]),? +)?|,| ?\()/;
const EPOCH =
  /(?<=(?:start|end|due|date|time|created|updated|modified|completed|_at)\w*["*]*[:=] ?)\d{10}(\d{3})?(?![\w-])/gi;
const MONTH = "jan|ene|f[eé][bv]|m[aä]r|a[pvb]r|ma[iy]|ju[nli]|au[gû]|ago|ao[uû]|sep|o[ck]t|nov|d[eéi][cz]";
/** A date in a form that is not read. It only has to tell a reply that has one from a reply that has none. */
const UNREAD = new RegExp(
  [
    String.raw`\b(?:19|20)\d\d\b|\b\d{10}(?:\d{3})?\b|\b\d\d?(?:/|\.\d\d?\.|-\d\d?-|月)\d*`,
    String.raw`\b\d\d?(?:\.|st|nd|rd|th)? ?(?:of |de )?(?:${MONTH})|\b(?:${MONTH})\p{L}*\.? \d\d?\b(?!:)`,
    String.raw`\b(?:today|tomorrow|yesterday|heute|(?:über)?morgen|gestern|\d+ (?:day|week|month)s?)\b`,
  ].join("|"),
  "giu",
);
const LABEL_LENGTH = 60;

export const UNREAD_FORM =
  "Dates come in a form that is not read: set `locale` for another language than English or German, or print them in ISO 8601.";

export interface Stamp {
  readonly text: string;
  readonly index: number;
  readonly end: number;
  /** The day as written. */
  readonly day: string;
  /** The time as written, read as UTC. */
  readonly wallMs: number;
  /** The same where it has no offset. */
  readonly ms: number;
  readonly kind: "day" | "wall" | "instant";
  /** Whether a time with no offset goes on with a zone such as "IST", which is not read. */
  readonly isQualified: boolean;
  readonly role: "end" | "bookkeeping" | "other";
}

export function stampsIn(text: string, dialect: Dialect = { nearMs: 0 }): Stamp[] {
  const stamps: Stamp[] = [];
  const days = daysIn(text, dialect);
  // So that the 08 of "- 08.12." is not taken for an hour.
  const dayless = blanked(text, days);
  for (const { index, end, day } of days) {
    const joint = JOINT.exec(text.slice(end, end + LABEL_LENGTH))?.[0];
    const isIso = joint === "T" || (joint === " " && /^\d{8}$/.test(text.slice(index, end)));
    const clocks = joint === undefined ? [] : clocksAt(dayless, end + joint.length, isIso);
    const role = roleAt(text, index, stamps.at(-1));
    const [written, ms] = [text.slice(index, end).trim(), msOf(day)];
    if (clocks.length > 0) stamps.push(...timesOn(day, clocks, text, index, role));
    else
      stamps.push({ text: written, index, end, day, wallMs: ms, ms, kind: "day", isQualified: false, role });
  }
  for (const { 0: digits, 1: thousandths, index } of text.matchAll(EPOCH)) {
    const ms = Math.floor((Number(digits) * (thousandths ? 1 : 1000)) / 60_000) * 60_000;
    // As a day, it is midnight in a zone that it does not name.
    const [day, end, role] = [dayOf(ms + DAY_MS / 2), index + digits.length, roleAt(text, index)];
    stamps.push({ text: digits, index, end, day, wallMs: ms, ms, kind: "instant", isQualified: false, role });
  }
  return stamps.sort((a, b) => a.index - b.index);
}

/** Where the day stands apart from the time, in a heading or a field of its own, this joins the two. */
export function withLooseClocks(text: string, stamps: readonly Stamp[]): Stamp[] {
  if (stamps.some(({ kind }) => kind !== "day")) return [...stamps];
  const rest = blanked(text, stampsIn(text));
  const joined: Stamp[] = [];
  const used = new Set<Stamp>();
  for (const { index } of rest.matchAll(ANY_CLOCK)) {
    const previous = joined.at(-1);
    const role = roleAt(text, index, previous);
    if (role === "bookkeeping" || index < (previous?.end ?? 0)) continue;
    const days = stamps.filter((stamp) => stamp.role === "other");
    // A day on a later line with no label is the heading of the next entry.
    const belongs = (stamp: Stamp): boolean => /^[^\n]*$|: *$/.test(text.slice(index, stamp.index));
    const last = role === "end" ? stamps.find((stamp) => stamp.role === "end") : undefined;
    const day = last ?? days.findLast((stamp) => stamp.index < index) ?? days.find(belongs);
    if (!day) continue;
    used.add(day);
    const after = role === "end" && !last ? previous : undefined;
    const times = timesOn(day.day, clocksAt(rest, index), text, index, role, after);
    joined.push(...times.map((time) => ({ ...time, text: `${day.text} ${time.text}` })));
  }
  return [...joined, ...stamps.filter((stamp) => !used.has(stamp))];
}

/** @param start An end that is earlier on the clock is on the next day. */
function timesOn(
  day: string,
  [clock, ...more]: readonly Clock[],
  text: string,
  index: number,
  role: Stamp["role"],
  start?: Stamp,
): Stamp[] {
  if (!clock) return [];
  const { end, offsetMs, isQualified } = clock;
  const wallMs = msOf(day) + clock.ms + (start && msOf(day) + clock.ms < start.wallMs ? DAY_MS : 0);
  const kind = offsetMs === undefined ? "wall" : "instant";
  const written = text.slice(index, end).replace(/^[\s–—→-]+/, "");
  const ms = wallMs - (offsetMs ?? 0);
  const stamp: Stamp = { text: written, index, end, day: dayOf(wallMs), wallMs, ms, kind, isQualified, role };
  return [stamp, ...timesOn(day, more, text, end, role === "bookkeeping" ? role : "end", stamp)];
}

function roleAt(text: string, index: number, previous?: Stamp): Stamp["role"] {
  const from = Math.max(previous?.end ?? 0, index - LABEL_LENGTH);
  const label = text.slice(from, index);
  const line = text.slice(Math.max(0, index - 4 * LABEL_LENGTH), index).replace(/^.*\n/s, "");
  if (BOOKKEEPING.test(label) || /^(exdate|exception)/i.test(line)) return "bookkeeping";
  const endsRange = previous?.role === "other" && from === previous.end && RANGE.test(label);
  const named = END_LABEL.exec(label);
  return endsRange || (named && named.index + named[0].length === label.length) ? "end" : "other";
}

/** With no `locale`, 12/8/2026 is two days. A verdict stands only if it holds for both. */
export function inEitherOrder<T>(reply: Reply, text: string, judge: (locale?: string) => T): T {
  const { locale } = reply.config;
  const isOpen = ([, first, , second]: RegExpExecArray): boolean =>
    Number(first) !== Number(second) && Math.max(Number(first), Number(second)) <= 12;
  if (locale !== undefined || ![...text.matchAll(SLASHED)].some(isOpen)) return judge(locale);
  const attempt = (order: string): T | Verdict => {
    try {
      return judge(order);
    } catch (error) {
      if (error instanceof Verdict) return error;
      throw error;
    }
  };
  const [american, british] = [attempt("en-US"), attempt("en-GB")];
  if (!(american instanceof Verdict || british instanceof Verdict)) return american;
  if (american instanceof Verdict && british?.constructor === american.constructor) throw american;
  throw new Unreadable("The reply's date may have the day or the month first. Set `locale`.").because(
    "Dates may have the day or the month first: set `locale`.",
  );
}

/** The pieces of dates in a form that is not read. */
export function unreadDatesIn(text: string, dialect?: Dialect): string[] {
  return blanked(text, stampsIn(text, dialect)).match(UNREAD) ?? [];
}

/** For the manifest's times. A day, or a floating time, is read as UTC. */
export function msOf(time: string): number {
  return Date.parse(time.includes("T") && !time.endsWith("Z") ? `${time}Z` : time);
}

export function dayOf(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}
