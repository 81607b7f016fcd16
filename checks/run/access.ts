// What another user may open. It goes by owner, group and mode, since only root could try as that user.
import { execFile } from "node:child_process";
import { realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";

export interface Need {
  readonly verb: keyof typeof BITS;
  readonly path: string;
}

interface Identity {
  readonly uid: number;
  readonly gids: readonly number[];
}

const BITS = { read: 0o4, write: 0o6, run: 0o1 };
const ENTER = 0o1;

/** One line for each file or folder that stands in the user's way. */
export async function accessProblems(user: string, needs: readonly Need[]): Promise<string[]> {
  const identity = await identityOf(user);
  if (!identity) return [`There is no user "${user}" here. Make that user, or correct --user.`];
  if (identity.uid === 0) return [];
  const problems = new Map<string, string>();
  for (const { verb, path } of needs) {
    const obstacle = await obstacleTo(path, BITS[verb], identity);
    if (obstacle === undefined || problems.has(obstacle)) continue;
    const action = verb === "write" ? "read and write" : verb;
    problems.set(
      obstacle,
      `The user "${user}" cannot ${action} ${path}, so the nightly run will fail. ` +
        `Change the owner or the mode of ${obstacle}, or choose another --user.`,
    );
  }
  return [...problems.values()];
}

async function identityOf(user: string): Promise<Identity | undefined> {
  const id = async (option: string): Promise<number[]> =>
    (await promisify(execFile)("id", [option, user])).stdout.trim().split(" ").map(Number);
  const [[uid] = [], gids = []] = await Promise.all([id("-u"), id("-G")]).catch(() => []);
  return uid === undefined ? undefined : { uid, gids };
}

/** The outermost part of the path that shuts the user out. What is missing has to be made in its folder. */
async function obstacleTo(path: string, bits: number, identity: Identity): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  const folder = dirname(real ?? path);
  if (real === undefined) return obstacleTo(folder, bits === BITS.write ? bits : ENTER, identity);
  const above = folder === real ? undefined : await obstacleTo(folder, ENTER, identity);
  const stats = await stat(real);
  const shift = stats.uid === identity.uid ? 6 : identity.gids.includes(stats.gid) ? 3 : 0;
  const wanted = stats.isDirectory() ? bits | ENTER : bits;
  return above ?? (((stats.mode >> shift) & wanted) === wanted ? undefined : real);
}
