import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { mapLimited } from "../../core/support/concurrency.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { McptestError } from "../../core/support/errors.js";
import { Progress } from "../../core/support/progress.js";
import type { Refusals } from "../../core/engine/refusals.js";
import type { Reporter } from "../../core/support/reporter.js";
import { AT_ONCE, NO_FOLDER, type Drive, type Refused } from "./drive.js";
import type { Differences, Locked } from "./scan.js";
import { endShare, endShares, type Share } from "./shares.js";
import { parentOf } from "./tree.js";

interface Repair {
  readonly drive: Drive;
  readonly manifest: Manifest;
  readonly refusals: Refusals;
  readonly reporter: Reporter;
}

export async function repair(
  { drive, manifest, refusals, reporter }: Repair,
  { locked, extra, changed, changedFolders, missingFolders, missingFiles }: Differences,
  { shares, hasTrash }: { shares: readonly Share[]; hasTrash: boolean },
): Promise<void> {
  // A locked item can be neither written nor deleted, and what a lock has cost shows in the next look.
  if (locked.length > 0) {
    await endShares(drive.http, shares);
    const kept = await mapLimited(locked, AT_ONCE, (item) => removeLock(drive, item));
    if (!kept.every(Boolean)) return drive.emptyTrash();
  }
  // A changed file is deleted too: an overwrite would leave a version behind that no request removes.
  const deleted = [...extra, ...changed];
  const largestFirst = [...changed, ...missingFiles].sort((a, b) => b.size - a.size);
  const create = async (path: string, write: () => Promise<Refused>): Promise<void> => {
    if (refusals.causeAt(path) !== undefined) return;
    const cause = await write();
    // A missing folder was deleted or stored under another name, which the next look shows.
    if (cause === undefined || cause === NO_FOLDER) refusals.noteWrite(path);
    else refusals.add(path, cause);
  };
  const astray = new Set(missingFiles.filter(({ path }) => refusals.wasWritten(path)));
  const uploads = largestFirst.map(
    (file) => () =>
      create(file.path, async () => drive.upload(file, await manifest.read(file), astray.has(file))),
  );
  const purge = hasTrash || deleted.length + changedFolders.length > 0 ? [() => drive.emptyTrash()] : [];

  // The steps of one stage may run at once. Shares end first, so that nobody else writes in between.
  const stages = [
    (locked.length > 0 ? [] : shares).map((share) => () => endShare(drive.http, share)),
    ...byDepth(changedFolders).map((level) => level.map((path) => () => replaceFolder(drive, path))),
    deleted.map((item) => () => drive.delete(item.path)),
    ...byDepth(missingFolders).map((level) =>
      level.map((path) => () => create(path, () => drive.makeFolder(path))),
    ),
    [...purge, ...uploads],
  ];
  const progress = new Progress(reporter, "oCIS: changes", stages.flat().length);
  for (const steps of stages)
    await progress.during(mapLimited(steps, AT_ONCE, (step) => step().then(() => progress.advance())));
  // A listing waits for unfinished uploads, but may carry the ETag of a moment earlier. For any folder but
  // the home, the one above then corrects it.
  if (largestFirst.some(({ path }) => parentOf(path) === "")) await drive.list("");
}

/** Gives false where the item had to go with its folder, which the server deletes whatever is locked in it. */
async function removeLock(drive: Drive, { path, lock }: Locked): Promise<boolean> {
  if (await drive.unlock(path, lock)) return true;
  if (parentOf(path) !== "") return drive.delete(parentOf(path)).then(() => false);
  throw new McptestError(
    "server",
    `"${path}" in ${drive.http.service.name} is locked by another user or an app, and only they can unlock it.`,
    "Have them unlock it, or run `mcptest destroy` and `mcptest recreate`.",
  );
}

/** Moves the content over, which may be a large tree. What will not move is lost, and the next look misses it. */
async function replaceFolder(drive: Drive, path: string): Promise<void> {
  const aside = posix.join(parentOf(path), `mcptest-${randomUUID()}`);
  if (!(await drive.move(path, aside))) return drive.delete(path);
  await drive.makeFolder(path);
  for (const entry of (await drive.list(aside))?.entries ?? [])
    await drive.move(entry.path, path + entry.path.slice(aside.length));
  await drive.delete(aside);
}

function byDepth(paths: readonly string[]): string[][] {
  const levels: string[][] = [];
  for (const path of paths) (levels[path.split("/").length] ??= []).push(path);
  return levels.filter(Boolean);
}

/** Refuses what the server takes and does not keep as it is. Says whether there was any. */
export function giveUpOnAltered(
  { extra, changed, missingFolders, missingFiles }: Differences,
  refusals: Refusals,
  doubted: Set<string>,
): boolean {
  const lost = [...missingFolders, ...missingFiles.map(({ path }) => path)].filter((path) =>
    refusals.isHopeless(path),
  );
  const loosely = (path: string): string => path.replace(/\s/g, "").normalize().toLowerCase();
  const lookalikes = new Map(lost.length > 0 ? extra.map(({ path }) => [loosely(path), path]) : []);
  for (const path of lost) {
    const stored = lookalikes.get(loosely(path));
    refusals.add(
      path,
      `it is stored ${stored ? `as ${JSON.stringify(stored)}` : "under another name, or not at all"}`,
    );
    doubted.add(parentOf(path));
  }
  // One of those may have landed on any other file, even one that shows nothing but a version of it.
  if (lost.length > 0) refusals.allowAnotherWrite();
  const altered = changed.filter(({ path }) => refusals.isHopeless(path));
  for (const { path } of altered) refusals.add(path, "it is stored with other content or another time");
  return lost.length + altered.length > 0;
}
