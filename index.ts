/// <reference types="node" preserve="true" />
import { resolve } from "node:path";
import { TestAccount } from "./project/account.js";
import type { AccountDefaults } from "./project/handle.js";
import { resolveLinks } from "./core/support/paths.js";
import { explained } from "./core/engine/explain.js";
import { withPrivateData } from "./core/engine/fixtures/private-fixtures.js";
import type { Report } from "./core/engine/report.js";
import { chooseWorker } from "./core/engine/worker-choice.js";
import { loadConfig, sourceOf } from "./project/config/config.js";
import type { InitOptions } from "./project/config/init.js";
import type { OwnSeeds } from "./seeds/seed.js";
import { WiredProject } from "./project/project.js";

export type {
  CallCost,
  CallRequests,
  CheckedConnector,
  CheckLayer,
  CheckOptions,
  CheckReport,
  CheckResult,
  Latency,
} from "./core/operations/check-report.js";
export { McptestError, type ErrorCode } from "./core/support/errors.js";
export type { Expect, ExpectOf } from "./core/manifest/expect/index.js";
export type { Manifest } from "./core/manifest/manifest.js";
export type { Container, Item, ItemOf, Kind } from "./core/manifest/schema.js";
export type { BeginTestOptions } from "./core/operations/begin-test.js";
export type { DestroyOptions } from "./core/operations/destroy.js";
export type { GenerateOptions } from "./core/operations/generate.js";
export type { ListedItem, Listing, ListOptions } from "./core/operations/list.js";
export type { RecreateOptions } from "./core/operations/recreate.js";
export type { ResetOptions } from "./core/operations/reset.js";
export type { SetupOptions } from "./core/operations/setup.js";
export type { Status, StatusOptions, TargetStatus } from "./core/operations/status.js";
export type { StopOptions } from "./core/operations/stop.js";
export type { VerifyOptions } from "./core/operations/verify.js";
export type { Planted, ProofReader } from "./core/operations/proof.js";
export { OperationError, type Report, type TargetChange, type TargetReport } from "./core/engine/report.js";
export type { Reporter } from "./core/support/reporter.js";
export type { Turn } from "./core/operations/turn.js";
export { variablesOf } from "./core/support/variables.js";
export type { Connection } from "./project/config/types.js";
export type { InitOptions };
export type { FieldChange, ItemChange } from "./core/changes/change.js";
export type { ChangePattern, ExpectedChange } from "./core/changes/match.js";
export type * from "./generators/items/types.js";
export type { ActiveFault, Fault, LoggedRequest, RequestLog } from "./faults/fault.js";
export type { Person } from "./project/person.js";

export type Account = TestAccount;

export interface OpenOptions extends AccountDefaults {
  /** The config file. By default MCPTEST_CONFIG, else the nearest mcptest.yaml, else all runs in the sandbox. */
  readonly config?: string;
  /** Where to look for it. By default the current folder. */
  readonly cwd?: string;
  /** The number of a test runner's parallel worker, from 1, to get its account. By default the one that runs us. */
  readonly worker?: number;
  /** Your own items, made with the builders of `mcptest/seeds`. They add to the config's, for this object alone. */
  readonly seeds?: OwnSeeds;
  /** The ids of items to switch off, where * is any text. They add to the config's, for this object alone. */
  readonly exclude?: readonly string[];
}

/** Reads the config and what is known of the account. It writes nothing and contacts no server. */
export async function openAccount(options: OpenOptions = {}): Promise<Account> {
  const { config, cwd, worker, seeds, exclude, ...defaults } = options;
  // A parent's `exec` or test sets these. They mean nothing to a caller who names a project of their own.
  const { MCPTEST_CONFIG, MCPTEST_WORKER } =
    config === undefined && cwd === undefined ? process.env : ({} as NodeJS.ProcessEnv);
  try {
    const loaded = await loadConfig(resolve(cwd ?? "."), config ?? (MCPTEST_CONFIG || undefined));
    const wanted = worker ?? (MCPTEST_WORKER ? Number(MCPTEST_WORKER) : await workerOfRun(loaded.source));
    const main = new WiredProject(loaded);
    const chosen = wanted === undefined ? undefined : await chooseWorker(main, wanted);
    const { config: own } = chosen === undefined ? main : main.forWorker(chosen);
    return await TestAccount.open(new WiredProject(withPrivateData(own, { seeds, exclude })), defaults);
  } catch (cause) {
    throw explained(cause);
  }
}

/** The runners' hooks set this for a worker's whole life. It holds only for the project that the run tests. */
async function workerOfRun(source: string): Promise<number | undefined> {
  const [, worker, project] = /^(\d+):(.+)$/s.exec(process.env.MCPTEST_RUN_WORKER ?? "") ?? [];
  if (project === undefined) return undefined;
  const [ours, theirs] = await Promise.all([source, await sourceOf(project)].map(resolveLinks));
  return ours === theirs ? Number(worker) : undefined;
}

/** Writes a commented mcptest.yaml, and beside it a JSON Schema for editors. */
export async function init(options: InitOptions = {}): Promise<Report> {
  return (await import("./project/config/init.js")).init(options);
}
