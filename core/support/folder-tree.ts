import { isUtf8 } from "node:buffer";
import { lstatSync, type Stats } from "node:fs";
import { chmod, readFile, readlink, rmdir, unlink } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { FILES_AT_ONCE, mapLimited } from "./concurrency.js";
import { McptestError, systemCode } from "./errors.js";
import { Progress } from "./progress.js";
import { readdir } from "./quick-fs.js";
import type { Task } from "./reporter.js";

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

/** What the disk says when another program has removed, replaced or filled something since we listed it. */
const OVERTAKEN = ["ENOENT", "ENOTDIR", "EISDIR", "ENOTEMPTY", "EEXIST", "ESTALE"];

/** Undefined where another program came between. The caller has to look again. */
export async function unlessOvertaken<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (OVERTAKEN.includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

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
  const names = (await unlessOvertaken(readdir(folder))) ?? [];
  if (!names.some((name) => name.includes("\uFFFD"))) return names;
  return (await unlessOvertaken(readdir(folder, { encoding: "buffer" }))) ?? [];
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

export async function openFolder({ location, stats }: TreeEntry): Promise<void> {
  await unlessOvertaken(chmod(location, stats.mode | 0o700));
}

/**
 * Like `rm -r`, but a folder that a test has made read-only does not stop it. What another program adds
 * meanwhile stays.
 * @param what Names the files in the progress, as in "Maildir: removed files".
 */
export async function removeTrees(roots: readonly TreeEntry[], task: Task, what: string): Promise<void> {
  const entries = [...roots];
  // The loop reaches what it appends.
  for (const entry of entries) {
    if (!entry.stats.isDirectory()) continue;
    if (isClosedFolder(entry.stats)) await openFolder(entry);
    for (const inner of await entriesOf(entry.location)) entries.push(inner);
  }
  const files = entries.filter(({ stats }) => !stats.isDirectory());
  const progress = new Progress(task.reporter, what, files.length);
  await mapLimited(files, FILES_AT_ONCE, async ({ location }) => {
    task.signal.throwIfAborted();
    await unlessOvertaken(unlink(location));
    progress.advance();
  });
  for (const { location, stats } of entries.reverse())
    if (stats.isDirectory()) await unlessOvertaken(rmdir(location));
}

/** A folder has neither `content` nor `properties`. */
interface FolderEntry {
  readonly path: string;
  readonly content?: Buffer;
  readonly properties?: { readonly symlink: string } | { readonly modified: string };
}

export async function* readFolder(
  root: string,
  skip?: (path: string) => boolean,
): AsyncIterable<FolderEntry> {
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
    else if (stats.isSymbolicLink()) {
      const symlink = await unlessOvertaken(readlink(location));
      if (symlink !== undefined) yield { path, properties: { symlink } };
    } else if (stats.isFile()) {
      const content = await unlessOvertaken(readFile(location));
      if (content) yield { path, content, properties: { modified: stats.mtime.toISOString() } };
    }
  }
}
