import type { Item } from "../../core/manifest/schema.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { Failure, Unreadable } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { requireReach } from "../mapping/collections.js";
import type { Connector } from "../client/connector.js";
import { Census } from "../judges/census.js";
import { saysCut, totalOf } from "../judges/cuts.js";
import { judgeEntry } from "../judges/entries.js";
import { Listing } from "../judges/listing.js";
import type { Values } from "../mapping/placeholders.js";
import { placeValuesOf } from "./scopes.js";
import { titleOf } from "../mapping/subjects.js";
import { some } from "../text.js";
import { USUAL_LIMIT, type Trial } from "../client/trial.js";

/** Among more items and folders than these, a server may run out of time or steps before it has found anything. */
const MANY = 300;

export async function addressOf(trial: Trial, operation: Operation, item: Item): Promise<Values> {
  const { connector } = trial;
  requireReach(connector, operation, item);
  const live = ["item.etag", "item.etag.bare", ...(item.kind === "file" ? ["item.id", "item.uid"] : [])].some(
    (name) => connector.uses(operation, name),
  );
  const address = await (await trial.store(connector.subjectOf(operation))).addressOf(item, live);
  return item.kind === "file" ? address : { ...address, ...placeValuesOf(connector.setting, item) };
}

export function listingOf(connector: Connector, operation: Operation, reply: Reply): Listing {
  return new Listing(reply, Census.of(connector.setting.manifest, connector.subjectOf(operation)));
}

/** With a `{limit}` that has room for `count` items, so that any cut is the server's own. */
export async function askForAll(
  trial: Trial,
  operation: Operation,
  inputs: Values,
  count: number,
): Promise<Reply> {
  const { connector } = trial;
  const limit = Math.min(Math.max(USUAL_LIMIT, 2 * count), connector.mostOf(operation));
  const reply = await trial.call(operation, { ...inputs, limit });
  const mayBeTheLimit = reply.refusal && limit > USUAL_LIMIT && connector.uses(operation, "limit");
  return mayBeTheLimit ? trial.call(operation, inputs) : reply;
}

export function requireAnswer(reply: Reply, operation: Operation): Reply {
  if (reply.refusal)
    throw new Failure(`The server returned an error for ${operation}.`, "An answer", reply).because(
      `${operation} returns an error for a valid call.`,
    );
  return reply;
}

/**
 * Each wanted item, or a notice that the reply was cut. Gives whether it was.
 * @param covered All that the call could have given.
 */
export function requireAllOrNotice(
  connector: Connector,
  operation: Operation,
  listing: Listing,
  { wanted, covered }: { wanted: readonly Item[]; covered: readonly Item[] },
): boolean {
  const missing = listing.lacking(wanted);
  if (missing.length === 0) return false;
  const { reply, census } = listing;
  const shown = listing.among(covered);
  const quotes = (words: string): boolean =>
    shown.some((item) => census.textOf(item).includes(words) || item.path.includes(words));
  const lacks = `The reply lacks ${some(missing.map(({ id }) => id))}`;
  // A total that would have fitted on the page excuses nothing.
  const isPage = totalOf(reply) > Math.max(shown.length, Math.min(USUAL_LIMIT, connector.mostOf(operation)));
  if (!isPage && !saysCut(reply, connector.config.capText, quotes))
    throw new Failure(
      `${lacks}, and does not say that it was cut.`,
      `${some(missing.map(titleOf))}, or a notice that fits \`capText\``,
      reply,
    ).because("A list or a search leaves items out, and does not say so.");
  // Folders and occurrences take up room too, so there the items need not reach the cap.
  const cap = /^(events\.|files\.list)/.test(operation) ? 1 : (connector.mappingsOf(operation)[0]?.cap ?? 1);
  const folders = operation.startsWith("files.") ? connector.setting.manifest.containers("folder").length : 0;
  if (shown.length < cap && census.items.length + folders <= MANY)
    throw new Failure(
      `${lacks}. It says that it was cut, but has only ${shown.length}.`,
      `At least ${cap}`,
      reply,
    ).because(`${operation} is cut before it has as many items as its cap.`);
  return true;
}

/** For a reply that was cut before the item. To find it is all that a landmark asks, but a quirk asks more. */
export function cutVerdict({ quirk, expect }: Item): string {
  if (quirk === undefined || "notebookSize" in expect) return "Cut, and says so.";
  throw new Unreadable("The reply says that it was cut, and ends before the item.").because(
    "Replies are cut before the item: map `{limit}` or a narrower scope, or seed fewer items.",
  );
}

/** What the list or the hits say about one item. */
export function judgeShown(connector: Connector, listing: Listing, item: Item): void {
  const { reply } = listing;
  if (item.kind === "file") {
    // A name that was trimmed or normalised no longer opens the file.
    if (listing.shows(item) && !reply.text.includes(titleOf(item)))
      throw new Failure(
        "The name is not exactly that of the file.",
        JSON.stringify(titleOf(item)),
        reply,
      ).because("A file's name is trimmed or normalised, so that it no longer opens the file.");
    return;
  }
  for (const entry of listing.recordsOf(item)) judgeEntry(reply, entry, item, connector);
}
