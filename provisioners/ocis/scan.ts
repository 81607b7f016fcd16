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

export interface Scan {
  readonly drive: Drive;
  readonly tree: SeededTree;
  /** The ETags of folders that were as seeded. */
  readonly known: ReadonlyMap<string, string>;
  /** Listings that are there already, the root's among them. */
  readonly listed: ReadonlyMap<string, Folder | undefined>;
  /** Where the items in the trash used to be. */
  readonly trash: Promise<readonly string[]>;
  readonly deep: boolean;
}

export async function scan(request: Scan): Promise<Differences> {
  const { drive, tree, known, deep } = request;
  const { etags, untouched, files, extra } = await descend(request);
  const isUntouched = (path: string): boolean =>
    [path, ...foldersAbove(path)].some((up) => untouched.has(up));
  const present = new Set([...etags.keys(), ...files.map(({ entry }) => entry.path)]);
  const isMissing = (path: string): boolean => !present.has(path) && !isUntouched(path);
  const missingFolders = [...tree.folders].filter(isMissing);
  const missingFiles = [...tree.files.values()].filter(({ path }) => isMissing(path));
  const changed = await select(
    files,
    async ({ entry, file }) => !(await isAsSeeded(drive, entry, file, deep)),
  );
  const differing = (): string[] => [
    ...missingFolders,
    ...[...extra, ...changed, ...missingFiles].map(({ path }) => path),
  ];

  // Writing a file's own bytes and mtime over it shows in nothing but the folder's ETag, and leaves a version.
  const explained = new Set([...differing(), ...(await request.trash), ...etags.keys()].map(parentOf));
  const isSuspect = (folder: string): boolean => deep || (known.has(folder) && !explained.has(folder));
  const suspects = files.filter(({ file }) => !changed.includes(file) && isSuspect(parentOf(file.path)));
  changed.push(...(await select(suspects, ({ entry }) => drive.hasVersions(entry))));

  const settled = new Map([...etags, ...[...known].filter(([path]) => isUntouched(path))]);
  for (const path of differing()) for (const folder of ["", ...foldersAbove(path)]) settled.delete(folder);
  return { extra, changed, missingFolders, missingFiles, settled };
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
  readonly extra: Entry[];
}

/** A change moves the ETag of every folder above it, so this enters no folder whose ETag is known. */
async function descend({ drive, tree, known, listed }: Scan): Promise<Descent> {
  const descent: Descent = { etags: new Map(), untouched: new Set(), files: [], extra: [] };
  const enter = async ({ path, etag }: Pick<Entry, "path" | "etag">): Promise<readonly Entry[]> => {
    const early = listed.get(path);
    const folder = early?.etag === etag ? early : await drive.list(path);
    if (folder) descent.etags.set(path, folder.etag);
    return folder?.entries ?? [];
  };

  for (let moved = [{ path: "", etag: listed.get("")?.etag ?? "" }]; moved.length > 0;) {
    const entries = (await mapLimited(moved, AT_ONCE, enter)).flat();
    moved = [];
    for (const entry of entries) {
      const file = entry.isFolder ? undefined : tree.files.get(entry.path);
      if (file) descent.files.push({ entry, file });
      else if (!entry.isFolder || !tree.folders.has(entry.path) || entry.isLabelled)
        descent.extra.push(entry);
      else if (known.get(entry.path) === entry.etag) descent.untouched.add(entry.path);
      else moved.push(entry);
    }
  }
  return descent;
}

const parentOf = (path: string): string => foldersAbove(path).at(-1) ?? "";

async function select(found: readonly Found[], isWrong: (one: Found) => Promise<boolean>): Promise<File[]> {
  return (await mapLimited(found, AT_ONCE, async (one) => ((await isWrong(one)) ? [one.file] : []))).flat();
}

// An overwrite with the same mtime keeps the ETag, so only the checksum proves the content.
async function isAsSeeded(drive: Drive, entry: Entry, file: File, deep: boolean): Promise<boolean> {
  if (entry.size !== file.size || entry.modified !== Date.parse(file.modified) || entry.isLabelled)
    return false;
  if (file.size === 0) return true;
  if (entry.sha1 !== undefined && !deep) return entry.sha1 === file.sha1;
  return sha256(await drive.download(file.path)) === file.sha256;
}
