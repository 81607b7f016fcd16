// A copy of a user's file must not be readable by anybody who cannot read that file.
import type { Stats } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** Whether anybody but root is kept out. A group's rights do not carry over, since the copy may have another group. */
export function isRestricted(stats: Stats): boolean {
  const forAll = stats.isDirectory() ? 0o055 : 0o044;
  return (stats.mode & forAll) !== forAll;
}

/** Whether this folder, or any above it, keeps somebody out. */
export async function liesInPrivate(folder: string): Promise<boolean> {
  let path = await realpath(folder);
  if (isRestricted(await stat(path))) return true;
  while (path !== dirname(path)) {
    path = dirname(path);
    if (((await stat(path)).mode & 0o011) !== 0o011) return true;
  }
  return false;
}
