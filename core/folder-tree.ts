import type { Stats } from "node:fs";
import { lstat, readFile, readdir, readlink } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "./errors.js";
import type { LiveItem } from "./provisioner.js";

interface Entry {
  readonly path: string;
  readonly stats: Stats;
}

/** Each entry below `root`, a folder before its content. It never follows a symlink. */
export async function* walk(
  root: string,
  enter: (path: string, stats: Stats) => boolean = () => true,
  folder = "",
): AsyncIterable<Entry> {
  const paths = ((await unlessMissing(readdir(join(root, folder)))) ?? [])
    .sort()
    .map((name) => (folder ? `${folder}/${name}` : name));
  const entries = await Promise.all(
    paths.map(async (path) => ({ path, stats: await unlessMissing(lstat(join(root, path))) })),
  );
  for (const { path, stats } of entries) {
    if (!stats) continue;
    yield { path, stats };
    if (stats.isDirectory() && enter(path, stats)) yield* walk(root, enter, path);
  }
}

export async function* readFolder(root: string, skip?: (path: string) => boolean): AsyncIterable<LiveItem> {
  for await (const { path, stats } of walk(root, (folder) => !skip?.(folder))) {
    if (skip?.(path)) continue;
    if (stats.isDirectory()) yield { path };
    else if (stats.isSymbolicLink())
      yield { path, properties: { symlink: await readlink(join(root, path)) } };
    else if (stats.isFile()) {
      const properties = { modified: stats.mtime.toISOString() };
      yield { path, content: await readFile(join(root, path)), properties };
    }
  }
}
