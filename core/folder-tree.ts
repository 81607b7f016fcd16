import { isUtf8 } from "node:buffer";
import { lstatSync, type Stats } from "node:fs";
import { chmod, readFile, readdir, readlink, rm } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { McptestError, unlessMissing } from "./errors.js";
import type { LiveItem } from "./provisioner.js";

export class TreeEntry {
  /** @param path Below the root. A name that is not UTF-8 is garbled here. */
  constructor(
    readonly path: string,
    private readonly exact: string | Buffer,
    readonly stats: Stats,
  ) {}

  /** The exact path on disk. Made on demand, since a large listing needs few. */
  get location(): Buffer {
    return Buffer.from(this.exact);
  }
}

const STATS_IN_A_ROW = 500;

/** What a folder holds, in no order, with `prefix` before each name. A missing folder holds nothing. */
export async function entriesOf(folder: string | Buffer, prefix = ""): Promise<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  const base = typeof folder !== "string" && isUtf8(folder) ? folder.toString() : folder;
  for (const name of await namesIn(base)) {
    const exact =
      typeof base === "string" && typeof name === "string"
        ? `${base}/${name}`
        : Buffer.concat([base, "/", name].map((part) => Buffer.from(part)));
    // The thread pool would cost several times as much as the call itself.
    const stats = lstatSync(exact, { throwIfNoEntry: false });
    if (stats) entries.push(new TreeEntry(prefix + name.toString(), exact, stats));
    if (entries.length % STATS_IN_A_ROW === 0) await breathe();
  }
  return entries;
}

async function namesIn(folder: string | Buffer): Promise<string[] | Buffer[]> {
  const names = (await unlessMissing(readdir(folder))) ?? [];
  if (!names.some((name) => name.includes("\uFFFD"))) return names;
  return (await unlessMissing(readdir(folder, { encoding: "buffer" }))) ?? [];
}

/** Each entry below `root`, a folder before its content. It never follows a symlink. */
export async function* walk(
  root: string | Buffer,
  enter: (path: string, stats: Stats) => boolean = () => true,
  prefix = "",
): AsyncIterable<TreeEntry> {
  for (const entry of (await entriesOf(root, prefix)).sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const { path, location, stats } = entry;
    yield entry;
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
    if (!isUtf8(location)) {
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
