import type { ExpectOf } from "../../core/expect-schema.js";
import { Failure, Unchecked } from "../check.js";
import type { Reply } from "../client/reply.js";
import { leavesOf, some } from "../text.js";

export type Span = ExpectOf<"event">["occurrences"][number];

export const DAY_MS = 86_400_000;
/** No time zone is further from UTC. */
const OFFSET_MS = 14 * 3_600_000;
const STAMP =
  /(?<!\d)(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?\d\d(?:\.\d+)?)?(Z| ?UTC|[+-]\d\d:?\d\d)?)?(?!\d)/g;

interface Stamp {
  readonly text: string;
  /** A time with no offset is read as UTC. */
  readonly ms: number;
  readonly kind: "day" | "wall" | "instant";
}

/** Holds the times that the reply gives for an event against one occurrence. */
export function requireSpan(
  reply: Reply,
  signs: readonly string[],
  event: ExpectOf<"event">,
  span: Span,
): void {
  const records = recordsWith(reply.json, signs);
  const text = records.length > 0 ? leavesOf(records).join("\n") : reply.text;
  const echoes = leavesOf(reply.call.args);
  const stamps = stampsIn(text).filter((stamp) => !echoes.includes(stamp.text));
  const [start, end] = [Date.parse(span.start), Date.parse(span.end)];
  const is =
    (ms: number) =>
    (stamp: Stamp): boolean =>
      stamp.kind !== "day" && stamp.ms === (stamp.kind === "instant" ? ms : wallTime(ms, event.timeZone));
  const near = (ms: number): Stamp[] => stamps.filter((stamp) => Math.abs(stamp.ms - ms) <= OFFSET_MS);
  const wrong = (part: string): Failure =>
    new Failure(
      `The ${part} is wrong: the reply has ${some([...new Set(stamps.map((stamp) => stamp.text))])}.`,
      `${span.start} to ${span.end}`,
      reply,
    );

  if (stamps.length === 0) throw new Unchecked("The reply has no date in ISO 8601 form.");
  if (event.allDay) {
    if (near(start).length === 0) throw wrong("day");
  } else if (!stamps.some(is(start))) {
    const isUnclear = (stamp: Stamp): boolean =>
      stamp.kind !== "instant" && Math.abs(stamp.ms - start) <= DAY_MS;
    if (stamps.some(isUnclear)) throw new Unchecked("The reply's time has no offset, and so is no instant.");
    throw wrong("start");
  } else if (!stamps.some(is(end)) && near(end).some((stamp) => stamp.kind !== "day" && !is(start)(stamp))) {
    throw wrong("end");
  }
}

/** The JSON objects that describe the item, so that a neighbour's times do not count. */
function recordsWith(value: unknown, signs: readonly string[]): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  const fields: unknown[] = Object.values(value);
  const isIt = fields.some(
    (field) => typeof field === "string" && signs.some((sign) => field.includes(sign)),
  );
  return isIt && !Array.isArray(value) ? [value] : fields.flatMap((field) => recordsWith(field, signs));
}

function stampsIn(text: string): Stamp[] {
  return [...text.matchAll(STAMP)].flatMap(([whole, year, month, day, hour, minute, zone]): Stamp[] => {
    const offset = zone && /\d/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(-2)}` : "Z";
    const ms = Date.parse(`${[year, month, day].join("-")}T${hour ?? "00"}:${minute ?? "00"}${offset}`);
    return Number.isNaN(ms) ? [] : [{ text: whole, ms, kind: zone ? "instant" : hour ? "wall" : "day" }];
  });
}

function wallTime(ms: number, timeZone = "UTC"): number {
  return Date.parse(`${new Date(ms).toLocaleString("sv-SE", { timeZone }).replace(" ", "T")}Z`);
}
