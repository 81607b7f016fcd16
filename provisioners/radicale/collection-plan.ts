import { mapLimited } from "../../core/concurrency.js";
import { McptestError } from "../../core/errors.js";
import { digestOf } from "../../core/hash.js";
import type { Manifest } from "../../core/manifest.js";
import type { Item } from "../../core/manifest-schema.js";
import type { Change } from "../../core/plan.js";
import type { Home, LiveCollection } from "./home.js";
import { propertiesDiffer, restoreProperties, type SeededCollection } from "./properties.js";
import type { Writer } from "./writer.js";

/** Radicale's listen queue holds five, and a burst past that stalls for seconds. */
export const AT_ONCE = 4;

export interface CollectionEvidence {
  /** The ETag that the collection had when it matched the seed with this digest. */
  settled?: { etag: string; seed: string };
  propertyNames: string[];
  /** Radicale rewrites what it stores, so an ETag can be recorded but not predicted. */
  items: Record<string, { sha256: string; etag: string }>;
}

export interface CollectionPlan {
  readonly changes: Change[];
  /** Brought up to date as `repair` goes. */
  readonly evidence: CollectionEvidence;
  repair(writer: Writer): Promise<void>;
}

interface Look {
  readonly home: Home;
  readonly manifest: Manifest;
  readonly deep: boolean;
}

export async function planCollection(
  look: Look,
  collection: SeededCollection,
  live: LiveCollection | undefined,
  recorded: CollectionEvidence = { propertyNames: [], items: {} },
): Promise<CollectionPlan> {
  const { home, manifest, deep } = look;
  const { path, kind } = collection;
  const seeded = new Map(
    manifest
      .ofKind("event", "task", "contact")
      .filter((item) => item.path.startsWith(`${path}/`))
      .map((item) => [item.path.slice(path.length + 1), item]),
  );
  const seed = digestOf([collection, [...seeded].map(([name, item]) => [name, item.sha256])]);
  if (!deep && live && recorded.settled?.etag === live.etag && recorded.settled.seed === seed) {
    return { changes: [], evidence: recorded, repair: () => Promise.resolve() };
  }

  const usable = live?.kind === kind;
  const etags = usable ? await home.items(live) : new Map<string, string>();
  const wrongProperties = !usable || (await propertiesDiffer(home, collection, recorded.propertyNames));
  // A repair usually brings the old ETag back, and the next look then needs no listing.
  const evidence: CollectionEvidence = { ...recorded, items: {} };
  await mapLimited([...seeded], AT_ONCE, async ([name, item]) => {
    const known = recorded.items[name];
    if (known?.sha256 !== item.sha256 || known.etag !== etags.get(name)) return;
    if (!deep || (await readsAsSeeded(look, path, name, item))) evidence.items[name] = known;
  });
  const extra = [...etags.keys()].filter((name) => !seeded.has(name));
  const stale = [...seeded].filter(([name]) => !evidence.items[name]);

  const changes: Change[] = [
    ...(wrongProperties ? [{ action: live ? "update" : "create", item: `${path}/` } as const] : []),
    ...extra.map((name) => ({ action: "delete", item: `${path}/${name}` }) as const),
    ...stale.map(
      ([name, item]) => ({ action: etags.has(name) ? "update" : "create", item: item.path }) as const,
    ),
  ];
  if (changes.length === 0 && live) evidence.settled = { etag: live.etag, seed };

  const repair = async (writer: Writer): Promise<void> => {
    // With none of our items in it, it may be a symlink to a real user's, whose items must stay.
    const unfamiliar = changes.length > 0 && extra.length === etags.size;
    const replaced = (!usable || unfamiliar) && (await makeAnew(writer, collection, live));
    if (!usable && !replaced) {
      if (live) throw irreplaceable(collection);
      // Something that the listing did not show has the name, so nothing may be written into it.
      return;
    }
    if (unfamiliar && !replaced && extra.length > 0) throw strangersItems(collection);
    if (wrongProperties || replaced) evidence.propertyNames = await restoreProperties(home, collection);
    // First, since an item that a test has renamed still holds its UID.
    await mapLimited(replaced ? [] : extra, AT_ONCE, (name) => writer.deleteItem(path, name));
    await mapLimited(stale, AT_ONCE, async ([name, item]) => {
      const data = (await manifest.read(item)).toString();
      const etag = await writer.putItem(path, name, kind, data, etags.get(name));
      if (etag !== undefined) evidence.items[name] = { sha256: item.sha256, etag };
    });
  };
  return { changes, evidence, repair };
}

async function readsAsSeeded(
  { home, manifest }: Look,
  path: string,
  name: string,
  item: Item,
): Promise<boolean> {
  const { sameContent } = await import("./same-content.js");
  return sameContent((await manifest.read(item)).toString(), (await home.download(path, name)).toString());
}

async function makeAnew(
  writer: Writer,
  { path, kind }: SeededCollection,
  live?: LiveCollection,
): Promise<boolean> {
  if (live && !(await writer.deleteCollection(path))) return writer.emptyCollection(live, kind);
  return writer.createCollection(path, kind);
}

function irreplaceable({ path, kind }: SeededCollection): McptestError {
  return new McptestError(
    "server",
    `"${path}" in Radicale is no longer of the kind ${kind}, and the server forbids replacing it (403).`,
    "Remove it from Radicale's storage folder, or allow permit_delete_collection.",
  );
}

function strangersItems({ path }: SeededCollection): McptestError {
  return new McptestError(
    "refused",
    `"${path}" in Radicale holds only items that are not ours, and the server forbids replacing it (403).`,
    "It may be a link to another user's collection. If it is not, delete its items yourself.",
  );
}
