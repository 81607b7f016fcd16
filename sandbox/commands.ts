import { realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { McptestError, unlessMissing } from "../core/support/errors.js";
import { nearestExisting, otherOwner, type Owner } from "../core/support/files.js";
import { cacheFolder } from "./programs/cache.js";
import { findOnPath } from "./programs/search-path.js";

/** For programs that root installs but another user runs. Root's home is closed to them. */
const SHARED_CACHE = process.platform === "darwin" ? "/Library/Caches/mcptest" : "/var/cache/mcptest";

/** A command from the config, with its program made absolute. */
export async function configuredCommand(
  setting: string,
  [program = "", ...args]: readonly string[],
): Promise<string[]> {
  const path = program.includes("/")
    ? (await unlessMissing(stat(program))) && program
    : await findOnPath(program);
  if (path) return [path, ...args];
  throw new McptestError(
    "program",
    `The program ${program} ${program.includes("/") ? "does not exist" : "is not on PATH"}.`,
    `Correct \`${setting}\`. To give arguments, write it as a list.`,
  );
}

/** The cache for a program that is to run as the owner of `folder`. */
export async function cacheFor(folder: string): Promise<string> {
  const owner = await otherOwner(folder);
  const cache = cacheFolder();
  if (!owner || process.env.MCPTEST_CACHE) return cache;
  return (await canEnter(await realpath(await nearestExisting(cache)), owner)) ? cache : SHARED_CACHE;
}

async function canEnter(folder: string, user: Owner): Promise<boolean> {
  const { mode, uid, gid } = await stat(folder);
  const searchBit = uid === user.uid ? 0o100 : gid === user.gid ? 0o010 : 0o001;
  return (mode & searchBit) !== 0 && (dirname(folder) === folder || canEnter(dirname(folder), user));
}
