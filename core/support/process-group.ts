import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptions } from "node:child_process";

/**
 * Leaves a watcher in the new process group, which kills the group when our end of descriptor 3 closes.
 * The system closes it even when we are killed, and no handler of ours could run.
 */
const WATCHED = `(trap '' TERM; read -r _; kill -s KILL 0) <&3 >/dev/null 2>&1 & exec "$@" 3<&-`;

/** Starts a command in a group of its own, in which nothing outlives the command or this process. */
export function spawnGroup(
  command: readonly string[],
  options: Pick<SpawnOptions, "cwd" | "env">,
): ChildProcessWithoutNullStreams {
  const child = spawn("/bin/sh", ["-c", WATCHED, "mcptest", ...command], {
    ...options,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  return child.once("exit", () => killGroup(child));
}

export function killGroup(child: ChildProcessWithoutNullStreams): void {
  child.stdio[3]?.destroy();
}
