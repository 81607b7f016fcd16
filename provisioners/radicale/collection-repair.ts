import { mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import { Progress } from "../../core/support/progress.js";
import { placeholderTask } from "./bulk-body.js";
import { FEWEST_CHANGES, loadInBulk } from "./bulk-load.js";
import type { Findings } from "./collection-plan.js";
import { AT_ONCE, type LiveCollection } from "./home.js";
import { writeItems } from "./item-writes.js";
import type { Job, Repair } from "./job.js";
import { restoreProperties, type SeededCollection } from "./properties.js";
import { recognise } from "./read-back.js";
import { removeCollection } from "./removal.js";
import type { Writer } from "./writer.js";

/** @param checkpoint Records the evidence of all as it is at that moment. */
export async function repairCollections(
  job: Job,
  writer: Writer,
  all: readonly Findings[],
  checkpoint: () => Promise<void>,
): Promise<void> {
  // Each size has an estimate of its own, which the other would spoil.
  const isSmall = ({ stale }: Findings): boolean => stale.length < FEWEST_CHANGES;
  const groups = { small: all.filter(isSmall), large: all.filter((findings) => !isSmall(findings)) };
  for (const [size, group] of Object.entries(groups)) {
    const progress = new Progress(job.context.reporter, `Radicale: ${size} collection`, group.length);
    for (const findings of group) {
      await repairCollection(job, writer, findings, checkpoint);
      progress.advance();
    }
  }
}

/** It may stop early where the collection is not as it was seen. The next look then sorts that out. */
async function repairCollection(
  job: Job,
  writer: Writer,
  findings: Findings,
  checkpoint: () => Promise<void>,
): Promise<void> {
  const { home, context } = job;
  const { wanted, live, seeded, evidence, known } = findings;
  const own = await ownCollection(job, writer, findings);
  const replaced = own !== live;
  let etags = new Map(replaced ? [] : findings.etags);
  const collection = own && (await withoutInvitations(job, writer, own, findings, etags));
  if (!collection) return;
  if (replaced) delete evidence.prodid;
  const repair: Repair = { ...job, writer, collection, seeded, evidence, checkpoint };
  const extraNames = (): string[] => [...etags.keys()].filter((name) => !seeded.has(name));

  const changed = findings.stale.filter((name) => etags.has(name)).length;
  const damage = { changed, missing: findings.stale.length - changed, extra: extraNames().length };
  const parts = await loadInBulk(repair, damage);
  if (parts === "overtaken") return;
  // A bulk load drops the properties.
  if (findings.wrongProperties || replaced || parts)
    evidence.propertyNames = await restoreProperties(home, wanted);
  if (parts) {
    evidence.items = {};
    delete evidence.prodid;
    etags = await home.items(collection);
    const whole = parts.filter((part) => part.whole !== undefined && etags.has(part.name));
    await recognise(job, collection, new Map(whole.map(({ name, item }) => [name, item])), evidence);
  }

  // First, since an item that a test has renamed still holds its UID.
  const extra = extraNames();
  const progress = new Progress(
    context.reporter,
    `Radicale: deleting from ${wanted.path}, item`,
    extra.length,
  );
  await mapLimited(extra, AT_ONCE, async (name) => {
    await writer.deleteItem(wanted.path, name);
    progress.advance();
  });
  await writeItems(repair, etags, known);
}

/**
 * Puts a task in the place of each, which can then be overwritten or deleted with no mail to anybody.
 * @param etags Brought up to date.
 */
async function withoutInvitations(
  { home, context }: Job,
  writer: Writer,
  collection: LiveCollection,
  { invitations }: Findings,
  etags: Map<string, string>,
): Promise<LiveCollection | undefined> {
  if (invitations.length === 0) return collection;
  const what = `Radicale: taking real attendees out of ${collection.name}, event`;
  const progress = new Progress(context.reporter, what, invitations.length);
  const statuses = await mapLimited(invitations, AT_ONCE, async ({ name, etag, uid }) => {
    const { status, headers } = await writer.putItem(
      collection,
      name,
      placeholderTask(uid),
      etag,
      [409, 412],
    );
    etags.set(name, headers.etag ?? "");
    progress.advance();
    return status;
  });
  return statuses.every((status) => status < 300) ? home.collection(collection.name) : undefined;
}

/** The live collection if it may be written into, or else a new one in its place. */
async function ownCollection(
  job: Job,
  writer: Writer,
  { wanted, live, familiar }: Findings,
): Promise<LiveCollection | undefined> {
  if (familiar) return live;
  const { home } = job;
  const { path, kind } = wanted;
  const outcome = live ? await removeCollection(job, writer, live, kind) : "deleted";
  if (outcome === "deleted")
    // Otherwise something that the listing did not show has the name, and nothing may be written into it.
    return (await writer.createCollection(path, kind)) ? home.collection(path) : undefined;
  if (outcome === "forbidden") throw live?.kind === kind ? unfamiliar(wanted) : irreplaceable(wanted);
  return outcome === "emptied" ? home.collection(path) : undefined;
}

function irreplaceable({ path, kind }: SeededCollection): McptestError {
  return new McptestError(
    "server",
    `"${path}" in Radicale is no longer of the kind ${kind}, and the server forbids replacing it (403).`,
    "Remove it from Radicale's storage folder, or allow permit_delete_collection.",
  );
}

function unfamiliar({ path }: SeededCollection): McptestError {
  return new McptestError(
    "refused",
    `"${path}" in Radicale has neither our mark nor an item that is known to be ours, and the server forbids replacing it (403).`,
    "It may be a link to another user's collection. Remove it from Radicale's storage folder, or allow permit_delete_collection.",
  );
}
