import { mapLimited } from "../../core/concurrency.js";
import { McptestError } from "../../core/errors.js";
import type { HttpClient } from "../../core/http.js";
import type { Manifest } from "../../core/manifest.js";
import { foldersAbove } from "../../core/paths.js";
import { NOTHING_TO_DO, settling, type Change, type Plan } from "../../core/plan.js";
import type { Context } from "../../core/provisioner.js";
import { AT_ONCE, Drive, type Folder } from "./drive.js";
import { SeededTree, scan, type Differences } from "./scan.js";
import type { OcisEvidence } from "./settings.js";

export function planData(
  http: HttpClient,
  context: Context,
  manifest: Manifest,
  deep: boolean,
): Promise<Plan> {
  const tree = new SeededTree(manifest);
  return settling(http.service.name, async () => {
    const recorded = context.memory.evidence as OcisEvidence | undefined;
    const { drive, root } = await openDrive(http, context, recorded?.driveId);
    const holds = !deep && recorded?.driveId === drive.id && recorded.seed === tree.digest;
    const known = new Map(holds ? recorded.folders : []);
    // Nothing reaches the trash without moving the root's ETag.
    if (known.get("") === root.etag) return NOTHING_TO_DO;

    const [differences, trash] = await Promise.all([scan(drive, root, tree, known, deep), drive.listTrash()]);
    if (trash.length > 0) differences.settled.delete("");
    const apply = async (): Promise<void> => {
      await repair(drive, manifest, differences);
      if (trash.length + differences.extra.length + differences.changed.length > 0) await drive.emptyTrash();
      const folders = [...differences.settled].sort();
      await context.memory.record({ driveId: drive.id, seed: tree.digest, folders } satisfies OcisEvidence);
    };
    return { changes: describe(differences, trash), apply };
  });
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

function describe({ extra, changed, missingFolders, missingFiles }: Differences, trash: string[]): Change[] {
  return [
    ...extra.map(({ path, isFolder }) => ({ action: "delete", item: isFolder ? `${path}/` : path }) as const),
    ...trash.map((path) => ({ action: "delete", item: `trash: ${path}` }) as const),
    ...missingFolders.map((path) => ({ action: "create", item: `${path}/` }) as const),
    ...missingFiles.map(({ path }) => ({ action: "create", item: path }) as const),
    ...changed.map(({ path }) => ({ action: "update", item: path }) as const),
  ];
}

async function repair(drive: Drive, manifest: Manifest, differences: Differences): Promise<void> {
  const { extra, changed, missingFolders, missingFiles } = differences;
  // A changed file is deleted too: an overwrite would leave a version behind that no request removes.
  await mapLimited([...extra, ...changed], AT_ONCE, ({ path }) => drive.delete(path));
  const depthOf = (path: string): number => foldersAbove(path).length;
  for (const depth of [...new Set(missingFolders.map(depthOf))].sort((a, b) => a - b)) {
    const level = missingFolders.filter((path) => depthOf(path) === depth);
    await mapLimited(level, AT_ONCE, (path) => drive.makeFolder(path));
  }
  const largestFirst = [...changed, ...missingFiles].sort((a, b) => b.size - a.size);
  await mapLimited(largestFirst, AT_ONCE, async (file) => drive.upload(file, await manifest.read(file)));
}
