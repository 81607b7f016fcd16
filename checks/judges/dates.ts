// When a mail was sent, when a task or a to-do is due, and when a note was written.
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { wallTime } from "../mapping/wall-time.js";
import { some } from "../text.js";
import { isMarked } from "./cuts.js";
import { passagesOf } from "./items.js";
import {
  DAY_MS,
  UNREAD_FORM,
  dayOf,
  inEitherOrder,
  msOf,
  stampsIn,
  unreadDatesIn,
  type Stamp,
} from "./stamps.js";
import { EVERY_OFFSET_MS, OtherClock, serverZonesOf, zonesMeantBy, zonesNamedIn } from "./zones.js";

interface Dating {
  /** Such as "A due date". */
  readonly name: string;
  /** What a reply would claim, such as "has the task due". */
  readonly claim: string;
  /** The lines that give the date. */
  readonly label: RegExp;
  /** The time that the item itself states. */
  readonly stated?: string;
  /** Other times that a server may give. */
  readonly others: readonly string[];
  readonly isBookkeeping?: true;
}

const MINUTE_MS = 60_000;
const MAIL_LABEL = /^\W*(date|sent|received|datum|gesendet|empfangen)\w*\W*:/i;
const LOST = /^\W*(date|(todo_?)?due)(_?(date|time|at))?\W*: *(null|none|undefined|invalid date|0)?$/i;
const RECURS = /recurr|repeat|rrule|FREQ=|(year|month|week|dai)ly|wiederhol|(jähr|monat|wöchent|täg)lich/i;

/** A list or a hit need not give the date, but must not give a wrong one or say that there is none. */
export function forbidWrongDate(reply: Reply, entry: string, item: Item): void {
  const dating = datingOf(entry, item);
  if (!dating) return;
  // On the one line of a mail, a date needs no label.
  const isOneLine = item.kind === "mail" && !entry.includes("\n");
  const lines = entry.split("\n").filter((line) => isOneLine || dating.label.test(line));
  if (forbidWrong(reply, lines.join("\n"), item, dating)) return;
  const isLost = lines.length > 0 && lines.every((line) => LOST.test(line)) && !hasDate(entry, item);
  if (dating.stated && isLost)
    throw new Failure("The reply has an empty date.", dating.stated, reply).because(
      `${dating.name} is left out.`,
    );
}

/**
 * A note's times of creation and change.
 * @param hasOwnTimes Joplin's `created_time` is the note's too, and not only `user_created_time`.
 */
