import { McptestError } from "../support/errors.js";
import { foldersAbove } from "../support/paths.js";
import { wildcard } from "../support/wildcard.js";
import { ADDRESS_BOOK, CALENDAR } from "./home.js";
import { Manifest } from "./manifest.js";
import type { Container, Item } from "./schema.js";

/** The last one of each manifest, since a run of tests usually names the same items. */
const latest = new WeakMap<Manifest, { key: string; excerpt: Manifest }>();

/**
 * The manifest of an account with only these items. It has their containers, the two collections that the
 * connection names, and each mail account's inbox.
 * @param ids In each, * is any text. Undefined stands for the whole account.
 */
export function excerptOf(manifest: Manifest, ids: readonly string[] | undefined): Manifest {
  if (ids === undefined) return manifest;
  const key = JSON.stringify(ids);
  const known = latest.get(manifest);
  if (known?.key === key) return known.excerpt;
  const items = itemsNamed(manifest, ids);
  const { referenceDate, presets, missingKinds, containers } = manifest.data;
  const isNeeded = neededBy(items, manifest);
  const content = { referenceDate, presets, missingKinds, containers: containers.filter(isNeeded), items };
  const excerpt = Manifest.seal(manifest.folder, content);
  latest.set(manifest, { key, excerpt });
  return excerpt;
}

function itemsNamed(manifest: Manifest, ids: readonly string[]): Item[] {
  if (!Array.isArray(ids) || ids.some((id) => typeof id !== "string"))
    throw new McptestError(
      "usage",
      "`items` is not a list of ids.",
      'Write it as ["timed-event"], or as [].',
    );
  const named = new Set<Item>();
  for (const id of ids as string[]) {
    const pattern = wildcard(id);
    const fitting = manifest.items.filter((item) => pattern.test(item.id));
    // This throws. A partial manifest may lack the item only because its backend is left out.
    if (fitting.length === 0 && !manifest.data.missingKinds) manifest.get(id);
    for (const item of fitting) named.add(item);
  }
  return manifest.items.filter((item) => named.has(item));
}

function neededBy(items: readonly Item[], manifest: Manifest): (container: Container) => boolean {
  const above = new Set(items.flatMap(({ kind, path }) => (kind === "note" ? [] : foldersAbove(path))));
  const parents = new Map(manifest.containers("notebook").map(({ uid, parentUid }) => [uid, parentUid]));
  // The loop reaches what it adds.
  const notebooks = new Set(items.flatMap((item) => (item.kind === "note" ? item.notebookUid : [])));
  for (const uid of notebooks) notebooks.add(parents.get(uid) ?? uid);
  return (container) => {
    if (container.kind === "notebook") return notebooks.has(container.uid);
    const { kind, path } = container;
    const isHome =
      kind === "mailbox" ? /^[^/]+\/INBOX$/.test(path) : path === CALENDAR || path === ADDRESS_BOOK;
    return isHome || above.has(path);
  };
}
