import { McptestError } from "../../core/support/errors.js";
import { listed } from "../../core/engine/refused-items.js";
import { digestOf } from "../../core/support/hash.js";
import type { Change } from "../../core/engine/plan.js";
import { isInKey } from "./answer-key.js";
import type { CollectionEvidence } from "./evidence.js";
import type { LiveCollection } from "./home.js";
import { invitationsIn, type Invitation } from "./invitations.js";
import type { DavItem, Job } from "./job.js";
import type { ListedCollection } from "./listing.js";
import { hasLanded } from "./pending-load.js";
import { hasMark, propertiesDiffer, type SeededCollection } from "./properties.js";
import { recognise } from "./read-back.js";

/** How one collection differs from its seed. */
export interface Findings {
  readonly wanted: SeededCollection;
  readonly live?: LiveCollection;
  readonly seeded: ReadonlyMap<string, DavItem>;
  /** Of the items that are there, by name. */
  readonly etags: ReadonlyMap<string, string>;
  /** The names of the seeded items that are missing or changed. */
  readonly stale: readonly string[];
  /** Among the items that are changed or extra. */
  readonly invitations: readonly Invitation[];
  readonly wrongProperties: boolean;
  /** If not, it may be a symlink to a real user's collection, whose items must stay. */
  readonly familiar: boolean;
  /** Only of the items that were seen to be right. */
  readonly evidence: CollectionEvidence;
  /** What was recorded of the items before. */
  readonly known: CollectionEvidence["items"];
}

export interface CollectionPlan {
  readonly changes: Change[];
  readonly evidence: CollectionEvidence;
  /** Undefined where nothing differs. */
  readonly findings?: Findings;
}

export async function planCollection(
  job: Job,
  wanted: SeededCollection,
  seeded: ReadonlyMap<string, DavItem>,
  listed: ListedCollection | undefined,
  { loading, ...recorded }: CollectionEvidence = { propertyNames: [], items: {} },
): Promise<CollectionPlan> {
  const { home, deep, refusals } = job;
  const { path } = wanted;
  const isOutdated = loading && loading.etag === listed?.etag && (await hasLanded(job, path, loading));
  const live: ListedCollection | undefined = isOutdated ? await home.collection(path) : listed;
  // The look that confirms a repair asks the server.
  delete recorded.files;
  forgetUnproven(recorded, seeded);
  const seed = digestOf([wanted, [...seeded].map(([name, item]) => [name, item.sha256])]);
  if (!deep && live && recorded.settled?.etag === live.etag && recorded.settled.seed === seed)
    return { changes: [], evidence: { ...recorded, files: live.files } };

  const usable = live?.kind === wanted.kind;
  const etags = usable ? await home.items(live) : new Map<string, string>();
  const wrongProperties = !usable || (await propertiesDiffer(home, wanted, recorded.propertyNames));
  // The items of a user's export have the names that they have in the user's real collection.
  const hasOurNames = [...seeded].some(([name, { source }]) => source === undefined && etags.has(name));
  const familiar = usable && (hasOurNames || (await hasMark(home, path)));
  // A repair usually brings the old ETag back, and the next look then needs no listing.
  const evidence: CollectionEvidence = { ...recorded, items: {} };
  const toRead = new Map<string, DavItem>();
  for (const [name, item] of seeded) {
    const known = recorded.items[name];
    if (!familiar || !etags.has(name)) continue;
    const [sameFixture, sameOnServer] = [known?.sha256 === item.sha256, known?.etag === etags.get(name)];
    // Where just one of them has changed, the item is stale, even if a lenient comparison would not show it.
    if (sameFixture !== sameOnServer) continue;
    if (known && sameFixture && !deep) evidence.items[name] = known;
    // Where both have, an interrupted run may have written it.
    else toRead.set(name, item);
  }
  if (live) await recognise(job, live, toRead, evidence, recorded.items);

  const lacking = [...seeded.keys()].filter((name) => !evidence.items[name]);
  const stale = lacking.filter((name) => refusals.causeOf(`${path}/${name}`) === undefined);
  const extra = [...etags.keys()].filter((name) => !seeded.has(name));
  const changes: Change[] = [
    ...(wrongProperties ? [{ action: live ? "update" : "create", item: `${path}/` } as const] : []),
    ...extra.map((name) => ({ action: "delete", item: `${path}/${name}` }) as const),
    ...stale.map(
      (name) => ({ action: etags.has(name) ? "update" : "create", item: `${path}/${name}` }) as const,
    ),
  ];
  if (changes.length > 0) {
    const touched = [...extra, ...stale.filter((name) => etags.has(name))];
    const findings = {
      wanted,
      live,
      seeded,
      etags,
      stale,
      invitations: familiar ? await invitationsIn(job, live, touched) : [],
      wrongProperties,
      familiar,
      evidence,
      known: recorded.items,
    };
    if (!job.recreating) refuseSeededInvitations(findings);
    return { changes, evidence, findings };
  }
  if (!live || lacking.length > 0) return { changes, evidence };
  return { changes, evidence: { ...evidence, settled: { etag: live.etag, seed }, files: live.files } };
}

/** Earlier versions accepted an item that Radicale had altered, whether or not its `expect` still held. */
function forgetUnproven(recorded: CollectionEvidence, seeded: ReadonlyMap<string, DavItem>): void {
  const all = Object.entries(recorded.items);
  const trusted = all.filter(([name, { altered }]) => {
    const item = altered && !altered.keyHolds ? seeded.get(name) : undefined;
    return !item || !altered?.properties.some((property) => isInKey(item, property));
  });
  if (trusted.length === all.length) return;
  recorded.items = Object.fromEntries(trusted);
  delete recorded.settled;
}

/** Earlier versions seeded a user's events with their real addresses. Replacing those is left to `recreate`. */
function refuseSeededInvitations({ wanted, seeded, invitations, known }: Findings): void {
  const paths = invitations
    .filter(({ name }) => known[name] && known[name].sha256 !== seeded.get(name)?.sha256)
    .map(({ name }) => `${wanted.path}/${name}`);
  if (paths.length === 0) return;
  throw new McptestError(
    "refused",
    listed(
      "These seeded events have attendees with real addresses, whom Radicale may mail if they are rewritten:",
      paths,
    ),
    "Run `mcptest recreate`. It replaces them in a way that mails none of these people.",
  );
}
