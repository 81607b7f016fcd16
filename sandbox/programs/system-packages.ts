import type { Task } from "../../core/support/reporter.js";
import { NeedsSystemPackages, type SystemPackages } from "./program.js";
import { CommandFailed, runAttached, succeeds } from "./run.js";
import { findOnPath } from "./search-path.js";
import { commandLine } from "../../core/support/shell.js";
import { step } from "./step.js";

/** One install through the system's package manager. */
export interface SystemInstall {
  /** What a person would type for it. */
  readonly commandLine: string;
  /** False where we lack the rights and cannot get them. */
  isPossible(task: Task): Promise<boolean>;
  run(task: Task): Promise<void>;
}

/** Undefined where no manager on PATH has the packages. */
export async function systemInstall({ apt, brew }: SystemPackages): Promise<SystemInstall | undefined> {
  if (apt && (await findOnPath("apt-get"))) return withApt(apt);
  if (brew && (await findOnPath("brew"))) return withBrew(brew);
  return undefined;
}

/** Turns the failure of a private install into an error that names the way out. Other errors pass. */
export async function explainFailure(
  error: unknown,
  summary: string,
  packages: SystemPackages,
  hintWithoutManager: string,
): Promise<unknown> {
  if (!(error instanceof CommandFailed)) return error;
  const install = await systemInstall(packages);
  const hint = install ? `Run \`mcptest setup\`, or: ${install.commandLine}` : hintWithoutManager;
  return new NeedsSystemPackages(`${summary}: ${error.message}`, hint, packages, { cause: error });
}

function withApt(packages: readonly string[]): SystemInstall {
  const sudo = isRoot() ? [] : ["sudo"];
  const update = [...sudo, "apt-get", "update"];
  const install = [...sudo, "apt-get", "install", "--yes", "--no-install-recommends", ...packages];
  return {
    commandLine: `${commandLine(update)}; ${commandLine(install)}`,
    isPossible: async (task) => isRoot() || (await sudoCanWork(task)),
    async run(task) {
      // The password prompt comes first, or progress lines would be printed over it.
      if (!isRoot() && process.stdin.isTTY) await runWords(["sudo", "true"], task);
      await step(`Installing ${packages.join(", ")} with apt`, task, async () => {
        // One dead source fails the update, although the others may have all that we need.
        await succeeds(runWords(update, task));
        await runWords(install, task);
      });
    },
  };
}

function withBrew(packages: readonly string[]): SystemInstall {
  const install = ["brew", "install", ...packages];
  return {
    commandLine: commandLine(install),
    // Homebrew refuses to run as root.
    isPossible: () => Promise.resolve(!isRoot()),
    run: (task) => step(`Installing ${packages.join(", ")} with brew`, task, () => runWords(install, task)),
  };
}

/** Without a password, or with one where the user may use sudo and has a terminal to type it in. */
async function sudoCanWork(task: Task): Promise<boolean> {
  if (!(await findOnPath("sudo"))) return false;
  if (await succeeds(runWords(["sudo", "-n", "apt-get", "--version"], task))) return true;
  if (!process.stdin.isTTY) return false;
  try {
    await runAttached("sudo", ["-n", "-v"], task, { LC_ALL: "C" });
    return true;
  } catch (error) {
    if (!(error instanceof CommandFailed)) throw error;
    return /(password|authentication) is required/.test(error.message);
  }
}

function runWords([command = "", ...args]: readonly string[], task: Task): Promise<void> {
  return runAttached(command, args, task, { DEBIAN_FRONTEND: "noninteractive" });
}

function isRoot(): boolean {
  return process.getuid?.() === 0;
}
