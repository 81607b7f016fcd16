import { spawn } from "node:child_process";
import { once } from "node:events";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { McptestError, systemCode } from "../core/support/errors.js";
import { inheritOwner, otherOwner, writeAtomically } from "../core/support/files.js";
import { parseObject } from "../core/support/json.js";
import { identify, livenessOf, type ProcessIdentity } from "../core/support/process-identity.js";
import { kinshipOf, whereaboutsOf, type Kinship, type Whereabouts } from "../core/support/whereabouts.js";
import { environmentFor } from "./environment.js";
import { originByWatcher } from "./watcher-origin.js";
import { poll } from "../core/support/poll.js";
import { readFile } from "../core/support/quick-fs.js";

export interface Launch {
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface ProcessRecord extends ProcessIdentity {
  readonly port: number;
  /** Version 0.1.0 did not note it. */
  readonly folder?: Whereabouts;
}

/** A running process that the folder's record names, and the folder in which it was started. */
export interface Sighting {
  readonly record: ProcessRecord;
  readonly origin: Whereabouts;
  readonly kinship: Kinship;
}

/**
 * Waits until we have recorded the process, so that a kill of ours leaves none that nobody knows of.
 * A watcher in the same process group then ends the group when the record is deleted or replaced.
 */
const GATE = `
record=$1; shift
read -r ticket || exit 1
( while kill -0 $$ && read -r line <"$record" && [ "$line" = "$ticket" ]; do sleep 1; done; kill 0 ) </dev/null >/dev/null 2>&1 &
exec "$@" </dev/null
`;
const GRACE_MS = 10_000;

/** A process that outlives the command which started it. Its record and log lie in `folder`. */
export class DetachedProcess {
  readonly log: string;
  private readonly recordFile: string;

  constructor(private readonly folder: string) {
    this.log = join(folder, "mcptest-server.log");
    this.recordFile = join(folder, "mcptest-server.json");
  }

  /** The record, if the very process that it names still runs, and serves this very folder. */
  async running(): Promise<ProcessRecord | undefined> {
    const sighting = await this.find();
    return sighting?.kinship === "same" ? sighting.record : undefined;
  }

  /** A record travels with its folder, so its process may serve the original, or a path that is gone. */
  async find(): Promise<Sighting | undefined> {
    const text = await readFile(this.recordFile, "utf8").catch(() => "");
    const record = parseObject(text) as ProcessRecord | undefined;
    if (typeof record?.host !== "string" || (await livenessOf(record)) !== "running") return undefined;
    const origin = record.folder ?? (await originByWatcher(record));
    return origin && { record, origin, kinship: await kinshipOf(this.folder, origin) };
  }

  /** As root it runs the program as the folder's owner, so that what it writes stays theirs. */
  async start({ command, env }: Launch, port: number): Promise<ProcessRecord> {
    await rm(this.log, { force: true });
    const log = await open(this.log, "ax", 0o600);
    try {
      await inheritOwner(this.log);
      const owner = await otherOwner(this.folder);
      const child = spawn("/bin/sh", ["-c", GATE, "mcptest-server", this.recordFile, ...command], {
        cwd: this.folder,
        env: { ...environmentFor(this.folder, owner), ...env },
        stdio: ["pipe", log.fd, log.fd],
        detached: true,
        ...owner,
      });
      await once(child, "spawn");
      child.unref();
      child.stdin?.on("error", () => undefined);
      try {
        const folder = await whereaboutsOf(this.folder);
        const record = { ...(await identify(child.pid ?? 0)), port, folder } as ProcessRecord;
        const ticket = `${JSON.stringify(record)}\n`;
        await writeAtomically(this.recordFile, ticket);
        child.stdin?.write(ticket);
        return record;
      } finally {
        child.stdin?.end();
      }
    } finally {
      await log.close();
    }
  }

  /** Whether there was a process to end. One that served the folder before a move counts. */
  async stop(): Promise<boolean> {
    const sighting = await this.find();
    if (sighting?.kinship === "copy") return false;
    if (sighting) await this.end(sighting.record);
    await rm(this.recordFile, { force: true });
    return sighting !== undefined;
  }

  private async end(record: ProcessRecord): Promise<void> {
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      try {
        process.kill(-record.pid, signal);
      } catch (error) {
        // Another user started it. Without its record, its own watcher ends it.
        if (systemCode(error) === "EPERM") await rm(this.recordFile, { force: true });
        else if (systemCode(error) !== "ESRCH") throw error;
      }
      const hasEnded = async (): Promise<boolean> => (await livenessOf(record)) !== "running";
      if (await poll(hasEnded, { everyMs: 10, forMs: GRACE_MS })) return;
    }
    throw new McptestError(
      "program",
      `The process ${record.pid} in ${this.folder} does not end.`,
      "Stop it as its owner or as root.",
    );
  }
}
