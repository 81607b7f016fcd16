import { posix } from "node:path";
import type { ItemChange } from "../../core/changes/change.js";
import { selector } from "../../core/engine/session.js";
import type { ContainerDrift, Drift } from "../../core/engine/store.js";
import { messageAt } from "../../core/manifest/maildir.js";
import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import { contentLines } from "../../core/support/content-lines.js";
import { groupBy } from "../../core/support/group-by.js";
import { sha256 } from "../../core/support/hash.js";
import { foldersAbove } from "../../core/support/paths.js";
import { fieldsBetween } from "../../generators/items/compare.js";
import { pathOf, placeOf, type Entry, type Setting } from "../../generators/items/entry.js";
import { LONGEST_TEXT } from "../../generators/items/read.js";
import type { Stage } from "../stage.js";
import type { Baseline } from "./baseline.js";
import { Scene } from "./scene.js";

/** One item at the start of the test and now. */
interface Pair {
  readonly before?: Entry;
  readonly after?: Entry;
}

export async function changes(stage: Stage, only?: readonly string[]): Promise<ItemChange[]> {
  const isSelected = selector(stage.project, { only });
  const scenes = (await Scene.all(stage)).filter(({ target }) => isSelected(target.name));
  return (await Promise.all(scenes.map((scene) => changesIn(scene, stage)))).flat();
}

async function changesIn(scene: Scene, stage: Stage): Promise<ItemChange[]> {
  const [context, baseline] = await Promise.all([scene.context(), scene.baseline(stage.manifest)]);
  const drift = await scene.target.drift?.(context, baseline.manifest);
  if (!drift) return [];
  const found: ItemChange[] = [];
  for (const pair of withMoves(await pairsOf(drift, baseline, scene)))
    found.push(...(await changeOf(pair, stage.manifest)));
  const containers = containerChanges(drift.containers, found, baseline.places);
  return [...found, ...containers].sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
}

async function pairsOf(drift: Drift, baseline: Baseline, scene: Scene): Promise<Pair[]> {
  const { arranged } = baseline;
  const written = drift.written.filter((item) => !isAsArranged(item, arranged.get(item.path)));
  const isWanted = ({ bytes, stat }: Entry): boolean => !bytes && (!stat?.sha1 || stat.size <= LONGEST_TEXT);
  const live = [
    ...written.filter((item) => !isWanted(item)),
    ...(await drift.withBytes(written.filter(isWanted))),
  ];

  const [listed, gone] = [new Set(drift.written.map(({ path }) => path)), new Set(drift.gone)];
  for (const path of [...arranged.keys()].filter((one) => !listed.has(one) && !gone.has(one))) {
    // What the test has changed or removed, a client may have put back just as it was seeded.
    const restored = baseline.seededAt(path) && (await (await scene.store()).get(path));
    if (restored) live.push(restored);
    else gone.add(path);
  }
  const pairs = await mapLimited([...live, ...gone], FILES_AT_ONCE, async (one): Promise<Pair> =>
    typeof one === "string"
      ? { before: await baseline.at(one) }
      : { before: await baseline.at(one.path), after: one },
  );
  return pairs.filter(({ before, after }) => before ?? after);
}

/** oCIS keeps a file's ETag where an overwrite keeps its time, and where it is made a favourite. */
function isAsArranged({ etag, stat }: Entry, arranged: Entry | undefined): boolean {
  if (etag === undefined || etag !== arranged?.etag) return false;
  return !stat || ((stat.size === 0 || stat.sha1 === arranged.stat?.sha1) && !stat.favorite && !stat.tags);
}

/** Joins each item that is gone with the new one that is the same, by the surest sign first. */
function withMoves(pairs: readonly Pair[]): Pair[] {
  const gone = new Set(pairs.flatMap(({ before, after }) => (before && !after ? before : [])));
  const made = new Set(pairs.flatMap(({ before, after }) => (after && !before ? after : [])));
  const joined = pairs.filter(({ before, after }) => before && after);
  const signs = new Map(
    gone.size * made.size > 0 ? [...gone, ...made].map((entry) => [entry, signsOf(entry)]) : [],
  );
  for (let rank = 0; rank < SIGNS; rank++) {
    const waiting = groupBy(gone, (entry) => signs.get(entry)?.[rank] ?? "");
    for (const after of made) {
      const sign = signs.get(after)?.[rank];
      const before = sign ? waiting.get(sign)?.shift() : undefined;
      if (!before) continue;
      joined.push({ before, after });
      gone.delete(before);
      made.delete(after);
    }
  }
  return [...joined, ...[...gone].map((before) => ({ before })), ...[...made].map((after) => ({ after }))];
}

const SIGNS = 3;

function signsOf({ kind, path, bytes, stat, properties }: Entry): (string | undefined)[] {
  if (kind === "note") return [];
  if (stat) {
    // All empty files are alike, but a move keeps the time.
    const content = stat.size === 0 ? stat.modified : stat.sha1;
    return [properties?.fileid, content && `${content} ${posix.basename(path)}`, content];
  }
  const { mailbox, key } = messageAt(path) ?? {};
  if (kind === "mail") return [key && `${mailbox ?? ""} ${key}`, key, bytes && sha256(bytes)];
  const uid = contentLines(bytes?.toString() ?? "").find(
    ({ name, within }) => name === "UID" && within.length < 3,
  );
  return [uid && `${kind} ${uid.value}`];
}

async function changeOf({ before, after }: Pair, setting: Setting): Promise<ItemChange[]> {
  // For a client, a note that goes to the trash is deleted, and one that is made there was never seen.
  const now = after?.note?.trashed && !before?.note?.trashed ? undefined : after;
  const item = before ?? now;
  if (!item) return [];
  const fields = await fieldsBetween(before, now, setting);
  const isMoved = before && now && placeOf(before) !== placeOf(now);
  if (before && now && !isMoved && Object.keys(fields).length === 0) return [];
  const action = !before ? "created" : !now ? "deleted" : isMoved ? "moved" : "updated";
  const named = { action, kind: (now ?? item).kind, ...(item.id !== undefined && { id: item.id }) } as const;
  const place = isMoved ? { path: pathOf(now), from: pathOf(before) } : { path: pathOf(item) };
  return [{ ...named, ...place, ...(item.note && { uid: item.note.uid }), fields }];
}

/** Those that no item accounts for, and of a tree that was made the leaves, and of one that is gone the root. */
function containerChanges(
  drift: readonly ContainerDrift[],
  items: readonly ItemChange[],
  arranged: readonly string[],
): ItemChange[] {
  const [made, gone] = ["created", "deleted"].map((action) =>
    drift.filter((one) => one.action === action).map(({ path }) => path),
  );
  const filled = new Set(
    [...items.map(({ path }) => path), ...arranged, ...(made ?? [])].flatMap(foldersAbove),
  );
  const left = items.flatMap(({ action, path, from }) => (action === "deleted" ? path : (from ?? [])));
  const [emptied, removed] = [new Set(left.flatMap(foldersAbove)), new Set(gone)];
  const stands = ({ action, path }: ContainerDrift): boolean =>
    action === "created"
      ? !filled.has(path)
      : action === "moved" || !(emptied.has(path) || foldersAbove(path).some((above) => removed.has(above)));
  return drift.filter(stands).map((one) => ({ ...one, fields: {} }));
}
