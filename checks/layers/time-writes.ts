// Writes of times as people make them: with an offset, as whole days, and as a move of what is there.
import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import type { Trial } from "../client/trial.js";
import { requireRefusal } from "../judges/items.js";
import { DAY_MS, dayOf, msOf } from "../judges/stamps.js";
import { requireStored } from "../judges/stored.js";
import { requireReach } from "../mapping/collections.js";
import { operationOf, subjectOf, type Subject } from "../mapping/subjects.js";
import { OCCURRENCE, PARAMETERS, type Fields } from "../stores/adapter.js";
import { draftOf } from "../stores/drafts.js";
import {
  WRITTEN_ANYWAY,
  findOne,
  plant,
  requireNothingWritten,
  requireWritten,
  sendChanges,
  sentFields,
} from "./writes.js";
import { instantOf } from "../mapping/wall-time.js";

const HOUR_MS = 3_600_000;
/** Neither UTC's, nor the account's, nor that of a command's usual zone. */
const OFFSET = "-05:00";
const ALL_DAY_ARGUMENT = /"(is_?)?(all|whole|full)[_-]?day"/i;

function takesTime(connector: Connector, operation: Operation): boolean {
  return connector.uses(operation, "start") || connector.uses(operation, "due");
}

export function timeFormChecks(connector: Connector, subject: Subject): Check[] {
  if (subject !== "events" && subject !== "tasks") return [];
  const [create, update] = [operationOf(subject, "create"), operationOf(subject, "update")];
  const { start = "", end = "", due = "" } = draftOf(subject, connector.setting.manifest, "");
  const times = subject === "events" ? { start, end } : { due };
  const offset = mapped(times, (time) => time.replace("Z", OFFSET));
  const days = mapped(times, (time, name) => dayOf(msOf(time) + (name === "end" ? 2 * DAY_MS : 0)));
  const checks: [Operation, string, Check["run"]][] = [
    [create, "offset", (trial) => createAt(trial, subject, offset)],
    [create, "all-day", (trial) => createAt(trial, subject, days)],
    [update, "offset", (trial) => updateTo(trial, subject, offset)],
  ];
  return checks.flatMap(([operation, name, run]) =>
    takesTime(connector, operation) ? { id: `${operation}/${name}`, run } : [],
  );
}

export function moveChecks(connector: Connector, item: Item): Check[] {
  const update = operationOf(subjectOf(item), "update");
  return takesTime(connector, update)
    ? [{ id: `${update}/${item.id}/move`, run: (trial) => move(trial, item) }]
    : [];
}

/** A tool may take only some forms of time, as long as it says so. */
async function createAt(trial: Trial, subject: Subject, times: Fields): Promise<string> {
  const { connector } = trial;
  const [create, marker] = [operationOf(subject, "create"), trial.newMarker(subject)];
  const reply = await trial.call(create, {
    ...draftOf(subject, connector.setting.manifest, marker),
    ...times,
  });
  if (reply.refusal) {
    await requireNothingWritten(trial, subject, marker, WRITTEN_ANYWAY);
    return requireRefusal(reply, "the time");
  }
  requireTimesStored(connector, create, (await findOne(trial, subject, marker)).fields, times);
  return "In the backend as sent.";
}

async function updateTo(trial: Trial, subject: Subject, times: Fields): Promise<string> {
  const update = operationOf(subject, "update");
  const [marker, before] = await plant(trial, subject);
  const reply = await sendChanges(trial, update, times, before);
  const after = await findOne(trial, subject, marker);
  if (reply.refusal) requireStored(after, {}, before.fields);
  else requireTimesStored(trial.connector, update, after.fields, times);
  return reply.refusal ? requireRefusal(reply, "the time") : "In the backend as sent.";
}

