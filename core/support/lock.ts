import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { McptestError, systemCode, unlessMissing } from "./errors.js";
import { inheritOwner, makeFolder } from "./files.js";
import { parseObject } from "./json.js";
import { identify, isOfThisBoot, livenessOf, type ProcessIdentity } from "./process-identity.js";
import type { Task } from "./reporter.js";
import { kinshipOf, whereaboutsOf, type Whereabouts } from "./whereabouts.js";
import { readlink, symlink, unlink } from "./quick-fs.js";

interface Holder extends ProcessIdentity {
  /** Version 0.1.0 did not note it. */
  readonly folder?: Whereabouts;
}

const POLL_MS = 25;
/** Long enough for another run to compile Joplin's database driver. */
const PATIENCE_MS = 20 * 60_000;

/**
 * Runs `work` while no other run holds the lock at `path`. The lock is a symlink whose target names its
 * holder: it appears whole in one step, every user can read it, and it needs no room on a full disk.
 */
export async function withLock<T>(path: string, task: Task, work: () => Promise<T>): Promise<T> {
  await makeFolder(dirname(path));
  await acquire(path, task);
  try {
    return await work();
  } finally {
    await unlessMissing(unlink(path));
  }
}

/** What the lock at `path` says. Undefined where there is none, or one that was taken in another folder. */
export async function ticketAt(path: string): Promise<string | undefined> {
  const ticket = await readTicket(path);
  return ticket === undefined || (await wasTakenElsewhere(path, holderOf(path, ticket))) ? undefined : ticket;
}

async function acquire(path: string, task: Task): Promise<void> {
  const [self, folder] = await Promise.all([identify(process.pid), whereaboutsOf(dirname(path))]);
  const ticket = JSON.stringify({ ...self, folder, nonce: randomBytes(4).toString("hex") });
  const deadline = Date.now() + PATIENCE_MS;
  let announced = false;
  while (!(await tryToCreate(path, ticket))) {
    const held = await readTicket(path);
    if (held === undefined) continue;
    const holder = holderOf(path, held);
    const liveness = await livenessOf(holder);
    if (liveness === "ended" || (await wasTakenElsewhere(path, holder))) {
      await breakLock(path, held, task);
      continue;
    }
    const who = `process ${holder.pid}${liveness === "unknown" ? ` on ${holder.host}` : ""}`;
    if (Date.now() > deadline) {
      throw new McptestError(
        "locked",
        `The lock ${path} is still held by ${who} after ${PATIENCE_MS / 60_000} minutes.`,
        "End that run. If it is gone already, delete the lock.",
      );
    }
    if (!announced) task.reporter.progress(`Waiting for ${who}, which holds ${path}`);
    announced = true;
    await sleep(POLL_MS, undefined, { signal: task.signal });
  }
}

/** A lock that was copied or moved with its folder guards nothing here, and its holder will never remove it. */
async function wasTakenElsewhere(path: string, holder: Holder): Promise<boolean> {
  // Another machine has paths and inodes of its own for a folder that we share with it.
  if (!holder.folder || !(await isOfThisBoot(holder))) return false;
  return ["copy", "moved"].includes(await kinshipOf(dirname(path), holder.folder));
}

/** Undefined where the lock has just been released. */
async function readTicket(path: string): Promise<string | undefined> {
  try {
    return await unlessMissing(readlink(path));
  } catch (error) {
    throw systemCode(error) === "EINVAL" ? notALock(path) : error;
  }
}

function holderOf(path: string, ticket: string): Holder {
  const { pid, started, host, boot, folder } = parseObject(ticket) ?? {};
  if (typeof pid !== "number" || typeof started !== "string") throw notALock(path);
  if (typeof host !== "string" || typeof boot !== "string") throw notALock(path);
  return { pid, started, host, boot, folder: folder as Holder["folder"] };
}

function notALock(path: string): McptestError {
  return new McptestError(
    "locked",
    `${path} is in the place of a lock, but is not one that mcptest made.`,
    "Move it away, or delete it if no other run is under way.",
  );
}

async function tryToCreate(path: string, ticket: string): Promise<boolean> {
  try {
    await symlink(ticket, path);
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
  await inheritOwner(path);
  return true;
}

/** Under a lock of its own, or the slower of two waiters would remove the faster one's new lock. */
function breakLock(path: string, staleTicket: string, task: Task): Promise<void> {
  return withLock(`${path}.break`, task, async () => {
    if ((await unlessMissing(readlink(path))) === staleTicket) await unlessMissing(unlink(path));
  });
}

/** Takes the lock, and gives the function that lets it go. */
export function holdLock(path: string, task: Task): Promise<() => Promise<void>> {
  return new Promise((resolve, reject) => {
    const held: Promise<void> = withLock(path, task, () => {
      return new Promise<void>((letGo) => {
        resolve(() => {
          letGo();
          return held;
        });
      });
    });
    held.catch(reject);
  });
}
