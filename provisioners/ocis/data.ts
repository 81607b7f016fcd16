import { mapLimited } from "../../core/concurrency.js";
import { McptestError } from "../../core/errors.js";
import type { HttpClient } from "../../core/http.js";
import type { Manifest } from "../../core/manifest.js";
import { foldersAbove } from "../../core/paths.js";
import { NOTHING_TO_DO, inTurn, settling, type Change, type Plan } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import { AT_ONCE, Drive, type Folder } from "./drive.js";
import { SeededTree, scan, type Differences } from "./scan.js";
import { MARK, type OcisEvidence } from "./settings.js";

export async function planData(
  http: HttpClient,
  context: Context,
  manifest: Manifest,
  deep: boolean,
): Promise<Plan> {
  const tree = new SeededTree(manifest);
  const recorded = context.memory.evidence as OcisEvidence | undefined;
  const { drive, root } = await openDrive(http, context, recorded?.driveId);
  const holds = !deep && recorded?.driveId === drive.id && recorded.seed === tree.digest;
  let known: ReadonlyMap<string, string> = new Map(holds ? recorded.folders : []);
  // Nothing reaches the trash without moving the root's ETag.
  if (known.get("") === root.etag) return NOTHING_TO_DO;

  // Our record may be out of date. Looking the drive up again checks the mark, or refuses.
  if (root.owner !== MARK && recorded) await (await import("./user.js")).findPersonalDrive(http, context);

  let isFirstLook = true;
  const files = await settling(http.service.name, async () => {
    const trash = isFirstLook ? drive.listTrash() : Promise.resolve([]);
    // After a repair we know which folders have moved, and need not find them one level at a time.
    const listed = isFirstLook
      ? new Map([["", root]])
      : await listAll(
          drive,
          ["", ...tree.folders].filter((path) => !known.has(path)),
        );
    const [differences, trashed] = await Promise.all([
      scan({ drive, tree, known, listed, trash, deep: deep && isFirstLook }),
      trash,
    ]);
    isFirstLook = false;
    if (trashed.length > 0) differences.settled.delete("");
    const apply = async (): Promise<void> => {
      await repair(drive, manifest, differences, trashed.length > 0);
      known = differences.settled;
      await context.memory.record({
        driveId: drive.id,
        seed: tree.digest,
        folders: [...known].sort(),
      } satisfies OcisEvidence);
    };
    return { changes: describe(differences, trashed), apply };
  });
  return deep ? inTurn(await (await import("./shares.js")).planUnsharing(drive), files) : files;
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

async function listAll(drive: Drive, paths: readonly string[]): Promise<Map<string, Folder | undefined>> {
  return new Map(await mapLimited(paths, AT_ONCE, async (path) => [path, await drive.list(path)] as const));
}

function describe({ extra, changed, missingFolders, missingFiles }: Differences, trash: string[]): Change[] {
  return [
    ...extra.map(({ path, isFolder }) => ({ action: "delete", item: isFolder ? `${path}/` : path }) as const),
    ...trash.map((path) => ({ action: "delete", item: `trash: ${path}` }) as const),
    ...missingFolders.map((path) => ({ action: "create", item: `${path}/` }) as const),
    ...missingFiles.map(({ path }) => ({ action: "create", item: path }) as const),
    ...changed.map(({ path }) => ({ action: "update", item: path }) as const),
  ];
}

async function repair(
  drive: Drive,
  manifest: Manifest,
  differences: Differences,
  hasTrash: boolean,
): Promise<void> {
  const { extra, changed, missingFolders, missingFiles } = differences;
  // A changed file is deleted too: an overwrite would leave a version behind that no request removes.
  const deleted = [...extra, ...changed];
  await mapLimited(deleted, AT_ONCE, ({ path }) => drive.delete(path));
  const depthOf = (path: string): number => foldersAbove(path).length;
  for (const depth of [...new Set(missingFolders.map(depthOf))].sort((a, b) => a - b)) {
    const level = missingFolders.filter((path) => depthOf(path) === depth);
    await mapLimited(level, AT_ONCE, (path) => drive.makeFolder(path));
  }
  const largestFirst = [...changed, ...missingFiles].sort((a, b) => b.size - a.size);
  const uploads = largestFirst.map((file) => async () => drive.upload(file, await manifest.read(file)));
  const purge = hasTrash || deleted.length > 0 ? [() => drive.emptyTrash()] : [];
  await mapLimited([...purge, ...uploads], AT_ONCE, (request) => request());
}