async function move(trial: Trial, item: Item): Promise<string> {
  const { connector } = trial;
  const subject = subjectOf(item);
  const update = operationOf(subject, "update");
  requireReach(connector, update, item);
  const [marker, before] = await plant(trial, subject, item);
  const { start = "", end = "", due } = before.fields;
  const isDay = /^[\d-]+$/.test(due ?? start);
  // An event goes back, so that no date falls past the rule's end. A task goes on, so that it is due after its start.
  const byMs = (isDay ? 7 * DAY_MS : HOUR_MS) * (subject === "events" ? -1 : 1);
  const times: Fields =
    subject === "events"
      ? { start: shifted(start, byMs), end: shifted(end, start === end ? 0 : byMs) }
      : { due: shifted(due ?? draftOf(subject, connector.setting.manifest, marker).due ?? "", byMs) };
  const reply = await sendChanges(
    trial,
    update,
    mapped(times, (time) => time.replace(/(?<=T[\d:]+)$/, "Z")),
    before,
  );
  const after = await findOne(trial, subject, marker);
  const isSeries = ["rrule", "rdate"].some((name) => name in before.fields);
  if (reply.refusal && (isSeries || isDay)) {
    requireStored(after, {}, before.fields);
    return requireRefusal(reply, "the move");
  }
  requireWritten(connector, update, reply);
  const sent = requireTimesStored(connector, update, after.fields, times);
  requireStored(after, sent, afterMove(before.fields, after.fields, byMs));
  return isSeries ? "Moved, with its exceptions." : "Moved, and nothing else changed.";
}

/** Gives the times that were sent, as they are stored. */
function requireTimesStored(
  connector: Connector,
  operation: Operation,
  fields: Fields,
  times: Fields,
): Fields {
  const isDay = Object.values(times).every((time) => !time.includes("T"));
  const sent = mapped(sentFields(connector, operation, times), (time, name) => {
    if (!isDay) return instantOf(/[+-]\d\d:\d\d$/.test(time) ? Date.parse(time) : msOf(time));
    // A tool may take `end` for the last day.
    return name === "end" && fields.end === shifted(time, DAY_MS) ? fields.end : time;
  });
  const schema = JSON.stringify(
    connector.toolNamed(connector.mappingsOf(operation)[0]?.tool ?? "")?.inputSchema ?? {},
  );
  const isTimed = (fields.start ?? "").includes("T");
  if (isDay && isTimed && !connector.uses(operation, "allDay") && ALL_DAY_ARGUMENT.test(schema))
    throw new Unchecked(
      "The tool stores a day as a time, and was not told that the event is all-day.",
    ).because(`Map {allDay} among the arguments of ${operation}.`);
  requireStored({ fields }, sent);
  return sent;
}

/** What the other fields have to be now. Where servers may differ, it takes what this one did. */
function afterMove(before: Fields, after: Fields, byMs: number): Fields {
  const moved = (times: string): string =>
    times
      .split("\n")
      .map((time) => shifted(time, byMs))
      .join("\n");
  const expected: Record<string, string> = {};
  for (const [old, value] of Object.entries(before)) {
    const name = old.replace(OCCURRENCE, (_, date: string) => `occurrence ${moved(date)}: `);
    const [field, now] = [name.replace(OCCURRENCE, ""), after[name]];
    const follows = field === "exdate" || field === "recurrence-id";
    if (follows && "rrule" in after && now !== moved(value))
      throw new Failure(
        `The series was moved, but not its exception of ${value.replaceAll("\n", ", ")}.`,
        `The exception on ${moved(value).replaceAll("\n", ", ")}, or an error`,
      ).because(
        "A move of a series leaves its exceptions behind, so that skipped and changed dates come back.",
      );
    const ruleOf = (rule = ""): string => rule.replace(/;?UNTIL=\w+/g, "");
    const mayDiffer =
      (["start", "end", "dtstart", "rdate"].includes(field) && now === moved(value)) ||
      (field === "rrule" && ruleOf(now) === ruleOf(value)) ||
      // Those who were invited are asked again.
      field.startsWith(`${PARAMETERS}attendee`);
    expected[name] = (follows || mayDiffer ? now : undefined) ?? value;
  }
  return expected;
}

/** In the same form: a day, a floating time or an instant. */
function shifted(time: string, byMs: number): string {
  return Number.isNaN(msOf(time)) ? time : instantOf(msOf(time) + byMs).slice(0, time.length);
}

function mapped(fields: Partial<Fields>, change: (value: string, name: string) => string): Fields {
  return Object.fromEntries(Object.entries(fields).map(([name, value = ""]) => [name, change(value, name)]));
}
