import { mapLimited } from "../../core/concurrency.js";
import { McptestError } from "../../core/errors.js";
import { settling, type Change, type Plan } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import { refusedItems } from "../../core/refused-items.js";
import { warnOfAltered } from "./altered-warnings.js";
import { planCollection } from "./collection-plan.js";
import type { Evidence } from "./evidence.js";
import type { Home, LiveCollection } from "./home.js";
import type { DavItem, Job } from "./job.js";
import type { Writer } from "./writer.js";

export function recordedSize({ memory }: Context): number {
  return (memory.evidence as Evidence | undefined)?.size ?? 0;
}

function byCollection(items: readonly DavItem[]): Map<string, Map<string, DavItem>> {
  const collections = new Map<string, Map<string, DavItem>>();
  for (const item of items) {
    const cut = item.path.indexOf("/");
    const path = item.path.slice(0, cut);
    const byName = collections.get(path) ?? new Map<string, DavItem>();
    collections.set(path, byName.set(item.path.slice(cut + 1), item));
  }
  return collections;
}

export function planData(given: Omit<Job, "refused" | "doubted" | "loaded">): Promise<Plan> {
  const job: Job = { ...given, refused: new Map(), doubted: new Set(), loaded: new Set() };
  const { home, context, manifest } = job;
  const items = manifest.ofKind("event", "task", "contact");
  const itemsIn = byCollection(items);
  const seeded = manifest.containers("calendar", "addressbook");

  return settling("Radicale", async () => {
    const recorded = context.memory.evidence as Evidence | undefined;
    home.allowFor(Math.max(items.length, recorded?.size ?? 0));
    const live = await home.collections();
    const plans = await mapLimited(seeded, 2, async (collection) => {
      const { path } = collection;
      const found = live.find(({ name }) => name === path);
      if (found?.shared) throw sharedInPlaceOf(path);
      const byName = itemsIn.get(path) ?? new Map<string, DavItem>();
      return { path, ...(await planCollection(job, collection, byName, found, recorded?.collections[path])) };
    });

    const undeletable = new Map(
      recorded?.undeletable.filter(([name]) => live.some((other) => other.name === name)),
    );
    const unseeded = live.filter(({ name, shared }) => !shared && !seeded.some(({ path }) => path === name));
    const extra = unseeded.filter(({ name, etag }) => undeletable.get(name) !== etag);
    for (const { name } of unseeded.filter((collection) => !extra.includes(collection))) {
      context.reporter.warn(
        `Radicale does not let the test user delete the collection "${name}", so it stays. ` +
          "Allow permit_delete_collection, end any share of it, or remove it from the storage folder.",
      );
    }

    const changes: Change[] = [
      ...extra.map(({ name }) => ({ action: "delete", item: `${name}/` }) as const),
      ...plans.flatMap((plan) => plan.changes),
    ];
    // Only a look that finds nothing to repair has seen every item.
    if (changes.length === 0)
      for (const { path, evidence } of plans)
        warnOfAltered(context.reporter, itemsIn.get(path) ?? new Map(), evidence);
    const record = (): Promise<void> => {
      const collections = Object.fromEntries(plans.map(({ path, evidence }) => [path, evidence]));
      const evidence: Evidence = { collections, undeletable: [...undeletable], size: items.length };
      return context.memory.record(evidence);
    };
    const repair = async (): Promise<void> => {
      const writer = new (await import("./writer.js")).Writer(home);
      const { repairCollections } = await import("./collection-repair.js");
      for (const collection of extra) {
        const left = await deleteOrEmpty(home, writer, collection);
        if (left) undeletable.set(left.name, left.etag);
      }
      await repairCollections(
        job,
        writer,
        plans.flatMap(({ findings }) => findings ?? []),
        record,
      );
    };
    const apply = async (): Promise<void> => {
      if (changes.length > 0) await repair();
      await record();
      if (changes.length === 0 && job.refused.size > 0)
        throw refusedItems("Radicale", [...job.refused.values()]);
    };
    return { changes, apply };
  });
}

/** Gives what is left of the collection where the server's settings forbid deleting it. */
export async function deleteOrEmpty(
  home: Home,
  writer: Writer,
  collection: LiveCollection,
): Promise<LiveCollection | undefined> {
  if (await writer.deleteCollection(collection.name)) return undefined;
  await writer.emptyCollection(collection, collection.kind);
  return (await home.collections()).find(({ name }) => name === collection.name);
}

function sharedInPlaceOf(path: string): McptestError {
  return new McptestError(
    "refused",
    `"${path}" in Radicale is a collection that another user shares with the test account.`,
    "Remove the share, or map it to another name.",
  );
}
