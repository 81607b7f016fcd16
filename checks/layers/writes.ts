import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Failure, Unchecked } from "../verdict.js";
import type { Check } from "./check.js";
import type { Connector } from "../client/connector.js";
import type { Reply } from "../client/reply.js";
import { changesOf, draftOf, laterTimes } from "../stores/drafts.js";
import { requirePassages } from "../judges/items.js";
import { requireStored } from "../judges/stored.js";
import type { Fields, Found } from "../stores/adapter.js";
import { collectionOf, requireReach } from "../mapping/collections.js";
import type { Values } from "../mapping/placeholders.js";
import { operationOf, placeOf, type Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { requireAnswer } from "./asking.js";

export const WRITTEN_ANYWAY = "A write returns an error, and is stored all the same.";
const PRECONDITION = /\b412\b|precondition/i;
/** An update of one of these alone has to leave most of the item as it is. */
const FIRST_TO_CHANGE = ["note", "title", "description", "location", "body"];

export async function findOne(trial: Trial, subject: Subject, marker: string): Promise<Found> {
  const [stored, ...more] = await trial.find(subject, marker);
  if (stored && more.length === 0) return stored;
  const [found, { label }] = [stored ? `${more.length + 1} items` : "no item", await trial.store(subject)];
  throw new Failure(`There is ${found} with "${marker}" in ${label}.`, "Exactly one").because(
    stored
      ? "A write leaves the item in the backend twice."
      : "After a write, an item is missing from the backend.",
  );
}

/** Makes an item in the backend, without the connector: a draft, or a copy that lies beside a seeded one. */
export async function plant(trial: Trial, subject: Subject, original?: Item): Promise<[string, Found]> {
  const { setting } = trial.connector;
  const [marker, store] = [
    trial.newMarker(subject, original && placeOf(original)),
    await trial.store(subject),
  ];
  await (original
    ? store.copy?.(original, marker)
    : store.plant(marker, draftOf(subject, setting.manifest, marker)));
  const found = await findOne(trial, subject, marker);
  return [marker, { ...found, address: { ...found.address, ...collectionOf(setting, subject, original) } }];
}

export function sentFields(connector: Connector, operation: Operation, fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => connector.uses(operation, name)));
}

export async function write(trial: Trial, operation: Operation, inputs: Values): Promise<Reply> {
  return requireWritten(trial.connector, operation, await trial.call(operation, inputs));
}

export function requireWritten(connector: Connector, operation: Operation, reply: Reply): Reply {
  if (!reply.refusal || !PRECONDITION.test(reply.text) || !connector.uses(operation, "item.etag"))
    return requireAnswer(reply, operation);
  throw new Failure(
    `The server returned an error for ${operation}: the ETag does not match (412).`,
    "An answer. If the tool adds the ETag's quotes itself, map {item.etag.bare} in place of {item.etag}",
    reply,
  ).because("A write with the item's current ETag gets a 412: the tool may need {item.etag.bare}.");
}

/** Sends only the changes, unless the tool requires more. It then gets the rest as the item has it. */
export async function sendChanges(
  trial: Trial,
  update: Operation,
  changes: Fields,
  item: Found,
): Promise<Reply> {
  try {
    return await trial.call(update, { ...changes, ...item.address });
  } catch (error) {
    if (!(error instanceof Unchecked)) throw error;
    const { email = "", phone = "" } = item.fields;
    const firsts = { email: email.split("\n")[0] || undefined, phone: phone.split("\n")[0] || undefined };
    return trial.call(update, { ...item.fields, ...firsts, ...changes, ...item.address });
  }
}

export async function requireNothingWritten(
  trial: Trial,
  subject: Subject,
  marker: string,
  cause: string,
): Promise<void> {
  const [stored] = await trial.find(subject, marker);
  if (stored)
    throw new Failure(
      `The item was written to the backend, as ${stored.path}.`,
      "An error, and no item",
    ).because(cause);
}

/** Creates, changes and deletes go only to items with a marker of this run. */
export function writeChecks(connector: Connector, subject: Subject, original?: Item): Check[] {
  // Those of mail are in mail/.
  if (subject === "mail") return [];
  const runs = { create: original ? undefined : create, update, delete: remove };
  return (["create", "update", "delete"] as const).flatMap((verb): Check[] => {
    const [operation, run] = [operationOf(subject, verb), runs[verb]];
    if (!run || !connector.maps(operation)) return [];
    return [
      {
        id: `${operation}/${original?.id ?? "scratch"}`,
        async run(trial) {
          if (original) requireReach(connector, operation, original);
          return run(trial, subject, original);
        },
      },
    ];
  });
}

async function create(trial: Trial, subject: Subject): Promise<string> {
  const { connector } = trial;
  const [operation, read] = [operationOf(subject, "create"), operationOf(subject, "read")];
  const marker = trial.newMarker(subject);
  const draft = draftOf(subject, connector.setting.manifest, marker);
  await trial.answer(operation, draft);
  const [stored, sent] = [await findOne(trial, subject, marker), sentFields(connector, operation, draft)];
  requireStored(stored, sent);
  const texts = ["title", "body", "content", "email"].flatMap((name) => sent[name] ?? []);
  if (connector.maps(read)) requirePassages(await trial.answer(read, stored.address), texts);
  return "In the backend as sent.";
}

async function update(trial: Trial, subject: Subject, original?: Item): Promise<string> {
  const { connector } = trial;
  const operation = operationOf(subject, "update");
  const [marker, planted] = await plant(trial, subject, original);
  const times = original ? {} : laterTimes(planted.fields);
  const all = sentFields(connector, operation, { ...changesOf(subject, marker), ...times });
  if (Object.keys(all).length === 0)
    throw new Unchecked(`${operation} sets nothing that this check changes.`).because(
      `Map a text, such as the title, among the arguments of ${operation}.`,
    );
  const change = async (sent: Fields, before: Found): Promise<Found> => {
    requireWritten(connector, operation, await sendChanges(trial, operation, sent, before));
    const after = await findOne(trial, subject, marker);
    requireStored(after, sent, before.fields);
    return { ...after, address: { ...before.address, ...after.address } };
  };
  // One field first, since an update of them all would hide the loss of any.
  const first = original && Object.keys(all).length > 1 && FIRST_TO_CHANGE.find((name) => name in all);
  const one = first ? change({ [first]: `First ${marker}` }, planted) : Promise.resolve(planted);
  await change(
    all,
    await one.catch((error: unknown) => {
      if (error instanceof Unchecked) return planted;
      throw error;
    }),
  );
  return `Changed ${Object.keys(all).join(", ")}, and nothing else.`;
}

async function remove(trial: Trial, subject: Subject, original?: Item): Promise<string> {
  const [marker, stored] = await plant(trial, subject, original);
  const [neighbour] = await plant(trial, subject, original);
  await write(trial, operationOf(subject, "delete"), stored.address);
  if ((await trial.find(subject, marker)).length > 0)
    throw new Failure(`The item is still in ${(await trial.store(subject)).label}.`, "It is gone").because(
      "A delete reports success, and the item is still there.",
    );
  await findOne(trial, subject, neighbour);
  return "Gone, and its neighbour is not.";
}
