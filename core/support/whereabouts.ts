import { systemCode } from "./errors.js";
import { resolveLinks } from "./paths.js";
import { readlink, stat } from "./quick-fs.js";

/** Which folder a lock or a record was made in. With it, a copy of the folder can tell that they are not its own. */
export interface Whereabouts {
  readonly path: string;
  readonly inode: string;
  /** The mount namespace in which the path means something. */
  readonly mounts: string;
}

/**
 * What a folder is to the one that was noted. It has "replaced" that one if only the path is the same. After a
 * move across file systems nothing but the original's absence tells it from a copy.
 */
export type Kinship = "same" | "replaced" | "moved" | "copy";

export async function whereaboutsOf(folder: string): Promise<Whereabouts> {
  const [path, inode, mounts] = await Promise.all([resolveLinks(folder), inodeOf(folder), ourMounts()]);
  return { path, inode, mounts };
}

export async function kinshipOf(folder: string, noted: Whereabouts): Promise<Kinship> {
  const [here, there] = await Promise.all([inodeOf(folder), inodeOf(noted.path)]);
  if (here === there) return here === noted.inode ? "same" : "replaced";
  // A container or another user may know this very folder by a path that tells us nothing.
  if (there === HIDDEN || noted.mounts !== (await ourMounts())) return here === noted.inode ? "same" : "copy";
  return here === noted.inode || there === MISSING ? "moved" : "copy";
}

const [MISSING, HIDDEN] = ["missing", "hidden"];

async function inodeOf(path: string): Promise<string> {
  try {
    const { dev, ino } = await stat(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch (error) {
    if (systemCode(error) === "EACCES") return HIDDEN;
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return MISSING;
    throw error;
  }
}

let mounts: Promise<string> | undefined;

function ourMounts(): Promise<string> {
  return (mounts ??= process.platform === "linux" ? readlink("/proc/self/ns/mnt") : Promise.resolve(""));
}
