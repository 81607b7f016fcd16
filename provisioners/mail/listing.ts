import type { Stats } from "node:fs";
import { GIT_IGNORE } from "../../core/support/files.js";
import { entriesOf, isClosedFolder, type TreeEntry } from "../../core/support/folder-tree.js";
import { sha256 } from "../../core/support/hash.js";
import { MARK_FILE } from "../../core/engine/mark.js";
import type { SeededMaildir } from "./seeded.js";

/** What a Dovecot of the user's keeps beside the mail. Merely reading makes and changes these. */
const KEPT_BY_DOVECOT =
  /(^|\/)(dovecot(-uidlist|-uidvalidity|\.index|\.list\.index|\.mailbox\.log)[\w.]*|maildirfolder)$/;

/** What the root holds, and those of these folders that are open. It follows no symlink. */
export async function listEntries(
  root: string,
  folders: Pick<ReadonlySet<string>, "has">,
): Promise<TreeEntry[]> {
  const entries = await entriesOf(root);
  // The loop reaches what it appends.
  for (const folder of entries) {
    const { path, stats } = folder;
    if (!stats.isDirectory() || !folders.has(path) || isClosedFolder(stats)) continue;
    for (const entry of await entriesOf(folder.location, `${path}/`)) entries.push(entry);
  }
  return entries.filter(({ path, stats }) => !(KEPT_BY_DOVECOT.test(path) && stats.isFile()));
}

/** It moves with every name, and with any change to a file, since no program can set a ctime. */
export function digestOfListing(entries: readonly TreeEntry[]): string {
  const numbers = new Float64Array(3 * entries.length);
  entries.forEach(({ stats }, index) => {
    numbers[3 * index] = stats.mode;
    numbers[3 * index + 1] = stats.ino;
    numbers[3 * index + 2] = stats.isDirectory() ? 0 : stats.ctimeMs;
  });
  return sha256(sha256(new Uint8Array(numbers.buffer)) + entries.map(({ path }) => path).join("\0"));
}

interface SortedEntries {
  /** The seeded files and folders that are there. */
  readonly live: Map<string, Stats>;
  readonly extra: TreeEntry[];
  readonly closed: TreeEntry[];
}

export function sortOut(entries: readonly TreeEntry[], { folders, files }: SeededMaildir): SortedEntries {
  const sorted: SortedEntries = { live: new Map(), extra: [], closed: [] };
  for (const entry of entries) {
    const { path, stats } = entry;
    if (stats.isFile() ? files.has(path) : stats.isDirectory() && folders.has(path)) {
      sorted.live.set(path, stats);
      if (isClosedFolder(stats)) sorted.closed.push(entry);
    } else if (path !== MARK_FILE && (path !== GIT_IGNORE || stats.isDirectory())) sorted.extra.push(entry);
  }
  return sorted;
}
