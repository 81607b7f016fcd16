// What one reply cannot show about an event's times, a look at ordinary events does.
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Failure, NoAnswer, Verdict } from "../verdict.js";
import type { Connector } from "../client/connector.js";
import type { Reply } from "../client/reply.js";
import type { Trial } from "../client/trial.js";
import { LOST_END, requireSpan, type Span } from "../judges/times.js";
import { OtherClock } from "../judges/zones.js";
import { listingOf } from "./asking.js";
import { mayBeHidden } from "./chosen.js";
import { inputsFor } from "./sample.js";

type Event = ExpectOf<"event">;

/** How an operation shows an ordinary event. */
interface Habit {
  readonly hasEnd?: boolean;
  readonly clock?: OtherClock;
}

interface Shown {
  readonly reply: Reply;
  readonly entries: readonly string[];
  readonly event: Event;
  /** The end is required even of a server that gives none for other events. */
  readonly needsEnd?: boolean;
}

const MOST_ZONES = 3;
const known = new WeakMap<Connector, Map<Operation, Habit[]>>();

/** Gives the entry that has the occurrence. */
export async function requireTimes(
  trial: Trial,
  operation: Operation,
  { reply, entries, event, needsEnd }: Shown,
  span: Span,
): Promise<string> {
  try {
    const { entry, hasEnd } = requireSpan(reply, entries, event, span);
    if (hasEnd || event.allDay) return entry;
    if (!needsEnd && !(await habitsOf(trial, operation)).some((habit) => habit.hasEnd)) return entry;
    throw new Failure("The end is wrong: the reply has none.", span.end, reply).because(LOST_END);
  } catch (error) {
    if (!(error instanceof OtherClock)) throw error;
    const other = (await habitsOf(trial, operation))
      .map(({ clock }) => clock)
      .find((clock) => clock?.zones.every((zone) => !error.zones.includes(zone)));
    if (!other) throw error.failure ?? error;
    throw new Failure(
      `The reply has "${error.time}", which is the time in ${error.zones.join(" or ")}, while another event's "${other.time}" is that in ${other.zones.join(" or ")}.`,
      "Each time with its offset or zone, or all in one zone",
      reply,
    ).because("Times come with no zone, and mix the clocks of several zones.");
  }
}

/** Asks once a run for one plain event of each zone. */
async function habitsOf(trial: Trial, operation: Operation): Promise<Habit[]> {
  const { connector } = trial;
  const all = known.get(connector) ?? new Map<Operation, Habit[]>();
  const cached = all.get(operation);
  if (cached) return cached;
  const plain = new Map<string, [Item, Event]>();
  for (const item of connector.setting.manifest.ofKind("event")) {
    const { expect } = item;
    if (expect.type !== "event" || !item.marker || item.quirk || mayBeHidden(item)) continue;
    const { timeZone, occurrences, seriesStart } = expect;
    const isPlain = occurrences.length === 1 && !seriesStart && occurrences[0]?.start !== occurrences[0]?.end;
    if (timeZone && isPlain && !plain.has(timeZone)) plain.set(timeZone, [item, expect]);
  }
  const habits: Habit[] = [];
  for (const [item, event] of [...plain.values()].slice(0, MOST_ZONES))
    habits.push(await habitIn(trial, operation, item, event));
  known.set(connector, all.set(operation, habits));
  return habits;
}

async function habitIn(trial: Trial, operation: Operation, item: Item, event: Event): Promise<Habit> {
  try {
    const reply = await trial.answer(operation, await inputsFor(trial, operation, item));
    const entries = listingOf(trial.connector, operation, reply).recordsOf(item);
    const [span] = event.occurrences;
    return span && entries.length > 0 ? requireSpan(reply, entries, event, span) : {};
  } catch (error) {
    if (error instanceof OtherClock) return { clock: error };
    // That event has checks of its own.
    if (error instanceof Verdict && !(error instanceof NoAnswer)) return {};
    throw error;
  }
}
