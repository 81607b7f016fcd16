// The one ordinary read that shows a server to be working.
import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Unchecked } from "../verdict.js";
import { mayBeHidden } from "./chosen.js";
import type { Reply } from "../client/reply.js";
import { fixedCollection } from "../mapping/collections.js";
import type { Connector } from "../client/connector.js";
import type { Values } from "../mapping/placeholders.js";
import { coveredWith, scopeOf } from "./scopes.js";
import { READ_VERBS, itemsOf, operationOf, placeOf, subjectOf, type Subject } from "../mapping/subjects.js";
import type { Trial } from "../client/trial.js";
import { addressOf, listingOf, requireAllOrNotice } from "./asking.js";
import { queryFor } from "./queries.js";

export type ReadVerb = (typeof READ_VERBS)[number];

export function readVerbsOf(connector: Connector, subject: Subject): ReadVerb[] {
  return READ_VERBS.filter((verb) => connector.maps(operationOf(subject, verb)));
}

/** The least odd of the items with a marker. */
function findSample(connector: Connector, subject: Subject): Item | undefined {
  const [verb = "read"] = readVerbsOf(connector, subject);
  const fixed = fixedCollection(connector, operationOf(subject, verb));
  const oddity = ({ edge, quirk, expect, size }: Item): number =>
    [edge, quirk, expect.absent, expect.mayRefuse, size > 4096].filter(Boolean).length;
  return itemsOf(connector.setting.manifest, subject)
    .filter(
      (item) => item.marker && !mayBeHidden(item) && (subject !== "files" || item.mediaType === "text/plain"),
    )
    .filter((item) => fixed === undefined || placeOf(item) === fixed)
    .sort((a, b) => oddity(a) - oddity(b))[0];
}

/** The subjects that it reads and that have a sample. The preset large, for one, has no tasks. */
export function sampledBy(connector: Connector): Subject[] {
  return connector.readable.filter((subject) => findSample(connector, subject));
}

export function sampleOf(connector: Connector, subject: Subject): Item {
  const sample = findSample(connector, subject);
  if (sample) return sample;
  throw new Unchecked(`No seeded ${subject} with a marker are within reach.`).because(
    "The presets have no item of a mapped kind: add the preset base.",
  );
}

export async function sampleCall(
  trial: Trial,
  subject: Subject,
  chosen?: ReadVerb,
): Promise<[Operation, Values, Item]> {
  const { connector } = trial;
  const verb = chosen ?? readVerbsOf(connector, subject)[0];
  if (!verb) throw new Unchecked(`No operation reads ${subject}.`).because("Map an operation that reads.");
  const [operation, item] = [operationOf(subject, verb), sampleOf(connector, subject)];
  return [operation, await inputsFor(trial, operation, item), item];
}

/** With these, a read, a list or a search shows the item. */
export async function inputsFor(trial: Trial, operation: Operation, item: Item): Promise<Values> {
  if (operation.endsWith(".read")) return addressOf(trial, operation, item);
  return { ...scopeOf(trial.connector.setting, item), query: queryFor(trial.connector, item) };
}

export async function readSample(trial: Trial, subject: Subject, verb?: ReadVerb): Promise<string> {
  const [operation, inputs, item] = await sampleCall(trial, subject, verb);
  return judgeSample(trial.connector, operation, await trial.answer(operation, inputs), item);
}

export function judgeSample(connector: Connector, operation: Operation, reply: Reply, item: Item): string {
  if (item.marker && reply.reveals(item.marker)) return `${operation} shows ${item.id}.`;
  const listing = listingOf(connector, operation, reply);
  if (listing.shows(item) || operation.endsWith(".read")) {
    listing.require([item]);
    return `${operation} shows ${item.id}.`;
  }
  const covered = coveredWith(connector, operation, item);
  requireAllOrNotice(connector, operation, listing, { wanted: [item], covered });
  // A list that was cut proves as much by any other seeded item, and beside a read so does the notice.
  const isOnlyProof = operation.endsWith(readVerbsOf(connector, subjectOf(item))[0] ?? "");
  if (isOnlyProof && listing.among(covered).length === 0) listing.require([item]);
  return `${operation} is cut, and says so.`;
}
