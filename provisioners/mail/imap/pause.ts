import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { McptestError, systemCode } from "../../../core/support/errors.js";
import { writeAtomically } from "../../../core/support/files.js";
import { poll } from "../../../core/support/poll.js";
import { listProcesses } from "../../../core/support/process-identity.js";
import type { ImapSettings } from "../settings.js";

/** Tells the next reset that one before it was killed, and has left Dovecot paused. */
export const PAUSE_FILE = "paused";
const GRACE_MS = 2000;

/**
 * Runs `work` while no client has a mailbox open. Those that are logged in get BYE, and a new login waits.
 * A client that stayed would go on with the UIDs and the index that `work` replaces.
 */
export async function whilePaused({ folder, pid }: ImapSettings, work: () => Promise<void>): Promise<void> {
  const master = await pid();
  await writeAtomically(join(folder, PAUSE_FILE), "");
  try {
    if (master !== undefined) await pause(master);
    await work();
  } finally {
    if (master !== undefined) signal(master, "SIGCONT");
    await rm(join(folder, PAUSE_FILE), { force: true });
  }
}

/** Mail that arrived meanwhile would keep the reset from settling. A killed reset is not waited for long. */
export async function afterPause(folder: string): Promise<void> {
  await poll(() => Promise.resolve(!existsSync(join(folder, PAUSE_FILE))), { everyMs: 5, forMs: 30_000 });
}

async function pause(master: number): Promise<void> {
  signal(master, "SIGSTOP");
  const told = new Set<number>();
  const started = Date.now();
  const hasNoSessions = async (): Promise<boolean> => {
    const all = await listProcesses();
    const self = all.find(({ pid }) => pid === master);
    const children = all.filter(({ parent }) => parent === master);
    for (const { pid } of children.filter(({ name }) => name === "imap")) {
      if (Date.now() - started > GRACE_MS) signal(pid, "SIGKILL");
      // A second SIGTERM would end it before it has said BYE.
      else if (!told.has(pid)) signal(pid, "SIGTERM");
      told.add(pid);
    }
    // A child with the master's name has only just been forked, and may be about to become a session.
    return !self || (self.isStopped && !children.some(({ name }) => name === "imap" || name === self.name));
  };
  if (await poll(hasNoSessions, { everyMs: 1, forMs: 30_000 })) return;
  throw new McptestError("server", "Dovecot's sessions do not end.", "Run `mcptest stop`, and then reset.");
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (systemCode(error) !== "ESRCH") throw error;
  }
}
