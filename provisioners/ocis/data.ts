import { McptestError } from "../../core/support/errors.js";
import type { HttpClient } from "../../core/support/http.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { NOTHING_TO_DO, settling, type Change, type Plan } from "../../core/engine/plan.js";
import type { Context } from "../../core/engine/provisioner.js";
import { Refusals } from "../../core/engine/refusals.js";
import { confirm } from "./confirm.js";
import { Drive, type Folder } from "./drive.js";
import { giveUpOnAltered, repair } from "./repair.js";
import { scan, type Differences } from "./scan.js";
import { MARK, type OcisEvidence } from "./settings.js";
import { describeShare, listSharedItems, sharesIn } from "./shares.js";
import { SeededTree } from "./tree.js";

export async function planData(
  http: HttpClient,
  context: Context,
  manifest: Manifest,
  deep: boolean,
): Promise<Plan> {
  const { memory, reporter } = context;
  const { checksum } = manifest.data;
  const recorded = memory.evidence as OcisEvidence | undefined;
  const opening = openDrive(http, context, recorded?.driveId);
  // A link moves no ETag, so it takes a request of its own. A first login, which makes the drive, goes alone.
  const sharing = recorded ? listSharedItems(http) : opening.then(() => listSharedItems(http));
  const [{ drive, root }, sharedItems] = await Promise.all([opening, sharing]);
  const foundShares = sharesIn(drive.id, sharedItems);
  const left = recorded?.driveId === drive.id ? recorded.folders : undefined;
  const seen = deep ? [] : (left ?? []);
  // Nothing reaches the trash without moving the root's ETag.
  const isAsLeft = foundShares.length === 0 && seen.find(([path]) => path === "")?.[1] === root.etag;
  if (isAsLeft && recorded?.manifest === checksum) return NOTHING_TO_DO;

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
export async function excuseOwnWrites(http: HttpClient, context: Context, manifest: Manifest): Promise<void> {
  const { memory } = context;
  const recorded = memory.evidence as OcisEvidence | undefined;
  if (!recorded) return;
  await memory.record({ ...recorded, folders: recorded.folders.filter(([path]) => path !== "") });
  const plan = await planData(http, context, manifest, false);
  await (plan.changes.length === 0 ? plan.apply() : memory.record(recorded));
}

export async function openDrive(
  http: HttpClient,
  context: Context,
  recordedId?: string,
): Promise<{ drive: Drive; root: Folder }> {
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
  { extra, changed, changedFolders, missingFolders, missingFiles }: Differences,
  trash: string[],
): Change[] {
  return [
    ...extra.map(({ path, isFolder }) => ({ action: "delete", item: isFolder ? `${path}/` : path }) as const),
    ...trash.map((path) => ({ action: "delete", item: `trash: ${path}` }) as const),
    ...missingFolders.map((path) => ({ action: "create", item: `${path}/` }) as const),
    ...missingFiles.map(({ path }) => ({ action: "create", item: path }) as const),
    ...changedFolders.map((path) => ({ action: "update", item: `${path}/` }) as const),
    ...changed.map(({ path }) => ({ action: "update", item: path }) as const),
  ];
}
