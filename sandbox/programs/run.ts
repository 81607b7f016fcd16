import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { McptestError } from "../../core/support/errors.js";
import { killGroup, spawnGroup } from "../../core/support/process-group.js";
import type { Task } from "../../core/support/reporter.js";
import { redact } from "./redact.js";

const KEPT_LINES = 15;

/** The umask keeps what is installed open to other users. */
const OPEN_TO_ALL = ["/bin/sh", "-c", 'umask 022; exec "$@" </dev/null', "sh"];

export interface RunOptions {
  readonly cwd?: string;
  /** Added to our own environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** Lines that would push the cause out of an error message. */
  readonly noise?: RegExp;
}

/** The message ends with the command's last lines, free of secrets. */
export class CommandFailed extends Error {}

/** Runs a command to its end. Nothing that it started outlives it, the task or this process. */
export async function run(
  command: string,
  args: readonly string[],
  task: Task,
  { cwd, env, noise }: RunOptions = {},
): Promise<void> {
  throwIfInterrupted(task);
  const child = spawnGroup([...OPEN_TO_ALL, command, ...args], { cwd, env: { ...process.env, ...env } });
  await follow(child, command, task, () => killGroup(child), noise);
}

/** For sudo, which asks on our terminal, and package managers, which a hard kill would leave broken. */
export async function runAttached(
  command: string,
  args: readonly string[],
  task: Task,
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  throwIfInterrupted(task);
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  child.stdin.end();
  await follow(child, command, task, () => {
    child.kill();
    child.stdout.destroy();
    child.stderr.destroy();
  });
}

/** Whether a run ended well. An interruption is still thrown. */
export async function succeeds(running: Promise<void>): Promise<boolean> {
  try {
    await running;
    return true;
  } catch (error) {
    if (error instanceof CommandFailed) return false;
    throw error;
  }
}

export function throwIfInterrupted({ signal }: Task): void {
  if (!signal.aborted) return;
  throw new McptestError("interrupted", "The install was interrupted.", "Run the command again.", {
    cause: signal.reason,
  });
}

async function follow(
  child: ChildProcessWithoutNullStreams,
  command: string,
  task: Task,
  stop: () => void,
  noise?: RegExp,
): Promise<void> {
  const lastLines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (raw) => {
      const line = redact(stripVTControlCharacters(raw)).trimEnd();
      if (line === "") return;
      task.reporter.detail(line);
      if (noise?.test(line)) return;
      if (lastLines.push(`  ${line}`) > KEPT_LINES) lastLines.shift();
    });
  }
  task.signal.addEventListener("abort", stop);
  try {
    const [status, signal] = (await once(child, "close")) as [number | null, string | null];
    throwIfInterrupted(task);
    if (status === 0) return;
    const ending = status === null ? `was ended by ${String(signal)}` : `ended with status ${status}`;
    throw new CommandFailed([`${basename(command)} ${ending}.`, ...lastLines].join("\n"));
  } finally {
    task.signal.removeEventListener("abort", stop);
  }
}
