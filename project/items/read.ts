import type { Stored } from "../../core/engine/store.js";
import { KINDS } from "../../core/manifest/kinds.js";
import type { Kind } from "../../core/manifest/schema.js";
import { mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import { sha1 } from "../../core/support/hash.js";
import { pathOf, type Entry } from "../../generators/items/entry.js";
import { present } from "../../generators/items/present.js";
import type { ItemRef, StoredItem } from "../../generators/items/types.js";
import { urlAt } from "../homes.js";
import type { Stage } from "../stage.js";
import type { Baseline } from "./baseline.js";
import { Scene } from "./scene.js";

const AT_ONCE = 4;

export interface Located {
  readonly scene: Scene;
  readonly baseline: Baseline;
  /** Where the test last knew it, by the store's path. */
  readonly path: string;
  /** Undefined where it is gone. */
  readonly live: Entry | undefined;
  /** What an error calls it. */
  readonly name: string;
}

export async function read(stage: Stage, item: ItemRef): Promise<StoredItem> {
  return shown(existing(await locate(stage, item)), stage);
}

export async function stored(stage: Stage, kind: Kind): Promise<StoredItem[]> {
  assertKind(kind);
  const scene = await Scene.of(kind, stage);
  const [store, baseline] = await Promise.all([scene.store(), scene.baseline(stage.manifest)]);
  const items = await mapLimited(await store.list(kind), AT_ONCE, async (listed) => {
    const whole = listed.stat ? { ...listed, bytes: await store.read(listed.path) } : listed;
    const entry = whole.bytes ? whole : await store.get(listed.path);
    return entry ? [await shown(labelled(entry, entry.path, baseline), stage)] : [];
  });
  return items.flat().sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
}

export function shown(entry: Entry, stage: Stage): Promise<StoredItem> {
  return present(entry, urlAt(stage.connection, entry), stage.manifest);
}

export async function locate(stage: Stage, item: ItemRef): Promise<Located> {
  const reference = await referenceOf(stage, item);
  const { kind, path: known, uid, id } = reference;
  const scene = await Scene.of(kind, stage);
  const [store, baseline] = await Promise.all([scene.store(), scene.baseline(stage.manifest)]);
  // An item that the test itself has moved is still found by what the test holds of it. A client's move says where it is.
  const from = "from" in reference && typeof reference.from === "string" ? reference.from : undefined;
  const arranged =
    id === undefined || from !== undefined
      ? undefined
      : [...baseline.arranged.values()].find((one) => one?.id === id);
  const byTitle = async (): Promise<string> =>
    (await store.list(kind)).find((one) => pathOf(one) === known)?.path ?? "";
  const path = arranged?.path ?? (kind === "note" ? (uid ?? (await byTitle())) : known);
  const found = path === "" ? undefined : await store.get(path);
  return {
    scene,
    baseline,
    path: kind === "note" ? path : baseline.knownPathOf(from ?? path),
    live: found && labelled(found, path, baseline),
    name: `The ${kind} ${known}`,
  };
}

export function existing({ live, name, scene }: Located): Entry {
  if (live) return live;
  throw new McptestError(
    "usage",
    `${name} is not in ${scene.target.label}.`,
    "`changes()` shows where it has gone.",
  );
}

/** A file has the `expect` that it was made with for as long as it has those bytes. */
function labelled(item: Stored, knownAt: string, baseline: Baseline): Entry {
  const { id, made, stat } = baseline.labelAt(baseline.knownPathOf(knownAt)) ?? {};
  return { ...item, id, made: item.bytes && stat?.sha1 === sha1(item.bytes) ? made : undefined };
}

type Reference = Exclude<ItemRef, string>;

async function withId(stage: Stage, id: string): Promise<Reference> {
  for (const scene of id.startsWith("added-") ? await Scene.all(stage) : []) {
    const entry = [...(await scene.baseline(stage.manifest)).arranged.values()].find((one) => one?.id === id);
    if (entry) return { kind: entry.kind, path: pathOf(entry), uid: entry.note?.uid, id };
  }
  return stage.manifest.get(id);
}

export async function referenceOf(stage: Stage, item: ItemRef): Promise<Reference> {
  if (typeof item === "string") return withId(stage, item);
  if (Object(item) !== item || typeof item.path !== "string")
    throw new McptestError(
      "usage",
      "That is neither an item nor an id.",
      "If it is a promise, it lacks its `await`.",
    );
  assertKind(item.kind);
  // Two accounts often have the same path, as both copies of an invitation do.
  if (
    "url" in item &&
    typeof item.url === "string" &&
    !item.url.startsWith(urlAt(stage.connection, { kind: item.kind, path: "" }))
  )
    throw new McptestError(
      "usage",
      `The ${item.kind} ${item.path} belongs to another account than "${stage.connection.user}".`,
      "Make the call on the account or the person that gave the item.",
    );
  return item;
}

function assertKind(kind: string): void {
  if (KINDS.some((known) => known === kind)) return;
  throw new McptestError("usage", `There is no kind of item "${kind}".`, `Choose from: ${KINDS.join(", ")}.`);
}
