import type { Context } from "../../core/engine/provisioner.js";
import { Refusals } from "../../core/engine/refusals.js";
import { NO_DRIFT, type ContainerDrift, type Drift, type Stored } from "../../core/engine/store.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { mapLimited } from "../../core/support/concurrency.js";
import { userClient } from "./client.js";
import { assertMarked, openDrive } from "./data.js";
import { AT_ONCE, storedOf, type Entry } from "./drive.js";
import { isListedAsSeeded } from "./scan.js";
import type { OcisEvidence, OcisSettings } from "./settings.js";
import { SeededTree } from "./tree.js";

/** A change moves the ETag of every folder above it, so this enters no folder whose ETag is known. */
export async function driftOf(settings: OcisSettings, context: Context, manifest: Manifest): Promise<Drift> {
  const http = await userClient(settings, context);
  const recorded = context.memory.evidence as OcisEvidence | undefined;
  const { drive, root } = await openDrive(http, context, recorded?.driveId);
  const holds = recorded?.driveId === drive.id && recorded.manifest === manifest.data.checksum;
  const known = new Map(holds ? recorded.folders.map(([path, etag]) => [path, etag]) : []);
  const withBytes = (items: readonly Stored[]): Promise<Stored[]> =>
    mapLimited(items, AT_ONCE, async (item) => ({ ...item, bytes: await drive.download(item.path) }));
  if (known.get("") === root.etag) return { ...NO_DRIFT, withBytes };
  await assertMarked(http, context, root);

  const tree = new SeededTree(manifest, new Refusals());
  const found = { written: [] as Stored[], gone: [] as string[], containers: [] as ContainerDrift[] };
  const noteGone = (path: string): void => {
    if (tree.files.has(path)) found.gone.push(path);
    else found.containers.push({ action: "deleted", kind: "folder", path });
    tree.childrenOf(path).forEach(noteGone);
  };
  /** Gives the folders in it that have to be entered. */
  const compare = (folder: string, entries: readonly Entry[]): string[] => {
    const isFolder = new Map(entries.map((entry) => [entry.path, entry.isFolder]));
    for (const path of tree.childrenOf(folder))
      if (isFolder.get(path) !== tree.folders.has(path)) noteGone(path);
    for (const entry of entries) {
      const { path } = entry;
      const file = tree.files.get(path);
      if (!entry.isFolder && !(file && isListedAsSeeded(entry, file))) found.written.push(storedOf(entry));
      if (entry.isFolder && !tree.folders.has(path))
        found.containers.push({ action: "created", kind: "folder", path });
    }
    return entries.filter((one) => one.isFolder && known.get(one.path) !== one.etag).map(({ path }) => path);
  };
  for (let moved = compare("", root.entries); moved.length > 0;) {
    const enter = async (path: string): Promise<string[]> =>
      compare(path, (await drive.list(path))?.entries ?? []);
    moved = (await mapLimited(moved, AT_ONCE, enter)).flat();
  }
  return { ...found, withBytes };
}
