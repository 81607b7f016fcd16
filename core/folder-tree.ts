import type { Stats } from "node:fs";
import { chmod, lstat, readFile, readdir, readlink, rm } from "node:fs/promises";
import { McptestError, unlessMissing } from "./errors.js";
import type { LiveItem } from "./provisioner.js";

export interface TreeEntry {
  /** Below the root. A name that is not UTF-8 is garbled here. */
  readonly path: string;
  /** The exact path on disk. */
  readonly location: Buffer;
  readonly stats: Stats;
}

/** Each entry below `root`, a folder before its content. It never follows a symlink. */
export async function* walk(
  root: string | Buffer,
  enter: (path: string, stats: Stats) => boolean = () => true,
  prefix = "",
): AsyncIterable<TreeEntry> {
  const names = (await unlessMissing(readdir(root, { encoding: "buffer" }))) ?? [];
  const entries = names
    .sort((a, b) => a.compare(b))
    .map(async (name) => {
      const location = Buffer.concat([Buffer.from(root), Buffer.from("/"), name]);
      return { path: prefix + name.toString(), location, stats: await unlessMissing(lstat(location)) };
    });
  for (const { path, location, stats } of await Promise.all(entries)) {
    if (!stats) continue;
    yield { path, location, stats };
    if (stats.isDirectory() && enter(path, stats)) yield* walk(location, enter, `${path}/`);
  }
}

export function isClosedFolder(stats: Stats): boolean {
  return stats.isDirectory() && (stats.mode & 0o700) !== 0o700;
}

export function openFolder({ location, stats }: TreeEntry): Promise<void> {
  return chmod(location, stats.mode | 0o700);
}

/** Like `rm -r`, but a folder that a test has made read-only does not stop it. */
export async function removeTree(entry: TreeEntry): Promise<void> {
  if (isClosedFolder(entry.stats)) await openFolder(entry);
  if (entry.stats.isDirectory()) {
    for await (const inner of walk(entry.location)) if (isClosedFolder(inner.stats)) await openFolder(inner);
  }
  await rm(entry.location, { recursive: true, force: true });
}

export async function* readFolder(root: string, skip?: (path: string) => boolean): AsyncIterable<LiveItem> {
  for await (const { path, location, stats } of walk(root, (folder) => !skip?.(folder))) {
    if (skip?.(path)) continue;
    if (!location.equals(Buffer.from(location.toString()))) {
      throw new McptestError(
        "refused",
        `The name of "${path}" in ${root} is not UTF-8, so it cannot be copied.`,
        "Rename it.",
      );
    }
    if (stats.isDirectory()) yield { path };
    else if (stats.isSymbolicLink()) yield { path, properties: { symlink: await readlink(location) } };
    else if (stats.isFile()) {
      yield { path, content: await readFile(location), properties: { modified: stats.mtime.toISOString() } };
    }
  }
}
