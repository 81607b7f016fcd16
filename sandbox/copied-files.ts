import { lstat, readFile, readlink, rm } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "../core/support/errors.js";
import { writeAtomically } from "../core/support/files.js";
import { walk } from "../core/support/folder-tree.js";
import { parseObject } from "../core/support/json.js";
import type { Task } from "../core/support/reporter.js";
import { withLockBeside } from "../core/support/shared-file.js";
import type { DetachedProcess } from "./detached-process.js";

/**
 * Leaves a server's folder nothing in common with a copy of it. After `cp -al` both have the same database, which
 * a server writes in place. And a lock that the original's server holds would keep ours out.
 */
export async function partFromCopies(folder: string, server: DetachedProcess): Promise<void> {
  const original = (await server.find())?.record;
  // Each start makes a new log, so it has a hard link only if the folder was copied since.
  if (!original && !(await isLinked(server.log))) return;
  for await (const { path, location, stats } of walk(folder)) {
    if (stats.isFile() && stats.nlink > 1 && join(folder, path) !== server.log)
      await rewriteIfLinked(join(folder, path));
    if (!stats.isSymbolicLink() || !original) continue;
    const holder = parseObject(await readlink(location));
    if (holder?.pid === original.pid && holder.started === original.started) await rm(location);
  }
}

/** `cp -al` of a project gives our own files hard links, and the editor of shared files stops at those. */
export async function makeEditable(path: string, start?: Task & { readonly dryRun: boolean }): Promise<void> {
  if (start?.dryRun === false && (await isLinked(path)))
    await withLockBeside(path, start, () => rewriteIfLinked(path));
}

async function isLinked(path: string): Promise<boolean> {
  return ((await unlessMissing(lstat(path)))?.nlink ?? 1) > 1;
}

async function rewriteIfLinked(path: string): Promise<void> {
  const stats = await unlessMissing(lstat(path));
  if (!stats?.isFile() || stats.nlink === 1) return;
  await writeAtomically(path, await readFile(path), { mode: stats.mode & 0o777, modified: stats.mtime });
}
