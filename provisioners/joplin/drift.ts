import { isDeepStrictEqual } from "node:util";
import type { Context } from "../../core/engine/provisioner.js";
import { NO_DRIFT, type ContainerDrift, type Drift, type Stored } from "../../core/engine/store.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { JoplinApi } from "./api.js";
import type { Evidence } from "./data.js";
import { connectToOwn } from "./identity.js";
import { Library } from "./library.js";
import { readNotes, tagsByNote } from "./live.js";
import type { JoplinSettings } from "./settings.js";

/** With our preload, it reads only the notes that were written since the last reset. */
export async function driftOf(
  settings: JoplinSettings,
  context: Context,
  manifest: Manifest,
): Promise<Drift> {
  const { revision: now } = await connectToOwn(settings, context);
  const recorded = context.memory.evidence as Evidence | undefined;
  const holds =
    now && recorded?.manifest === manifest.data.checksum && recorded.revision?.epoch === now.epoch;
  const since = holds ? recorded.revision : undefined;
  if (since && isDeepStrictEqual(since, now)) return NO_DRIFT;

  const api = new JoplinApi(settings.port, context.secret, context);
  const seeded = manifest.ofKind("note");
  const hasSameFiles = since !== undefined && since.attachments === now?.attachments;
  const known = hasSameFiles ? seeded.flatMap(({ attachments }) => attachments) : [];
  const library = new Library(api, new Map(known.map(({ uid, sha256 }) => [uid, sha256])));
  // The journal knows nothing of attachments, so after a write to one any note may differ.
  const tags = now ? [] : [...(await library.table("tags")).values()];
  const [{ notes, links, only }, containers] = await Promise.all([
    readNotes(api, { now, since: hasSameFiles ? since : undefined, tags }, context.reporter),
    notebookDrift(library, manifest),
  ]);

  const tagsOf = tagsByNote(links);
  const written: Stored[] = [];
  for (const row of notes) written.push(await library.storedOf(row, tagsOf.get(row.id) ?? []));
  const present = new Set(notes.map(({ id }) => id));
  const gone = seeded.map(({ uid }) => uid).filter((uid) => (only?.has(uid) ?? true) && !present.has(uid));
  return { written, gone, containers, withBytes: (items) => Promise.resolve([...items]) };
}

async function notebookDrift(library: Library, manifest: Manifest): Promise<ContainerDrift[]> {
  const seeded = new Map(manifest.containers("notebook").map((notebook) => [notebook.uid, notebook]));
  const drift: ContainerDrift[] = [];
  for (const [uid, row] of await library.table("folders")) {
    if (row.deleted_time) continue;
    const before = seeded.get(uid);
    seeded.delete(uid);
    if (before && before.title === row.title && (before.parentUid ?? "") === row.parent_id) continue;
    const place = { kind: "notebook" as const, path: await library.pathOf(uid) };
    drift.push(before ? { action: "moved", ...place, from: before.path } : { action: "created", ...place });
  }
  return [
    ...drift,
    ...[...seeded.values()].map(({ kind, path }) => ({ action: "deleted" as const, kind, path })),
  ];
}
