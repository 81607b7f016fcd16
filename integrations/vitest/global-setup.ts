import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { TestProject } from "vitest/node";
import { McptestError, variablesOf, type Account, type Turn } from "../../index.js";
import { openIn, throwWithHint } from "./run.js";
import { say, warnOnce } from "./warnings.js";

const BEFORE_FILE = fileURLToPath(new URL("before-file.js", import.meta.url));

/** Installs the programs and makes the run's accounts. They stay, so the next run finds them ready. */
export async function setup(project: TestProject): Promise<void> {
  const { root } = project.config;
  const workers = countWorkers(project);
  const warned = await mkdtemp(join(tmpdir(), "mcptest-warned-"));
  project.vitest.onClose(() => rm(warned, { recursive: true, force: true }));
  const layout = { root, isParallel: workers > 1, warned };
  project.provide("mcptest", layout);
  project.config.setupFiles.unshift(BEFORE_FILE);

  const reporter = { progress: say, warn: warnOnce(warned) };
  try {
    // The main account comes first and alone, since it installs and generates for all.
    const main = await openIn(root, { reporter });
    project.provide("mcptest", { ...layout, secrets: await prepare(main, reporter.warn) });
    if (workers === 1) return;
    const accounts = await Promise.all(
      Array.from({ length: workers }, (_, index) => openIn(root, { worker: index + 1, reporter })),
    );
    const distinct = new Map(accounts.map((account) => [account.user, account]));
    await Promise.all([...distinct.values()].map((account) => prepare(account, reporter.warn)));
  } catch (error) {
    throwWithHint(error);
  }
}

/** Gives the account's secrets. */
async function prepare(account: Account, warn: (message: string) => void): Promise<readonly string[]> {
  try {
    const { variables, secrets } = await account.beginTest({ prove: "none" }).catch((error: unknown) => {
      if (!(error instanceof McptestError) || error.code !== "unreachable") throw error;
      // Each test that needs the server then fails by name, and the others still run.
      warn(error.message);
      return knownOf(account);
    });
    // A later global set-up may start a connector. That, and each worker, inherits this environment.
    Object.assign(process.env, { NO_PROXY: variables.NO_PROXY, no_proxy: variables.no_proxy });
    return secrets;
  } finally {
    await account.close();
  }
}

/** As much of a turn as can be had without the servers. */
function knownOf(account: Account): Pick<Turn, "variables" | "secrets"> {
  let variables = variablesOf({});
  try {
    variables = variablesOf(account.connection);
  } catch {
    // An account that is not made yet has no connection.
  }
  const secrets = Object.entries(variables).filter(([name]) => /_(PASSWORD|TOKEN)$/.test(name));
  return { variables, secrets: secrets.map(([, secret]) => secret) };
}

/** Vitest leaves `maxWorkers` unset until it starts its pool, so its default is repeated here. */
function countWorkers({ config, vitest }: TestProject): number {
  const { watch } = vitest.config;
  const cores = availableParallelism();
  const most = config.maxWorkers || vitest.config.maxWorkers || (watch ? Math.floor(cores / 2) : cores - 1);
  // In watch mode a later run may have more files than this one. Only `state` knows the files that the filters leave.
  const files = watch ? Infinity : vitest.state.getPaths().length;
  return Math.max(1, Math.min(most, files));
}
