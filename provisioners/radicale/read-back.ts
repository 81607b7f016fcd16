import { FILES_AT_ONCE, mapLimited } from "../../core/support/concurrency.js";
import { McptestError } from "../../core/support/errors.js";
import { sha256 } from "../../core/support/hash.js";
import { alterations } from "./alterations.js";
import { download, type StoredItem } from "./download.js";
import type { CollectionEvidence } from "./evidence.js";
import type { LiveCollection } from "./home.js";
import type { DavItem, Job } from "./job.js";

export const PRODID = /^PRODID:.*/m;

export interface Comparison extends StoredItem {
  readonly item: DavItem;
  readonly fixture: string;
  /** The properties that differ. */
  readonly differences: string[];
}

export async function* compare(
  { home, context, manifest }: Job,
  collection: LiveCollection,
  items: ReadonlyMap<string, DavItem>,
): AsyncIterable<Comparison> {
  for await (const batch of download(home, context.reporter, collection, [...items.keys()])) {
    const comparisons = await mapLimited(batch, FILES_AT_ONCE, async (stored) => {
      const item = items.get(stored.name);
      if (!item) return [];
      const fixture = (await manifest.read(item)).toString();
      return [{ ...stored, item, fixture, differences: alterations(fixture, stored.content.toString()) }];
    });
    yield* comparisons.flat();
  }
}

/**
 * Downloads the items, and adds to the evidence those that are as seeded.
 * @param known What Radicale made of them when they were written.
 */
export async function recognise(
  job: Job,
  collection: LiveCollection,
  items: ReadonlyMap<string, DavItem>,
  evidence: CollectionEvidence,
  known: CollectionEvidence["items"] = {},
): Promise<void> {
  try {
    for await (const { name, etag, content, item, fixture, differences } of compare(job, collection, items)) {
      const earlier = known[name];
      if (differences.length === 0) {
        evidence.items[name] = { sha256: item.sha256, etag };
        const prodid = PRODID.exec(content.toString())?.[0];
        if (item.kind !== "contact" && prodid !== PRODID.exec(fixture)?.[0]) evidence.prodid ??= prodid;
      } else if (earlier?.sha256 === item.sha256 && earlier.altered?.sha256 === sha256(content)) {
        evidence.items[name] = earlier;
      }
    }
  } catch (error) {
    // A dry run has no fixtures yet. The rest then counts as changed, and writing it finds the same fault.
    if (job.deep || !(error instanceof McptestError) || error.code !== "fixtures") throw error;
  }
}
