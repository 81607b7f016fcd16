import { mapLimited } from "../../core/support/concurrency.js";
import { sha256 } from "../../core/support/hash.js";
import { foldersAbove } from "../../core/support/paths.js";
import { Progress } from "../../core/support/progress.js";
import type { Reporter } from "../../core/support/reporter.js";
import { AT_ONCE, wholeSeconds, type Drive, type Entry, type Folder } from "./drive.js";
import { parentOf, type File, type SeededTree } from "./tree.js";

export type Locked = Pick<Entry, "path"> & { readonly lock: string };

export interface Differences {
  readonly locked: readonly Locked[];
  readonly extra: readonly Entry[];
  readonly changed: readonly File[];
  /** Each is replaced by a new folder, which takes over its content. */
  readonly changedFolders: readonly string[];
  readonly missingFolders: readonly string[];
  readonly missingFiles: readonly File[];
  /** The ETag of each folder in which nothing differs, all the way down. */
  readonly settled: Map<string, string>;
  /** The folders in which only the ETag shows that something was written. */
  readonly unexplained: ReadonlySet<string>;
}

export interface Scan {
  readonly drive: Drive;
  readonly tree: SeededTree;
  /** The ETags of folders that were as seeded. */
  readonly known: ReadonlyMap<string, string>;
  /** The ETags that the last run left. Empty once this run has moved them itself. */
  readonly before: ReadonlyMap<string, string>;
  /** Listings that are there already, the root's among them. */
  readonly listed: ReadonlyMap<string, Folder | undefined>;
  /** Where the items in the trash used to be. */
  readonly trash: Promise<readonly string[]>;
  /** The ids of the items that are shared with somebody. An invitation moves the ETags above its item. */
  readonly invitedTo: ReadonlySet<string>;
  readonly deep: boolean;
  /** Whether any file may have an old version. */
  readonly doubtsAll: boolean;
  /** Folders in which a write of ours may have landed on another file, and left a version of it. */
  readonly doubted: ReadonlySet<string>;
  readonly reporter: Reporter;
}

export async function scan(request: Scan): Promise<Differences> {
  const { drive, tree, known, deep, doubted, reporter } = request;
  const descent = await descend(request);
  const { etags, untouched, files, folders, extra } = descent;
  const root = { path: "", lock: request.listed.get("")?.lock };
  const locked = [root, ...folders, ...extra, ...files.map(({ entry }) => entry)].flatMap(({ path, lock }) =>
    lock === undefined ? [] : { path, lock },
  );
  const isUntouched = (path: string): boolean =>
    [path, ...foldersAbove(path)].some((up) => untouched.has(up));
  const present = new Set([...etags.keys(), ...files.map(({ entry }) => entry.path)]);
  const isMissing = (path: string): boolean => !present.has(path) && !isUntouched(path);
  const missingFolders = [...tree.folders].filter(isMissing);
  const missingFiles = [...tree.files.values()].filter(({ path }) => isMissing(path));
  const changed = await select(
    files,
    new Progress(reporter, "oCIS: compared files", files.length),
    async ({ entry, file }) => !(await isAsSeeded(drive, entry, file, deep)),
  );
  const differing = (): string[] => [
    ...missingFolders,
    ...[...extra, ...changed, ...missingFiles].map(({ path }) => path),
  ];

  const unexplained = await unexplainedMoves(request, descent, differing());
  // Writing a file's own bytes and mtime over it shows in nothing but the folder's ETag, and leaves a version.
  const isSuspect = (folder: string): boolean =>
    request.doubtsAll || doubted.has(folder) || unexplained.has(folder);
  const isChanged = new Set(changed);
  const suspects = files.filter(({ file }) => !isChanged.has(file) && isSuspect(parentOf(file.path)));
  const progress = new Progress(reporter, "oCIS: files checked for versions", suspects.length);
  const versioned = await select(suspects, progress, async ({ entry }) => {
    return (await drive.listVersions(entry)).length > 0;
  });

  // What is left may be a custom property. No request lists those, so all that could have one is made anew.
  const renewed = new Set(unexplained);
  for (const { path } of versioned) renewed.delete(parentOf(path));
  for (const { entry } of files) if (entry.hasExtractedMetadata) renewed.delete(parentOf(entry.path));
  const isRenewed = ({ path }: { path: string }): boolean => renewed.has(parentOf(path));
  changed.push(...versioned, ...files.map(({ file }) => file).filter(isRenewed));
  const changedFolders = folders.filter(isRenewed).map(({ path }) => path);

  const settled = new Map([...etags, ...[...known].filter(([path]) => isUntouched(path))]);
  for (const path of [...differing(), ...changedFolders, ...locked.map(({ path }) => path)])
    for (const folder of ["", ...foldersAbove(path), path]) settled.delete(folder);
  return { locked, extra, changed, changedFolders, missingFolders, missingFiles, settled, unexplained };
}

