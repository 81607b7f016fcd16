import { mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import { inTurn, settling, type Change, type Plan } from "../../core/engine/plan.js";
import { Progress } from "../../core/support/progress.js";
import type { Context } from "../../core/engine/provisioner.js";
import { Refusals } from "../../core/engine/refusals.js";
import { listed } from "../../core/engine/refused-items.js";
import { warnOfAltered } from "./altered-warnings.js";
import { planCollection } from "./collection-plan.js";
import type { Evidence } from "./evidence.js";
import type { DavItem, Job } from "./job.js";
import { listCollections, type ListedCollection } from "./listing.js";
import { removeCollection } from "./removal.js";
import { planUnsharing, refuseSharesAt, sharedInPlaceOf, sharesOf } from "./shares.js";

export function recordedSize({ memory }: Context): number {
  return (memory.evidence as Evidence | undefined)?.size ?? 0;
}

export function byCollection(items: readonly DavItem[]): Map<string, Map<string, DavItem>> {
  const collections = new Map<string, Map<string, DavItem>>();
  for (const item of items) {
    const cut = item.path.indexOf("/");
    const path = item.path.slice(0, cut);
    const byName = collections.get(path) ?? new Map<string, DavItem>();
    collections.set(path, byName.set(item.path.slice(cut + 1), item));
  }
  return collections;
}

export async function planData(given: Omit<Job, "refusals" | "loaded">): Promise<Plan> {
  const job: Job = { ...given, refusals: new Refusals(), loaded: new Set() };
  const { home, context, manifest } = job;
  const items = manifest.ofKind("event", "task", "contact");
  const itemsIn = byCollection(items);
  const seeded = manifest.containers("calendar", "addressbook");

  home.allowFor(Math.max(items.length, recordedSize(context)));
  const list = (): Promise<ListedCollection[]> =>
    listCollections(job, job.deep ? undefined : (context.memory.evidence as Evidence | undefined));
  const asked = [list(), sharesOf(job)] as const;
  // Where both fail, the listing has the more telling error.
  await Promise.allSettled(asked);
  const [collections, shares] = [await asked[0], await asked[1]];
  refuseSharesAt(
    seeded.map(({ path }) => path),
    shares,
    context.user,
  );
  const unsharing = planUnsharing(job, shares);
  let rounds = 0;

  const look = async (): Promise<Plan> => {
    const recorded = context.memory.evidence as Evidence | undefined;
    const isFirst = rounds++ === 0;
    const live = isFirst ? collections : await list();
    const progress = new Progress(context.reporter, "Radicale: comparing collection", seeded.length);
    const plans = await mapLimited(seeded, 2, async (collection) => {
      const { path } = collection;
      const found = live.find(({ name }) => name === path);
      if (found?.shared) throw sharedInPlaceOf(path);
      const byName = itemsIn.get(path) ?? new Map<string, DavItem>();
      const plan = await planCollection(job, collection, byName, found, recorded?.collections[path]);
      progress.advance();
      return { path, ...plan };
    });

    // A share keeps its collection from being deleted, so ending one is a reason to try again.
    const triesAgain = isFirst && unsharing.changes.length > 0;
    const undeletable = new Map(
      recorded?.undeletable.filter(([name]) => !triesAgain && live.some((other) => other.name === name)),
    );
    const unseeded = live.filter(({ name, shared }) => !shared && !seeded.some(({ path }) => path === name));
    const extra = unseeded.filter(({ name, etag }) => undeletable.get(name) !== etag);
    for (const { name } of unseeded.filter((collection) => !extra.includes(collection))) {
      context.reporter.warn(
        `Radicale does not let the test user delete the collection "${name}", so it stays, empty. ` +
          "Allow permit_delete_collection, or remove it from the storage folder.",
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
      const deleting = new Progress(context.reporter, "Radicale: deleting collection", extra.length);
      const full: string[] = [];
      for (const collection of extra) {
        const outcome = await removeCollection(job, writer, collection);
        const stays = outcome === "emptied" || outcome === "forbidden";
        const left = stays ? await home.collection(collection.name) : undefined;
        if (left && (await home.items(left)).size === 0) undeletable.set(left.name, left.etag);
        else if (left && outcome === "forbidden") full.push(left.name);
        deleting.advance();
      }
      await repairCollections(
        job,
        writer,
        plans.flatMap(({ findings }) => findings ?? []),
        record,
      );
      if (full.length > 0) throw cannotEmpty(full);
    };
    const apply = async (): Promise<void> => {
      if (changes.length > 0) await repair();
      await record();
      if (changes.length === 0)
        job.refusals.assertNoneAmong("Radicale", manifest, "event", "task", "contact");
    };
    return { changes, apply };
  };
  // The shares go first, so that nobody else reads or writes what is seeded.
  return inTurn(unsharing, await settling("Radicale", look));
}

function cannotEmpty(names: readonly string[]): McptestError {
  return new McptestError(
    "server",
    listed("Radicale forbids deleting or emptying these collections, which are not seeded:", names),
    "Remove them from Radicale's storage folder, or allow permit_delete_collection.",
  );
}
