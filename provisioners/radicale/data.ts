import { mapLimited } from "../../core/concurrency.js";
import { McptestError } from "../../core/errors.js";
import type { Manifest } from "../../core/manifest.js";
import { settling, type Change, type Plan } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import { planCollection, type CollectionEvidence } from "./collection-plan.js";
import type { Home, LiveCollection } from "./home.js";
import type { Writer } from "./writer.js";

interface Evidence {
  collections: Record<string, CollectionEvidence>;
  /** The name and ETag of each extra collection that the server would not let us delete. */
  undeletable: [string, string][];
}

export function planData(home: Home, context: Context, manifest: Manifest, deep: boolean): Promise<Plan> {
  return settling("Radicale", async () => {
    const recorded = context.memory.evidence as Evidence | undefined;
    const seeded = manifest.containers("calendar", "addressbook");
    const live = await home.collections();
    const plans = await mapLimited(seeded, 2, async (collection) => {
      const { path } = collection;
      const found = live.find(({ name }) => name === path);
      if (found?.shared) throw sharedInPlaceOf(path);
      return {
        path,
        ...(await planCollection({ home, manifest, deep }, collection, found, recorded?.collections[path])),
      };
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
    const apply = async (): Promise<void> => {
      if (changes.length > 0) {
        const writer = new (await import("./writer.js")).Writer(home);
        for (const collection of extra) {
          const left = await deleteOrEmpty(home, writer, collection);
          if (left) undeletable.set(left.name, left.etag);
        }
        for (const plan of plans) await plan.repair(writer);
      }
      const collections = Object.fromEntries(plans.map(({ path, evidence }) => [path, evidence]));
      await context.memory.record({ collections, undeletable: [...undeletable] } satisfies Evidence);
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
