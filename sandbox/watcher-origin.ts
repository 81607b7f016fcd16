// A record of version 0.1.0 does not say in which folder its process was started. The watcher's arguments do.
import { execFile } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import { promisify } from "node:util";
import { livenessOf, type ProcessIdentity } from "../core/support/process-identity.js";
import { whereaboutsOf, type Whereabouts } from "../core/support/whereabouts.js";
import { poll } from "../core/support/poll.js";

const WATCHED_FOLDER = /[\0 ]mcptest-server[\0 ](\/.*?)\/mcptest-server\.json[\0 ]/s;
/** Joplin may take this long over its last writes. */
const ENDING_MS = 6000;

const folders = new Map<string, Promise<string | undefined>>();

export async function originByWatcher(server: ProcessIdentity): Promise<Whereabouts | undefined> {
  const key = `${server.pid} ${server.started}`;
  if (!folders.has(key)) folders.set(key, watchedFolder(server));
  const folder = await folders.get(key);
  return folder === undefined ? undefined : whereaboutsOf(folder);
}

async function watchedFolder(server: ProcessIdentity): Promise<string | undefined> {
  const folder = WATCHED_FOLDER.exec(await commandLinesOfGroup(server.pid))?.[1];
  if (folder !== undefined) return folder;
  // The watcher has just told its server to end.
  await poll(async () => (await livenessOf(server)) !== "running", { everyMs: 10, forMs: ENDING_MS });
  return undefined;
}

async function commandLinesOfGroup(group: number): Promise<string> {
  if (process.platform !== "linux") {
    const listing = promisify(execFile)("/bin/ps", ["-ww", "-o", "args=", "-g", String(group)]);
    return (await listing.catch(() => ({ stdout: "" }))).stdout;
  }
  const read = (path: string): Promise<string> => readFile(`/proc/${path}`, "utf8").catch(() => "");
  const pids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const lines = pids.map(async (pid) => {
    const stat = await read(`${pid}/stat`);
    return stat.slice(stat.lastIndexOf(")")).split(" ")[3] === String(group) ? read(`${pid}/cmdline`) : "";
  });
  return (await Promise.all(lines)).join("\n");
}
