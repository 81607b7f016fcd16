import { mapLimited } from "../../core/concurrency.js";
import { digestOf, sha256 } from "../../core/hash.js";
import type { Manifest } from "../../core/manifest.js";
import type { ItemOf } from "../../core/manifest-schema.js";
import { foldersAbove } from "../../core/paths.js";
import { AT_ONCE, type Drive, type Entry, type Folder } from "./drive.js";

type File = ItemOf<"file">;

export class SeededTree {
  readonly files: ReadonlyMap<string, File>;
  /** Each before those inside it. */
  readonly folders: ReadonlySet<string>;
  readonly digest: string;

  constructor(manifest: Manifest) {
    const files = manifest.ofKind("file");
    this.files = new Map(files.map((file) => [file.path, file]));
    this.folders = new Set([
      ...manifest.containers("folder").flatMap(({ path }) => [...foldersAbove(path), path]),
      ...files.flatMap(({ path }) => foldersAbove(path)),
    ]);
    this.digest = digestOf([
      [...this.folders],
      files.map(({ path, sha1, modified }) => [path, sha1, modified]),
    ]);
  }
}

export interface Differences {
  readonly extra: readonly Entry[];
  readonly changed: readonly File[];
  readonly missingFolders: readonly string[];
  readonly missingFiles: readonly File[];
  /** The ETag of each folder in which nothing differs, all the way down. */
  readonly settled: Map<string, string>;
}

/**
 * Compares the drive with the seed. A change moves the ETag of every folder above it, so the scan enters
 * no folder whose ETag is in `known`.
 */
export async function scan(
  drive: Drive,
  root: Folder,
  tree: SeededTree,
  known: ReadonlyMap<string, string>,
  deep: boolean,
): Promise<Differences> {
  const etags = new Map([["", root.etag]]);
  const untouched = new Set<string>();
  const files: Entry[] = [];
  const extra: Entry[] = [];

  for (let level = root.entries; level.length > 0;) {
    const moved: string[] = [];
    for (const entry of level) {
      if (!(entry.isFolder ? tree.folders : tree.files).has(entry.path)) extra.push(entry);
      else if (!entry.isFolder) files.push(entry);
      else if (known.get(entry.path) === entry.etag) untouched.add(entry.path);
      else moved.push(entry.path);
    }
    const listings = await mapLimited(moved, AT_ONCE, async (path) => {
      const folder = await drive.list(path);
      if (folder) etags.set(path, folder.etag);
      return folder?.entries ?? [];
    });
    level = listings.flat();
  }

  const isUntouched = (path: string): boolean =>
    [path, ...foldersAbove(path)].some((up) => untouched.has(up));
  const present = new Set([...etags.keys(), ...files.map(({ path }) => path)]);
  const isMissing = (path: string): boolean => !present.has(path) && !isUntouched(path);
  const missingFolders = [...tree.folders].filter(isMissing);
  const missingFiles = [...tree.files.values()].filter(({ path }) => isMissing(path));
  const verdicts = await mapLimited(files, AT_ONCE, async (entry) => {
    const file = tree.files.get(entry.path);
    return !file || (await isAsSeeded(drive, entry, file, deep)) ? [] : [file];
  });
  const changed = verdicts.flat();

  const settled = new Map([...etags, ...[...known].filter(([path]) => isUntouched(path))]);
  for (const path of [
    ...missingFolders,
    ...[...extra, ...changed, ...missingFiles].map((item) => item.path),
  ]) {
    for (const folder of ["", ...foldersAbove(path)]) settled.delete(folder);
  }
  return { extra, changed, missingFolders, missingFiles, settled };
}

// An overwrite with the same mtime keeps the ETag, so only the checksum proves the content.
async function isAsSeeded(drive: Drive, entry: Entry, file: File, deep: boolean): Promise<boolean> {
  if (entry.size !== file.size || entry.modified !== Date.parse(file.modified)) return false;
  if (file.size === 0) return true;
  if (entry.sha1 !== undefined && !deep) return entry.sha1 === file.sha1;
  return sha256(await drive.download(file.path)) === file.sha256;
}
