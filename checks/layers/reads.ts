import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import { judgeFile } from "../judges/content.js";
import type { Reply } from "../client/reply.js";
import { leftOutOf } from "../judges/fields.js";
import { judgeRead, wholeOf } from "../judges/reading.js";
import { firstSpanOf } from "../judges/times.js";
import { operationOf, subjectOf, type Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { addressOf, listingOf } from "./asking.js";
import { requireTimes } from "./event-times.js";

const remarked = new WeakMap<Connector, Set<string>>();

export function readChecks(connector: Connector, subject: Subject, items: readonly Item[]): Check[] {
  const operation = operationOf(subject, "read");
  if (!connector.maps(operation)) return [];
  return items.map((item) => ({ id: `${operation}/${item.id}`, run: (trial) => read(trial, item) }));
}

async function read(trial: Trial, item: Item): Promise<string> {
  const { connector } = trial;
  const subject = subjectOf(item);
  const operation = operationOf(subject, "read");
  const reply = await trial.call(operation, await addressOf(trial, operation, item), item.mediaType);
  if (subject === "files") return judgeFile(reply, item, connector);
  const detail = judgeRead(reply, item, connector);
  const { expect } = item;
  if (reply.refusal) return detail;
  if (expect.type === "event") await readTimes(trial, reply, item, expect);
  return expect.type === "contact" ? detail + remarkOn(connector, leftOutOf(reply, expect)) : detail;
}

async function readTimes(trial: Trial, reply: Reply, item: Item, event: ExpectOf<"event">): Promise<void> {
  const first = firstSpanOf(event);
  if (!first) return;
  const records = listingOf(trial.connector, "events.read", reply).recordsOf(item);
  const entries = records.length > 0 ? records : [wholeOf(reply, item)];
  const isNext = event.seriesStart !== undefined && !reply.holds(event.seriesStart.slice(0, 4));
  // That quirk is there to show whether DURATION is read.
  const shown = { reply, entries, event, needsEnd: item.quirk === "no-dtend" };
  await requireTimes(trial, "events.read", shown, isNext ? (event.occurrences[0] ?? first) : first);
}

/** To leave a field out is no fault, but a user cannot ask for it. The run warns once of each. */
function remarkOn(connector: Connector, fields: readonly string[]): string {
  const known = remarked.get(connector) ?? new Set<string>();
  const fresh = fields.filter((field) => !known.has(field));
  remarked.set(connector, new Set([...known, ...fresh]));
  if (fresh.length > 0)
    connector.setting.reporter.warn(
      `contacts.read of "${connector.name}" leaves out a contact's ${fresh.join(", ")}.`,
    );
  return fields.length > 0 ? ` It leaves out the ${fields.join(", ")}.` : "";
}
