import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { McptestError } from "../../core/support/errors.js";
import type { Task } from "../../core/support/reporter.js";
import { run, type RunOptions } from "./run.js";
import { findOnPath } from "./search-path.js";

/** Runs npm on the package in `folder`, and on no other. */
export async function npm(
  folder: string,
  args: readonly string[],
  task: Task,
  { env, noise }: Omit<RunOptions, "cwd"> = {},
): Promise<void> {
  // A service or an editor may start us with a PATH that lacks Node's own folder.
  const nodeFolder = dirname(process.execPath);
  const command = (await findOnPath("npm")) ?? join(nodeFolder, "npm");
  if (!existsSync(command)) {
    throw new McptestError(
      "program",
      `npm is neither on PATH nor in ${nodeFolder}.`,
      "Install it with your package manager, for example: sudo apt-get install npm",
    );
  }
  // Under `npm run` or `npx` we inherit the caller's options as variables, so those that matter are named.
  const options = [`--prefix=${folder}`, "--global=false", "--dry-run=false", "--update-notifier=false"];
  const PATH = [process.env.PATH, nodeFolder].filter(Boolean).join(delimiter);
  await run(command, [...options, ...args], task, { cwd: folder, env: { PATH, ...env }, noise });
}
