import { mapLimited } from "../../core/support/concurrency.js";
import { sha256 } from "../../core/support/hash.js";
import type { HttpResponse } from "../../core/support/http-transport.js";
import { Progress } from "../../core/support/progress.js";
import { contradictions } from "./answer-key.js";
import { wholeText } from "./bulk-body.js";
import type { CollectionEvidence } from "./evidence.js";
import { AT_ONCE } from "./home.js";
import { REAL_ATTENDEE, hasRealAttendee } from "./invitations.js";
import type { DavItem, Repair } from "./job.js";
import { PRODID, compare } from "./read-back.js";

const REFUSALS = [400, 409, 412, 413];
const MOST_QUOTED_LENGTH = 120;

/**
 * Writes each item that the evidence lacks, and reads back what Radicale made of it.
 * @param etags Of the items that are there now.
 * @param known What came of earlier writes.
 */
export async function writeItems(
  repair: Repair,
  etags: ReadonlyMap<string, string>,
  known: CollectionEvidence["items"],
): Promise<void> {
  const { collection, seeded, evidence, refusals, context } = repair;
  const stale = [...seeded].filter(
    ([name, { path }]) => !evidence.items[name] && refusals.causeOf(path) === undefined,
  );
  const progress = new Progress(context.reporter, `Radicale: writing ${collection.name}, item`, stale.length);
  const written = new Map<string, string>();
  const unseen = new Map<string, DavItem>();
  await mapLimited(stale, AT_ONCE, async ([name, item]) => {
    const etag = await write(repair, name, item, etags.get(name));
    progress.advance();
    if (etag === undefined) return;
    written.set(name, etag);
    const earlier = known[name];
    if (earlier?.sha256 === item.sha256 && earlier.etag === etag) evidence.items[name] = earlier;
    else unseen.set(name, item);
  });
  const untrue: string[] = [];
  for await (const { name, etag, content, item, fixture, differences } of compare(
    repair,
    collection,
    unseen,
  )) {
    // With another ETag, somebody has written to it since.
    if (differences.length > 0 && etag !== written.get(name)) continue;
    const contradicted = differences.length > 0 ? contradictions(item, fixture, content.toString()) : [];
    if (contradicted.length > 0) {
      const cause = `it is stored with another ${contradicted.join(", ")}, so its \`expect\` would not hold`;
      refusals.add(item.path, cause);
      untrue.push(name);
      continue;
    }
    const altered = { properties: differences, sha256: sha256(content), keyHolds: true as const };
    evidence.items[name] = { sha256: item.sha256, etag, ...(differences.length > 0 && { altered }) };
  }
  const removal = new Progress(
    context.reporter,
    `Radicale: deleting from ${collection.name}, item`,
    untrue.length,
  );
  await mapLimited(untrue, AT_ONCE, async (name) => {
    await repair.writer.deleteItem(collection.name, name);
    removal.advance();
  });
}

/** The new ETag. Undefined if the item was refused or not as we last saw it, which the next look sorts out. */
async function write(
  repair: Repair,
  name: string,
  item: DavItem,
  etag?: string,
): Promise<string | undefined> {
  const { writer, collection, manifest, evidence, refusals } = repair;
  const { prodid } = evidence;
  const text = (await manifest.read(item)).toString();
  // The builders and the import leave no such address, but a seed can be written without them.
  if (!repair.alone && hasRealAttendee(text)) {
    refusals.add(item.path, `it has ${REAL_ATTENDEE}. Add .invalid to it`);
    if (etag !== undefined) await writer.deleteItem(collection.name, name);
    return undefined;
  }
  const data =
    prodid !== undefined && item.kind !== "contact" && wholeText(item, text)
      ? text.replace(PRODID, () => prodid)
      : text;
  // With an item of ours, a 500 is the server's fault and ends the run.
  const tolerated = item.source === undefined ? REFUSALS : [...REFUSALS, 500];
  const response = await writer.putItem(collection, name, data, etag, tolerated);
  const { status } = response;
  if (status < 300) return response.headers.etag;

  // Radicale lets no PUT change the UID that a name holds.
  const holdsOtherUid = status === 409 && etag !== undefined;
  if (!holdsOtherUid) {
    // Any status but 400 and 413 may be due to another writer, so the item gets a second try.
    refusals.noteWrite(item.path);
    if (status !== 400 && status !== 413 && !refusals.isHopeless(item.path)) return undefined;
    refusals.add(item.path, `${statusOf(response)}. The reason is in ${repair.log ?? "Radicale's log"}.`);
  }
  // Neither a placeholder nor an older version may pass for the item.
  if (etag !== undefined) await writer.deleteItem(collection.name, name);
  return undefined;
}

/** With what the server or a proxy said, less its markup. */
function statusOf({ status, body }: HttpResponse): string {
  const answer = body.toString();
  const words = /no-uid-conflict/.exec(answer)?.[0] ?? answer.replace(/(<[^<>]*>|\s)+/g, " ").trim();
  return words ? `${status} (${words.slice(0, MOST_QUOTED_LENGTH)})` : String(status);
}
