// What a test writes by itself. Each write goes into the baseline too, so that it is no change.
import type { Store } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { fieldsBetween } from "../../generators/items/compare.js";
import {
  compose,
  composeFile,
  fieldsIn,
  fileFieldsOf,
  naming,
  newId,
  type Fields,
} from "../../generators/items/compose.js";
import { edit } from "../../generators/items/edit.js";
import { placeOf, type Draft, type Entry } from "../../generators/items/entry.js";
import { readingOf } from "../../generators/items/read.js";
import type { AddedItem, ItemRef, StoredItem } from "../../generators/items/types.js";
import type { Stage } from "../stage.js";
import { Baseline } from "./baseline.js";
import { existing, locate, referenceOf, shown, type Located } from "./read.js";
import { Scene } from "./scene.js";

export async function add(stage: Stage, kind: Kind, given: unknown, filePath?: unknown): Promise<AddedItem> {
  const scene = await Scene.of(kind, stage);
  const id = newId(kind);
  const { manifest: setting } = stage;
  const { fields, draft } = await naming(`add.${kind}()`, async () => {
    const fields = kind === "file" ? fileFieldsOf(given) : fieldsIn(given);
    const draft =
      kind === "file"
        ? composeFile(filePath ?? `${id}.txt`, fields, setting)
        : compose(kind, id, fields, setting);
    return { fields, draft: await draft };
  });
  const entry = await scene.inLine(async () => {
    const put = { ...(await write(await scene.store(), draft)), id };
    await note(stage, scene, { put });
    return put;
  });
  const { about = "Added by a test", marker } = fields;
  return {
    ...(await shown(entry, stage)),
    preset: "added",
    about,
    ...(marker !== undefined && { marker }),
  } as AddedItem;
}

export async function change(stage: Stage, item: ItemRef, edits: unknown): Promise<StoredItem> {
  return located(stage, item, async (found) => {
    const { scene, baseline, path } = found;
    const { manifest: setting } = stage;
    const live = existing(found);
    const { problem } = live.kind === "mail" ? { problem: undefined } : await readingOf(live, setting);
    if (problem)
      throw new McptestError(
        "usage",
        `${found.name} cannot be changed. ${problem}`,
        "Remove it, and add another.",
      );
    const draft = await naming("change()", () => edit(live, edits, setting));
    const before = await baseline.at(path);
    const isUntouched =
      before &&
      placeOf(before) === placeOf(live) &&
      Object.keys(await fieldsBetween(before, live, setting)).length === 0;

    const store = await scene.store();
    const written = await replace(store, live, draft);
    // A note's attachments follow from its new body.
    const now = { ...written, ...(written.note && (await store.get(written.path))), id: live.id };
    if (!before) return shown(now, stage);
    // What the client has done to the item before has to stay in sight, so the baseline gets only this edit.
    const put = isUntouched ? now : await editedAlone(before, now, edits, stage);
    if (put.path !== path) await note(stage, scene, { removed: path });
    await note(stage, scene, { put });
    return shown(now, stage);
  });
}

export function remove(stage: Stage, item: ItemRef): Promise<void> {
  return located(stage, item, async (found) => {
    await (await found.scene.store()).remove(existing(found).path);
    await note(stage, found.scene, { removed: found.path });
  });
}

export async function expireSyncToken(stage: Stage, collection: unknown): Promise<void> {
  const scene = await Scene.of("event", stage);
  // A URL or a path from the connection will do too.
  const name = String(collection).replace(/\/$/, "").replace(/.*\//s, "");
  await scene.inLine(async () => (await scene.store()).expireSyncToken?.(name));
}

export function note(
  { project }: Stage,
  { target }: Scene,
  what: Parameters<typeof Baseline.note>[1],
): Promise<void> {
  return Baseline.note(project.state.arrangedIn(target), what);
}

async function write(store: Store, { placement, bytes, made }: Draft): Promise<Entry> {
  return { ...(await store.put(placement, bytes)), bytes, made };
}

async function replace(store: Store, live: Entry, draft: Draft): Promise<Entry> {
  const { placement, bytes, made } = draft;
  if (
    placement.kind === "file" &&
    placement.path !== live.path &&
    (await store.move?.(live.path, placement.path))
  ) {
    const isSame = placement.modified === live.stat?.modified && live.bytes?.equals(bytes);
    const moved = isSame ? await store.get(placement.path) : undefined;
    return moved ? { ...moved, made } : write(store, draft);
  }
  // A mail's flags and mailbox are all that can change, and both are in its path.
  const renamed = placement.kind === "mail" && (await store.move?.(live.path, placement.path));
  const written = (renamed && (await store.get(placement.path))) || (await write(store, draft));
  if (written.path !== live.path) await store.remove(live.path);
  return written;
}

/** It is looked up only once it is this write's turn, since the one before may have changed it. */
async function located<T>(stage: Stage, item: ItemRef, work: (found: Located) => Promise<T>): Promise<T> {
  const reference = await referenceOf(stage, item);
  return (await Scene.of(reference.kind, stage)).inLine(async () => work(await locate(stage, reference)));
}

async function editedAlone(
  before: Entry,
  now: Entry,
  edits: unknown,
  { manifest: setting }: Stage,
): Promise<Entry> {
  if (before.stat) {
    const given = fileFieldsOf(edits);
    const { path } = given.path === undefined ? before : now;
    return given.content === undefined
      ? { ...before, path, etag: undefined }
      : { ...now, path, id: before.id };
  }
  const { placement, bytes } = await edit(before, edits, setting);
  if (placement.kind !== "note") {
    // A store may spell a mailbox's name in its own way.
    const mailbox = (edits as Fields).mailbox === undefined ? undefined : placeOf(now);
    const path = placement.path.replace(/.*(?=\/(cur|new)\/)/s, (given) => mailbox ?? given);
    return { ...before, path, bytes, etag: undefined };
  }
  const notebookUid = placement.notebookUid ?? now.note?.notebookUid;
  return {
    ...before,
    bytes,
    note: { ...before.note, ...placement, notebookUid, modified: now.note?.modified } as Entry["note"],
  };
}
