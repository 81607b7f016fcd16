import type { Context } from "../../core/engine/provisioner.js";
import type { ContainerDrift, Drift, Stored } from "../../core/engine/store.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { mapLimited } from "../../core/support/concurrency.js";
import { groupBy } from "../../core/support/group-by.js";
import { byCollection, recordedSize } from "./data.js";
import { download, storedOf } from "./download.js";
import type { Evidence } from "./evidence.js";
import { Home } from "./home.js";
import { accessOf } from "./job.js";
import { listCollections } from "./listing.js";
import type { RadicaleSettings } from "./settings.js";

/** It lists only the collections whose ETag has moved. Those that others share are theirs. */
export async function driftOf(
  settings: RadicaleSettings,
  context: Context,
  manifest: Manifest,
): Promise<Drift> {
  const home = await Home.open(settings, context);
  home.allowFor(recordedSize(context));
  const recorded = context.memory.evidence as Evidence | undefined;
  const seeded = manifest.containers("calendar", "addressbook");
  const listed = await listCollections(accessOf(settings, context, home), recorded);
  const live = listed.filter(({ shared }) => !shared);
  const missing = seeded.filter(({ path }) => !live.some(({ name }) => name === path));
  const moved = live.filter(({ name, etag }) => recorded?.collections[name]?.settled?.etag !== etag);
  const isUnchanged = moved.length + missing.length === 0;
  const itemsIn = byCollection(isUnchanged ? [] : manifest.ofKind("event", "task", "contact"));

  const written: Stored[] = [];
  const gone = missing.flatMap(({ path }) => [...(itemsIn.get(path)?.values() ?? [])]);
  await mapLimited(moved, 2, async (collection) => {
    const [etags, items] = [await home.items(collection), itemsIn.get(collection.name)];
    for (const [name, item] of items ?? []) if (!etags.has(name)) gone.push(item);
    for (const [name, etag] of etags) {
      const known = recorded?.collections[collection.name]?.items[name];
      if (known?.etag === etag && known.sha256 === items?.get(name)?.sha256) continue;
      // Only its bytes tell an event from a task.
      const kind = collection.kind === "addressbook" ? "contact" : "event";
      written.push({ kind, path: `${collection.name}/${name}`, etag });
    }
  });

  const stays = new Set([
    ...seeded.map(({ path }) => path),
    ...(recorded?.undeletable.map(([name]) => name) ?? []),
  ]);
  const containers: ContainerDrift[] = [
    ...missing.map(({ kind, path }) => ({ action: "deleted" as const, kind, path })),
    ...live
      .filter(({ name }) => !stays.has(name))
      .map(({ name, kind }) => ({
        action: "created" as const,
        kind: kind === "other" ? ("folder" as const) : kind,
        path: name,
      })),
  ];

  async function withBytes(wanted: readonly Stored[]): Promise<Stored[]> {
    const groups = groupBy(wanted, ({ path }) => path.slice(0, path.indexOf("/")));
    const stored: Stored[] = [];
    for (const collection of live) {
      const names =
        groups.get(collection.name)?.map(({ path }) => path.slice(collection.name.length + 1)) ?? [];
      for await (const batch of download(home, context.reporter, collection, names, { mayVanish: true }))
        stored.push(...batch.map((item) => storedOf(collection, item)));
    }
    return stored;
  }
  return { written, gone: gone.map(({ path }) => path), containers, withBytes };
}
