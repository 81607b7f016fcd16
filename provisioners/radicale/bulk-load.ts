import { rename as renameFile } from "node:fs/promises";
import { join } from "node:path";
import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import { MOST_WRITES } from "../../core/engine/plan.js";
import { Progress, roughly } from "../../core/support/progress.js";
import { bodyOf, namesOnArrival, partsOf, UNFIT_FOR_URL, type Part } from "./bulk-body.js";
import { AT_ONCE, type LiveCollection } from "./home.js";
import { hasRealAttendee } from "./invitations.js";
import type { Repair } from "./job.js";
import { hasLanded } from "./pending-load.js";

/** The time that a load gets before it counts as failed. Radicale itself needs about 1.5 ms an item. */
const DEADLINE_MS_PER_ITEM = 45;
/** How long a load whose answer was lost may take to show, before it counts as never received. */
const UNHEARD = { leastMs: 5000, msPerItem: 6, timesAsLong: 4 };
/** With fewer, a load would save next to nothing. */
export const FEWEST_CHANGES = 50;
const TELL_MS = 3000;

export interface Damage {
  readonly missing: number;
  readonly changed: number;
  readonly extra: number;
}

type Outcome = "loaded" | "overtaken" | "refused" | "too large" | "forbidden";

/**
 * Replaces the collection in one request, where it has many changes and the server takes it.
 * Gives the parts that went in, or "overtaken" if the collection is no longer as it was seen.
 */
export async function loadInBulk(repair: Repair, damage: Damage): Promise<Part[] | "overtaken" | undefined> {
  const { seeded, manifest, context } = repair;
  const { missing, changed, extra } = damage;
  let { collection } = repair;
  const changes = missing + changed + extra;
  const isAllowed = repair.alone || seeded.size <= MOST_WRITES || changes > MOST_WRITES;
  // Only a new item makes Radicale search the whole collection. Any other change is cheap.
  const lacksMany = missing >= FEWEST_CHANGES;
  const pays = lacksMany || changes >= Math.max(FEWEST_CHANGES, seeded.size / 4);
  if (!isAllowed || !pays || repair.loaded.has(collection.name)) return undefined;

  const read = await mapLimited([...seeded], FILES_AT_ONCE, async ([name, item]) => {
    return { name, item, text: (await manifest.read(item)).toString() };
  });
  let parts = partsOf(read.filter(({ text }) => repair.alone || !hasRealAttendee(text)));
  const fit = parts.filter(({ item }) => !UNFIT_FOR_URL.test(item.uid));
  if (fit.length < parts.length && !(await canRenameAny(repair))) parts = fit;
  let inPlace: Part[] | undefined;
  // A load must leave less to do than the repair. All that a placeholder spares is that search.
  const leftToDo = (): number => seeded.size - parts.filter(({ whole }) => lacksMany || whole).length;
  while (inPlace || leftToDo() < changes) {
    const outcome = await send(repair, collection, parts);
    if (outcome === "overtaken") return outcome;
    if (outcome === "forbidden") {
      context.reporter.warn(
        `Radicale forbids writing "${collection.name}" as a whole, so its items are written one by one, ` +
          "which is slow. Allow permit_overwrite_collection to speed it up.",
      );
      break;
    }
    if (outcome === "loaded") {
      inPlace = parts;
      const stranded = await rename(repair, parts);
      if (stranded.size === 0) break;
      // Some versions store a name that they then refuse in any request, so only another load removes it.
      parts = parts.filter((part) => !stranded.has(part));
      collection = (await repair.home.collection(collection.name)) ?? collection;
    } else if (parts.some(({ whole }) => whole !== undefined)) {
      // Radicale does not say which item it objects to. Their own PUTs will.
      parts = parts.map(({ name, item }) => ({ name, item }));
    } else if (outcome === "too large" && parts.length >= FEWEST_CHANGES) {
      parts = parts.slice(0, parts.length / 2);
    } else break;
  }
  repair.loaded.add(collection.name);
  return inPlace;
}

async function send(repair: Repair, collection: LiveCollection, parts: readonly Part[]): Promise<Outcome> {
  const { home, writer, evidence, context } = repair;
  const { etag } = collection;
  evidence.loading = { etag, until: Date.now() + UNHEARD.leastMs + UNHEARD.msPerItem * parts.length };
  await repair.checkpoint();

  const started = performance.now();
  const ticker = setInterval(() => {
    const spent = roughly(performance.now() - started);
    context.reporter.progress(
      `Radicale: loading ${parts.length} items into ${collection.name}, ${spent} so far`,
    );
  }, TELL_MS);
  let status: number;
  try {
    const body = bodyOf(collection.kind === "calendar", parts);
    ({ status } = await writer.replaceCollection(collection, body, DEADLINE_MS_PER_ITEM * parts.length));
  } catch (error) {
    if (!(error instanceof McptestError) || error.code !== "unreachable") throw error;
    // A proxy may give up while Radicale goes on, and a server may hang up on a body over its limit.
    clearInterval(ticker);
    const until = Date.now() + UNHEARD.timesAsLong * (performance.now() - started);
    const landed = await hasLanded(repair, collection.name, { etag, until });
    delete evidence.loading;
    return landed ? "overtaken" : "too large";
  } finally {
    clearInterval(ticker);
  }
  delete evidence.loading;
  if (status < 300) return "loaded";
  if (status === 403) return "forbidden";
  if (status === 413) return "too large";
  // 412 is also the answer to an item over the size limit.
  if (status === 412 && (await home.collection(collection.name))?.etag !== collection.etag)
    return "overtaken";
  return "refused";
}

/** Whether an item can be taken from a name such as urn:uuid:1.vcf. */
async function canRenameAny({ home, collection, folder }: Repair): Promise<boolean> {
  if (folder !== undefined) return true;
  const path = home.pathOf(collection.name, "urn:uuid:probe");
  return (await home.http.send({ method: "HEAD", path, expect: [200, 400, 403, 404] })).status === 404;
}

/** Gives each item the name that the manifest has for it. After one failure, returns all that lack theirs. */
async function rename(repair: Repair, parts: readonly Part[]): Promise<Set<Part>> {
  const { home, writer, collection, folder, context } = repair;
  const doubtful = parts.filter((part) => part.name !== namesOnArrival(part)[0]);
  if (doubtful.length === 0) return new Set();
  const names = await home.items(collection);
  const moves = doubtful.flatMap((part) => {
    const from = namesOnArrival(part).find((name) => names.has(name));
    return from === undefined || from === part.name ? [] : [{ part, from }];
  });
  const progress = new Progress(
    context.reporter,
    `Radicale: naming in ${collection.name}, item`,
    moves.length,
  );
  const failures: Part[] = [];
  await mapLimited(moves, AT_ONCE, async ({ part, from }) => {
    if (failures.length > 0) return;
    if (folder !== undefined && UNFIT_FOR_URL.test(from))
      await renameFile(join(folder, collection.name, from), join(folder, collection.name, part.name));
    else if (!(await writer.renameItem(collection.name, from, part.name))) failures.push(part);
    progress.advance();
  });
  return new Set(failures.length > 0 ? moves.map(({ part }) => part) : []);
}