/** The folders whose ETag has moved although nothing in them shows why. */
async function unexplainedMoves(
  { before, trash, invitedTo }: Scan,
  { etags, files, folders }: Descent,
  differing: readonly string[],
): Promise<Set<string>> {
  const causes = [
    ...folders.filter(({ path, etag }) => before.get(path) !== etag),
    ...[...folders, ...files.map(({ entry }) => entry)].filter(({ id }) => invitedTo.has(id)),
  ];
  const explained = new Set(
    [...differing, ...(await trash), ...causes.map(({ path }) => path)].map(parentOf),
  );
  const moved = [...etags].filter(([path, etag]) => (before.get(path) ?? etag) !== etag);
  return new Set(moved.map(([path]) => path).filter((path) => !explained.has(path)));
}

interface Found {
  readonly entry: Entry;
  readonly file: File;
}

interface Descent {
  /** Of each folder that was listed. */
  readonly etags: Map<string, string>;
  readonly untouched: Set<string>;
  readonly files: Found[];
  /** The seeded ones, as the folders above them list them. */
  readonly folders: Entry[];
  readonly extra: Entry[];
}

/** A change moves the ETag of every folder above it, so this enters no folder whose ETag is known. */
async function descend({ drive, tree, known, listed, reporter }: Scan): Promise<Descent> {
  const progress = new Progress(reporter, "oCIS: listed folders", tree.folders.size + 1 - known.size);
  const descent: Descent = { etags: new Map(), untouched: new Set(), files: [], folders: [], extra: [] };
  const enter = async ({ path, etag }: Pick<Entry, "path" | "etag">): Promise<readonly Entry[]> => {
    const early = listed.get(path);
    const folder = early?.etag === etag ? early : await drive.list(path);
    if (folder) descent.etags.set(path, folder.etag);
    progress.advance();
    return folder?.entries ?? [];
  };

  for (let moved = [{ path: "", etag: listed.get("")?.etag ?? "" }]; moved.length > 0;) {
    progress.extend(moved.filter(({ path }) => known.has(path)).length);
    const entries = (await mapLimited(moved, AT_ONCE, enter)).flat();
    moved = [];
    for (const entry of entries) {
      const file = entry.isFolder ? undefined : tree.files.get(entry.path);
      if (file) descent.files.push({ entry, file });
      else if (!entry.isFolder || !tree.folders.has(entry.path) || entry.labels) descent.extra.push(entry);
      else {
        descent.folders.push(entry);
        if (known.get(entry.path) === entry.etag) descent.untouched.add(entry.path);
        else moved.push(entry);
      }
    }
  }
  return descent;
}

async function select(
  found: readonly Found[],
  progress: Progress,
  isWrong: (one: Found) => Promise<boolean>,
): Promise<File[]> {
  const verdicts = await progress.during(
    mapLimited(found, AT_ONCE, (one) => isWrong(one).finally(() => progress.advance())),
  );
  return found.filter((_, index) => verdicts[index]).map(({ file }) => file);
}

/** Whether a listing alone shows that a file is right. */
export function isListedAsSeeded(entry: Entry, file: File): boolean {
  // An overwrite with the same mtime keeps the ETag, so only the checksum proves the content.
  return hasSeededProperties(entry, file) && (file.size === 0 || entry.sha1 === file.sha1);
}

function hasSeededProperties({ size, modified, labels }: Entry, file: File): boolean {
  return size === file.size && modified === wholeSeconds(file.modified) * 1000 && !labels;
}

async function isAsSeeded(drive: Drive, entry: Entry, file: File, deep: boolean): Promise<boolean> {
  if (file.size === 0 || (entry.sha1 !== undefined && !deep)) return isListedAsSeeded(entry, file);
  return hasSeededProperties(entry, file) && sha256(await drive.download(file.path)) === file.sha256;
}
