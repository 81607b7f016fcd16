// When a mail was sent, and when a task or a to-do is due.
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { some } from "../text.js";
import { isMarked } from "./cuts.js";
import { passagesOf } from "./items.js";
import { DAY_MS, dayOf, msOf, printedDatesIn, stampsIn, withIsoDates, type Stamp } from "./stamps.js";
import { EVERY_OFFSET_MS, wallTime, zonesMeantBy } from "./zones.js";

interface Dating {
  /** What a reply would claim, such as "has the task due". */
  readonly claim: string;
  /** The lines that give the date. */
  readonly label: RegExp;
  /** The time that the item itself states. */
  readonly stated?: string;
  /** Other times that a server may give. */
  readonly others: readonly string[];
}

const MINUTE_MS = 60_000;
const MAIL_LABEL = /^\W*(date|sent|received)\w*\W*:/i;
const LOST = /^\W*(date|due)(_?(date|time|at))?\W*: *(null|none|undefined|invalid date)?$/i;
const RECURS = /recurr|repeat|rrule|FREQ=|(year|month|week|dai)ly/i;

/** A list or a hit need not give the date, but must not give a wrong one or say that there is none. */
export function forbidWrongDate(reply: Reply, entry: string, item: Item): void {
  const dating = datingOf(entry, item);
  if (!dating) return;
  // On the one line of a mail, a date needs no label.
  const isOneLine = item.kind === "mail" && !entry.includes("\n");
  const lines = entry.split("\n").filter((line) => isOneLine || dating.label.test(line));
  const given = stampsOf(lines.join("\n"), item);
  if (given.length > 0) return requireRight(reply, given, item, dating);
  const isLost = lines.length > 0 && lines.every((line) => LOST.test(line)) && !hasDate(entry, item);
  if (dating.stated && isLost) throw new Failure("The reply has an empty date.", dating.stated, reply);
}

/** An item that is read alone has to come with its date, under whatever label. */
export function requireDate(reply: Reply, entry: string, item: Item): void {
  const dating = datingOf(entry, item);
  if (!dating?.stated) return;
  const given = stampsIn(withIsoDates(entry));
  if (given.some((stamp) => isRight(reply, stamp, item, dating))) return;
  if (hasPrintedDate(entry, item)) throw new Unreadable("The reply's date is not in ISO 8601 form.");
  const wrong = stampsOf(entry, item);
  if (wrong.length === 0) throw new Failure("The reply has no date at all.", dating.stated, reply);
  requireRight(reply, wrong, item, dating);
}

function datingOf(entry: string, item: Item): Dating | undefined {
  const { expect } = item;
  if (expect.type === "mail") {
    const others = [expect.statedDay ?? [], "modified" in item ? item.modified : []].flat();
    return { claim: "dates the mail", label: MAIL_LABEL, stated: expect.date, others };
  }
  const stated = item.kind === "note" ? item.todo?.due : expect.type === "task" ? expect.due : undefined;
  // A task that recurs may be given at any of its dates.
  const isSeries = "recurring" in expect && expect.recurring && isMarked(entry, RECURS, ownTextOf(item));
  return stated && !isSeries
    ? { claim: "says that it is due", label: /due/i, stated, others: [] }
    : undefined;
}

function requireRight(reply: Reply, given: readonly Stamp[], item: Item, dating: Dating): void {
  if (given.some((stamp) => isRight(reply, stamp, item, dating))) return;
  const { claim, stated, others } = dating;
  const series = "recurring" in item.expect ? ", or a sign that the task recurs" : "";
  throw new Failure(
    `The reply ${claim} ${some(given.map(({ text }) => text))}.`,
    stated ? stated + series : `No date, or ${others.join(" or ")}`,
    reply,
  );
}

function isRight(reply: Reply, stamp: Stamp, item: Item, { stated, others }: Dating): boolean {
  const { kind, day, ms, wallMs, isQualified } = stamp;
  return [stated ?? [], others].flat().some((time) => {
    const right = msOf(time);
    if (!time.includes("T"))
      // A server may turn a day into its beginning or its end, in any zone.
      return kind === "day" && stated ? day === time : Math.abs(ms - right - DAY_MS / 2) <= 1.1 * DAY_MS;
    if (isQualified) return Math.abs(ms - right) <= DAY_MS;
    const isAt = (given: number, clock: number): boolean => Math.abs(given - clock) < MINUTE_MS;
    if (kind === "instant") return isAt(ms, right) || (!time.endsWith("Z") && isAt(wallMs, right));
    return clocksAt(right, reply, item).some((clock) =>
      kind === "day" ? dayOf(clock) === day : isAt(ms, clock),
    );
  });
}

/** An odd item, or one of the user's, may be written in a zone that the manifest does not record. */
function clocksAt(ms: number, reply: Reply, { edge, preset }: Item): number[] {
  return edge || !["base", "large"].includes(preset)
    ? EVERY_OFFSET_MS.map((offset) => ms + offset)
    : zonesMeantBy(reply).map((zone) => wallTime(ms, zone));
}

/** Without the dates that the item's own words hold, and those of the server's bookkeeping. */
function stampsOf(text: string, item: Item): Stamp[] {
  const own = withIsoDates(ownTextOf(item));
  // Eight digits in a mail are more often a part of its id.
  const isDate = ({ text }: Stamp): boolean => item.kind !== "mail" || text.includes("-");
  return stampsIn(withIsoDates(text)).filter(
    (stamp) => stamp.role !== "bookkeeping" && isDate(stamp) && !own.includes(stamp.text),
  );
}

function hasDate(entry: string, item: Item): boolean {
  return stampsOf(entry, item).length > 0 || hasPrintedDate(entry, item);
}

function hasPrintedDate(entry: string, item: Item): boolean {
  const own = ownTextOf(item);
  return printedDatesIn(withIsoDates(entry)).some((date) => !own.includes(date));
}

function ownTextOf({ path, expect }: Item): string {
  return [path, ...passagesOf(expect)].join("\n");
}
