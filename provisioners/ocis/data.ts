import { McptestError } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { settling, type Change, type Plan } from "../../core/engine/plan.js";
import type { Context } from "../../core/engine/provisioner.js";
import { Refusals } from "../../core/engine/refusals.js";
import type { OcisClient } from "./client.js";
import { confirm } from "./confirm.js";
import { Drive, type Folder } from "./drive.js";
import { listFavorites } from "./favorites.js";
import { giveUpOnAltered, repair } from "./repair.js";
import { scan, type Differences } from "./scan.js";
import { MARK, type OcisEvidence } from "./settings.js";
import { describeShare, listSharedItems, sharesIn, type SharedItem } from "./shares.js";
import { SeededTree } from "./tree.js";

/** The drives in which this process has met a lock. Their tests evidently take locks, which move no ETag. */
const withLocks = new Set<string>();

export async function planData(
  http: OcisClient,
  context: Context,
  manifest: Manifest,
  deep: boolean,
): Promise<Plan> {
  const { memory, reporter, afterFailure, recreating } = context;
  const { checksum } = manifest.data;
  const { login } = http.service;
  if (deep || afterFailure) login?.forgetToken();
  const recorded = memory.evidence as OcisEvidence | undefined;
  const opening = openDrive(http, context, recorded?.driveId);
  // Links and favourites move no ETag, so they take requests of their own. A first login, which makes the drive, goes alone.
  const asking = (): Promise<[SharedItem[], string[]]> =>
    Promise.all([listSharedItems(http), listFavorites(http)]);
  const [{ drive, root }, [sharedItems, favorites]] = await Promise.all([
    opening,
    recorded ? asking() : opening.then(asking),
  ]);
  const foundShares = sharesIn(drive.id, sharedItems);
  const left = recorded?.driveId === drive.id ? recorded.folders : undefined;
  const hasFavorite = favorites.some(
    (id) => id.startsWith(`${drive.id}!`) && !drive.id.endsWith(id.slice(drive.id.length + 1)),
  );
  const hasLock = [root, ...root.entries].some(({ lock }) => lock !== undefined);
  // Whoever was invited may have left a lock of their own.
  const mayHaveLocks =
    hasLock || withLocks.has(drive.id) || foundShares.some(({ permission }) => !permission.link);
  const listsAll = deep || afterFailure || recreating || hasFavorite || mayHaveLocks;
  const seen = listsAll ? [] : (left ?? []);
  // Nothing reaches the trash without moving the root's ETag.
  const isAsLeft = foundShares.length === 0 && seen.find(([path]) => path === "")?.[1] === root.etag;
  if (isAsLeft && recorded?.manifest === checksum)
    return {
      changes: [],
      apply: async () =>
        recorded.issuer === login?.issuer ? undefined : memory.record({ ...recorded, issuer: login?.issuer }),
    };

  const refusals = new Refusals();
  const doubted = new Set<string>();
  let tree = new SeededTree(manifest, refusals);
  // Another manifest leaves standing what was seen of the folders that it does not change.
  let known = new Map(
    seen.flatMap(([path, etag, seed]) => (tree.digestOf(path) === seed ? [[path, etag]] : [])),
  );
  const record = (): Promise<void> =>
    memory.record({
      driveId: drive.id,
      issuer: login?.issuer,
      manifest: refusals.size === 0 ? checksum : undefined,
      folders: [...known.keys()].sort().map((path) => [path, known.get(path) ?? "", tree.digestOf(path)]),
    } satisfies OcisEvidence);
  if (isAsLeft && known.has("")) return { changes: [], apply: record };

  if (recorded) await assertMarked(http, context, root);

  let looks = 0;
  const look = async (): Promise<Plan> => {
    const isFirst = ++looks === 1;
    if (refusals.size > 0) tree = new SeededTree(manifest, refusals);
    const trash = isFirst ? drive.listTrash() : Promise.resolve([]);
    const shares = isFirst ? foundShares : [];
    const before = new Map(isFirst ? left?.map(([path, etag]) => [path, etag]) : []);
    const invitedTo = new Set(shares.filter(({ permission }) => !permission.link).map(({ item }) => item.id));
    const request = { drive, tree, known, doubted, reporter };
    // Only the first look can be a dry run's, so the others may record.
    const listed = isFirst ? new Map([["", root]]) : await confirm(request, record);
    const [differences, trashed] = await Promise.all([
      scan({
        ...request,
        before,
        listed,
        trash,
        invitedTo,
        deep: isFirst && deep,
        doubtsAll: isFirst && (deep || !left),
      }),
      trash,
    ]);
    // Where there is one lock there may be more, in folders that this look has not entered.
    if (differences.locked.length > 0 && !withLocks.has(drive.id)) {
      withLocks.add(drive.id);
      if (isFirst && !listsAll) {
        known.clear();
        looks = 0;
        return look();
      }
    }
    if (trashed.length + shares.length > 0) differences.settled.delete("");
    if (giveUpOnAltered(differences, refusals, doubted)) return look();
    const changes = [...shares.map(describeShare), ...describe(differences, trashed)];
    const apply = async (): Promise<void> => {
      if (changes.length > 0) {
        // After an interruption, our own writes must not pass for a test's. An older ETag stays only where
        // it is all that shows a difference.
        known = new Map([
          ...[...before].filter(([path]) => differences.unexplained.has(path)),
          ...differences.settled,
        ]);
        await record();
      }
      await repair({ drive, manifest, refusals, reporter }, differences, {
        shares,
        hasTrash: trashed.length > 0,
      });
      known = differences.settled;
      await record();
      if (changes.length === 0) refusals.assertNoneAmong(http.service.name, manifest, "file");
    };
    return { changes, apply };
  };
  return settling(http.service.name, look);
}