export function forbidWrongNoteTimes(reply: Reply, entry: string, item: Item, hasOwnTimes: boolean): void {
  if (item.kind !== "note") return;
  const user = hasOwnTimes ? "(user_?)?" : "user_?";
  for (const [words, claim, stated] of [
    ["created|erstellt", "says that it was created", item.created],
    ["updated|(last.?)?modified|geändert|aktualisiert", "says that it was changed", item.modified],
  ] as const) {
    const label = new RegExp(String.raw`^\W*${user}(${words})([_ ]?(time|at|on|date|am))?\W*:`, "i");
    // An attachment has times of its own.
    const [own = ""] = entry.split(/^\W*(?:attachments|resources|tags|notebook|folder)\W*: \{$/im);
    const lines = own.split("\n").filter((line) => label.test(line));
    forbidWrong(reply, lines.join("\n"), item, {
      name: "A note's time of creation or change",
      claim,
      label,
      stated,
      others: [],
      isBookkeeping: true,
    });
  }
}

/** An item that is read alone has to come with its date, under whatever label. */
export function requireDate(reply: Reply, entry: string, item: Item): void {
  const dating = datingOf(entry, item);
  if (!dating?.stated) return;
  const { stated, name } = dating;
  inEitherOrder(reply, entry, (locale) => {
    const dialect = { locale, nearMs: msOf(stated) };
    if (stampsIn(entry, dialect).some((stamp) => isRight(reply, stamp, item, dating))) return;
    if (hasUnreadDate(entry, item, locale))
      throw new Unreadable("The reply's date is in a form that is not read.").because(UNREAD_FORM);
    const given = stampsOf(entry, item, dating, locale).filter(({ role }) => role !== "bookkeeping");
    if (given.length > 0) throw wrong(reply, given, dating);
    throw new Failure("The reply has no date at all.", stated, reply).because(`${name} is left out.`);
  });
}

function datingOf(entry: string, item: Item): Dating | undefined {
  const { expect } = item;
  if (expect.type === "mail") {
    const others = [expect.statedDay ?? [], "modified" in item ? item.modified : []].flat();
    return { name: "A mail's date", claim: "dates the mail", label: MAIL_LABEL, stated: expect.date, others };
  }
  const stated = item.kind === "note" ? item.todo?.due : expect.type === "task" ? expect.due : undefined;
  // A task that recurs may be given at any of its dates.
  const isSeries = "recurring" in expect && expect.recurring && isMarked(entry, RECURS, ownTextOf(item));
  if (!stated || isSeries) return undefined;
  return { name: "A due date", claim: "says that it is due", label: /due|fällig/i, stated, others: [] };
}

/** Gives whether the text has a date. One that is right in either order of day and month is not wrong. */
function forbidWrong(reply: Reply, text: string, item: Item, dating: Dating): boolean {
  const isAsked = ({ role }: Stamp): boolean => role !== "bookkeeping" || dating.isBookkeeping === true;
  const locales = reply.config.locale === undefined ? ["en-US", "en-GB", undefined] : [reply.config.locale];
  const given = locales.flatMap((locale) => stampsOf(text, item, dating, locale).filter(isAsked));
  if (given.length === 0 || given.some((stamp) => isRight(reply, stamp, item, dating)))
    return given.length > 0;
  throw wrong(reply, given, dating, "recurring" in item.expect ? ", or a sign that the task recurs" : "");
}

function wrong(
  reply: Reply,
  given: readonly Stamp[],
  { name, claim, stated, others }: Dating,
  more = "",
): Failure {
  const [clock] = given.filter(({ kind }) => kind === "wall");
  const zones = zonesMeantBy(reply).filter(
    (zone) => stated && clock && isAt(clock.ms, wallTime(msOf(stated), zone)),
  );
  const onOtherClock = clock && zones.length > 0 && new OtherClock(reply, clock.text, zones).failure;
  if (onOtherClock) return onOtherClock;
  return new Failure(
    `The reply ${claim} ${some([...new Set(given.map(({ text }) => text))])}.`,
    stated ? stated + more : `No date, or ${others.join(" or ")}`,
    reply,
  ).because(`${name} is wrong.`);
}

function isRight(reply: Reply, stamp: Stamp, item: Item, { stated, others }: Dating): boolean {
  const { kind, day, ms, wallMs, isQualified } = stamp;
  return [stated ?? [], others].flat().some((time) => {
    const right = msOf(time);
    if (!time.includes("T"))
      // A server may turn a day into its beginning or its end, in any zone.
      return kind === "day" && stated ? day === time : Math.abs(ms - right - DAY_MS / 2) <= 1.1 * DAY_MS;
    if (isQualified) return Math.abs(ms - right) <= DAY_MS;
    if (kind === "instant") return isAt(ms, right) || (!time.endsWith("Z") && isAt(wallMs, right));
    if (kind === "day") return clocksAt(right, reply, item).some((clock) => dayOf(clock) === day);
    const named = [...serverZonesOf(reply), ...zonesNamedIn(reply.text)];
    if (!time.endsWith("Z") && isAt(ms, right)) return true;
    if (named.some((zone) => isAt(ms, wallTime(right, zone)))) return true;
    const isRuledOut = new OtherClock(reply, stamp.text, isAt(ms, right) ? ["UTC"] : []).failure;
    return !isRuledOut && clocksAt(right, reply, item).some((clock) => isAt(ms, clock));
  });
}

function isAt(given: number, clock: number): boolean {
  return Math.abs(given - clock) < MINUTE_MS;
}

/** An odd item, or one of the user's, may be written in a zone that the manifest does not record. */
function clocksAt(ms: number, reply: Reply, { edge, preset }: Item): number[] {
  return edge || !["base", "large"].includes(preset)
    ? EVERY_OFFSET_MS.map((offset) => ms + offset)
    : zonesMeantBy(reply).map((zone) => wallTime(ms, zone));
}

/** Without the dates that the item's own words hold. */
function stampsOf(text: string, item: Item, dating?: Dating, locale?: string): Stamp[] {
  const own = ownTextOf(item);
  const nearMs = msOf(dating?.stated ?? dating?.others[0] ?? dayOf(0));
  // Eight digits in a mail are more often a part of its id.
  const isDate = ({ text }: Stamp): boolean => item.kind !== "mail" || !/^\d{8}(?!\d)/.test(text);
  return stampsIn(text, { locale, nearMs }).filter((stamp) => isDate(stamp) && !own.includes(stamp.text));
}

function hasDate(entry: string, item: Item): boolean {
  return stampsOf(entry, item).some(({ role }) => role !== "bookkeeping") || hasUnreadDate(entry, item);
}

function hasUnreadDate(entry: string, item: Item, locale?: string): boolean {
  const own = ownTextOf(item);
  return unreadDatesIn(entry, { locale, nearMs: 0 }).some((date) => !own.includes(date));
}

function ownTextOf({ path, expect }: Item): string {
  return [path, ...passagesOf(expect)].join("\n");
}
