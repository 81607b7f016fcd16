import { spawn } from "node:child_process";
import { once } from "node:events";
import { open, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { McptestError, systemCode } from "../core/errors.js";
import { inheritOwner, otherOwner, writeAtomically } from "../core/files.js";
import { parseObject } from "../core/json.js";
import { identify, livenessOf, type ProcessIdentity } from "../core/process-identity.js";
import { environmentFor } from "./environment.js";

export interface Launch {
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface ProcessRecord extends ProcessIdentity {
  readonly port: number;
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

  /** The record, if the very process that it names still runs. */
  async running(): Promise<ProcessRecord | undefined> {
    const text = await readFile(this.recordFile, "utf8").catch(() => "");
    const record = parseObject(text) as ProcessRecord | undefined;
    return typeof record?.host === "string" && (await livenessOf(record)) === "running" ? record : undefined;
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
        const record = { ...(await identify(child.pid ?? 0)), port } as ProcessRecord;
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

  /** Whether there was a process to end. */
  async stop(): Promise<boolean> {
    const record = await this.running();
    if (record) await this.end(record);
    await rm(this.recordFile, { force: true });
    return record !== undefined;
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
      for (const deadline = Date.now() + GRACE_MS; Date.now() < deadline;) {
        if ((await livenessOf(record)) !== "running") return;
        await sleep(10);
      }
    }
    throw new McptestError(
      "program",
      `The process ${record.pid} in ${this.folder} does not end.`,
      "Stop it as its owner or as root.",
    );
  }
}