/** Records the home's new ETag, if nothing else differs. It writes nothing to the server. */
export async function excuseOwnWrites(http: OcisClient, context: Context, manifest: Manifest): Promise<void> {
  const { memory } = context;
  const recorded = memory.evidence as OcisEvidence | undefined;
  if (!recorded) return;
  await memory.record({ ...recorded, folders: recorded.folders.filter(([path]) => path !== "") });
  const plan = await planData(http, context, manifest, false);
  await (plan.changes.length === 0 ? plan.apply() : memory.record(recorded));
}

export async function openDrive(
  http: OcisClient,
  context: Context,
  recordedId?: string,
): Promise<{ drive: Drive; root: Folder }> {
  // The server takes our token for whoever has the name now. Only the password shows that a new drive is ours.
  if (recordedId === undefined) http.service.login?.forgetToken();
  const id = recordedId ?? (await (await import("./user.js")).findPersonalDrive(http, context));
  const drive = new Drive(http, id, context.signal);
  const root = await drive.list("");
  if (root) return { drive, root };
  // A user that was made anew has another drive.
  if (recordedId !== undefined) return openDrive(http, context);
  throw new McptestError(
    "server",
    `${http.service.name} has no WebDAV for the personal drive of "${context.user}" (404).`,
    "Check that a proxy in front passes /dav/spaces/ on.",
  );
}

/** Our record may be out of date. Looking the drive up again checks the mark, or refuses. */
export async function assertMarked(http: HttpClient, context: Context, root: Folder): Promise<void> {
  if (root.owner !== MARK) await (await import("./user.js")).findPersonalDrive(http, context);
}

function describe(
  { locked, extra, changed, changedFolders, missingFolders, missingFiles }: Differences,
  trash: string[],
): Change[] {
  return [
    ...locked.map(({ path }) => ({ action: "delete", item: `lock on ${path || "the drive"}` }) as const),
    ...extra.map(({ path, isFolder }) => ({ action: "delete", item: isFolder ? `${path}/` : path }) as const),
    ...trash.map((path) => ({ action: "delete", item: `trash: ${path}` }) as const),
    ...missingFolders.map((path) => ({ action: "create", item: `${path}/` }) as const),
    ...missingFiles.map(({ path }) => ({ action: "create", item: path }) as const),
    ...changedFolders.map((path) => ({ action: "update", item: `${path}/` }) as const),
    ...changed.map(({ path }) => ({ action: "update", item: path }) as const),
  ];
}
