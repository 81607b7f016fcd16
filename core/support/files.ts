import { randomBytes } from "node:crypto";
import { lchownSync, mkdirSync } from "node:fs";
import { access, constants, lchown, open, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { systemCode, unlessMissing } from "./errors.js";
import { readFile, stat } from "./quick-fs.js";

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

/** The path itself or the closest folder above it that exists. */
export async function nearestExisting(path: string): Promise<string> {
  return (await unlessMissing(stat(path))) ? path : nearestExisting(dirname(path));
}

/** When we are root in somebody else's folder: that somebody. Otherwise undefined. */
export async function otherOwner(path: string): Promise<Owner | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const { uid, gid } = await stat(await nearestExisting(path));
  return uid === 0 ? undefined : { uid, gid };
}

/** Hands what root has just made to the owner of the folder that it is in. */
export async function inheritOwner(path: string): Promise<void> {
  const owner = await otherOwner(dirname(path));
  if (owner) await lchown(path, owner.uid, owner.gid);
}

/** Like `mkdir -p`, but each new folder belongs to the owner of the one above. */
export async function makeFolder(path: string, mode = 0o777): Promise<void> {
  if (await unlessMissing(stat(path))) return;
  await makeFolder(dirname(path));
  await makeOneFolder(path, mode);
}

/** Fails with ENOENT where the folder above is missing. */
export async function makeOneFolder(path: string, mode = 0o777): Promise<void> {
  const owner = await otherOwner(dirname(path));
  try {
    // In one step, or whatever is made in the folder meanwhile would take root for its owner.
    mkdirSync(path, { mode });
    if (owner) lchownSync(path, owner.uid, owner.gid);
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}

export interface WriteOptions {
  /** Exact permissions. By default the umask decides. */
  readonly mode?: number;
  /** Fail with ENOENT where the folder is missing. By default it is made. */
  readonly inExistingFolder?: boolean;
  /** The folder for the temporary file, on the same disk. By default the file's own. */
  readonly by?: string;
  /** By default the folder's owner. */
  readonly owner?: Owner;
  readonly modified?: Date;
  /** Wait for the disk, for files that could not be made again after a power cut. */
  readonly durable?: boolean;
}

/** Whether a name is that of a temporary file which a killed `writeAtomically` left behind. */
export function isLeftover(name: string): boolean {
  return /^\.mcptest-[0-9a-f]{12}\.tmp$/.test(basename(name));
}

/** Readers see the old file or the new one, never a part. A symlink at `path` is replaced, not followed. */
export async function writeAtomically(
  path: string,
  data: string | Uint8Array,
  { mode, inExistingFolder, by = dirname(path), owner, modified, durable }: WriteOptions = {},
): Promise<void> {
  if (!inExistingFolder) await makeFolder(dirname(path));
  const temporary = join(by, `.mcptest-${randomBytes(6).toString("hex")}.tmp`);
  const file = await open(temporary, "wx", mode === undefined ? 0o666 : 0o600);
  try {
    await file.writeFile(data);
    const newOwner = owner ?? (await otherOwner(dirname(path)));
    if (newOwner) await file.chown(newOwner.uid, newOwner.gid);
    if (mode !== undefined) await file.chmod(mode);
    if (modified) await file.utimes(modified, modified);
    if (durable) await file.sync();
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}

export function writeJson(path: string, value: unknown, options?: WriteOptions): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, options);
}

export const GIT_IGNORE = ".gitignore";
const IGNORE_ALL = "*\n";
/** What we append to a .gitignore of the user's that lets files through. */
const IGNORE_THE_REST = "\n# Added by mcptest\n*\n";
/** Fixed, so that two seedings are equal in every file, and our file can be told from a user's. */
const IGNORE_MODIFIED = new Date("2026-01-01T00:00:00Z");

/** Keeps a folder that holds secrets or private data out of the user's repository. */
export async function ignoreInGit(folder: string): Promise<void> {
  const path = join(folder, GIT_IGNORE);
  const rules = await unlessMissing(readFile(path, "utf8"));
  if (/^\/?\*\r?$/m.test(rules ?? "")) return;
  const text = rules === undefined ? IGNORE_ALL : rules + IGNORE_THE_REST;
  await writeAtomically(path, text, { modified: IGNORE_MODIFIED, inExistingFolder: true });
}

export async function stopIgnoringInGit(folder: string): Promise<void> {
  const path = join(folder, GIT_IGNORE);
  const rules = await unlessMissing(readFile(path, "utf8"));
  if (rules?.includes(IGNORE_THE_REST)) await writeAtomically(path, rules.replace(IGNORE_THE_REST, ""));
  else if (rules === IGNORE_ALL && (await stat(path)).mtimeMs === IGNORE_MODIFIED.getTime()) await rm(path);
}

/** Throws unless we could write at `path`, or make it. */
export async function assertWritable(path: string): Promise<void> {
  await access(await nearestExisting(path), constants.W_OK);
}
