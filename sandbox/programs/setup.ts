import { join } from "node:path";
import { McptestError } from "../../core/support/errors.js";
import { withLock } from "../../core/support/lock.js";
import type { Plan } from "../../core/engine/plan.js";
import type { Task } from "../../core/support/reporter.js";
import { NeedsSystemPackages, type Program } from "./program.js";
import { CommandFailed, throwIfInterrupted } from "./run.js";
import { systemInstall } from "./system-packages.js";

export interface SetupContext extends Task {
  readonly cache: string;
  /** Asked before each use of apt or brew. */
  readonly confirm: (commandLine: string) => Promise<boolean>;
}

/** Installs what is missing: privately where that works, else with the system's package manager. */
export async function planSetup(programs: readonly Program[], context: SetupContext): Promise<Plan> {
  const paths = await Promise.all(programs.map((program) => program.find(context.cache, context)));
  const missing = programs.filter((_, index) => paths[index] === undefined);
  return {
    changes: missing.map(({ name }) => ({ action: "create", item: name })),
    apply: () => installAll(missing, context),
  };
}

async function installAll(programs: readonly Program[], context: SetupContext): Promise<void> {
  const attempts = await Promise.allSettled(
    programs.map((program) => program.ensure(context.cache, context)),
  );
  const failures: unknown[] = [];
  // One at a time, and only now, so that no progress line runs into a question.
  for (const [index, program] of programs.entries()) {
    const attempt = attempts[index];
    if (attempt?.status !== "rejected") continue;
    await rescue(program, attempt.reason, context).catch((error: unknown) => failures.push(error));
  }
  throwIfInterrupted(context);
  if (failures.length > 0) throw combine(failures);
}

async function rescue(program: Program, failure: unknown, context: SetupContext): Promise<void> {
  throwIfInterrupted(context);
  if (!(failure instanceof NeedsSystemPackages)) throw failure;
  const install = await systemInstall(failure.packages);
  if (!install) throw failure;
  const giveUp = (reason: string, verb = "Run"): McptestError =>
    new McptestError("program", `${failure.message}\n${reason}`, `${verb}: ${install.commandLine}`, {
      cause: failure,
    });

  context.reporter.progress(failure.message);
  if (!(await context.confirm(install.commandLine))) {
    throw giveUp(
      "System packages are installed only after a yes in a terminal, with `mcptest setup --yes`, or where CI is set.",
    );
  }
  // Only after the yes, since sudo logs even a trial and may report it to the administrator.
  if (!(await install.isPossible(context))) {
    throw giveUp("This user cannot install system packages from here.", "Have an administrator run");
  }
  try {
    await withLock(join(context.cache, "system-packages.lock"), context, () => install.run(context));
  } catch (error) {
    throw error instanceof CommandFailed ? giveUp(`Then ${error.message}`, "Fix that, then run") : error;
  }
  await program.ensure(context.cache, context);
}

/** All failures in one error, so that the user need not meet them one run at a time. */
function combine(failures: readonly unknown[]): unknown {
  const explained = failures.filter((failure) => failure instanceof McptestError);
  if (failures.length === 1 || explained.length < failures.length) {
    return failures.find((failure) => !(failure instanceof McptestError)) ?? failures[0];
  }
  const lines = (field: "message" | "hint"): string =>
    [...new Set(explained.map((failure) => failure[field]))].join("\n");
  return new McptestError("program", lines("message"), lines("hint"));
}
