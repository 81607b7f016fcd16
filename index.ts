import { resolve } from "node:path";
import { TestAccount, type AccountDefaults } from "./core/account.js";
import { McptestError } from "./core/errors.js";
import { explain } from "./core/explain.js";
import type { Report } from "./core/report.js";
import { loadConfig } from "./provisioners/config.js";
import type { Connection } from "./provisioners/connection.js";
import type { InitOptions } from "./provisioners/init.js";
import { WiredProject } from "./wiring.js";

export { McptestError, type ErrorCode } from "./core/errors.js";
export type { Manifest } from "./core/manifest.js";
export type { Container, Item, ItemOf, Kind } from "./core/manifest-schema.js";
export type { DestroyOptions } from "./core/operations/destroy.js";
export type { GenerateOptions } from "./core/operations/generate.js";
export type { RecreateOptions } from "./core/operations/recreate.js";
export type { ResetOptions } from "./core/operations/reset.js";
export type { SetupOptions } from "./core/operations/setup.js";
export type { Status, TargetStatus } from "./core/operations/status.js";
export type { StopOptions } from "./core/operations/stop.js";
export type { VerifyOptions } from "./core/operations/verify.js";
export { OperationError, type Report, type TargetChange, type TargetReport } from "./core/report.js";
export type { Reporter } from "./core/reporter.js";
export { variablesOf, type Connection } from "./provisioners/connection.js";
export type { InitOptions };

export type Account = TestAccount<Connection>;

export interface OpenOptions extends AccountDefaults {
  /** The config file. By default the nearest mcptest.yaml; with none, everything runs in the sandbox. */
  readonly config?: string;
  /** Where to look for it. By default the current folder. */
  readonly cwd?: string;
}

/** Reads the config and what is known of the account. It writes nothing and contacts no server. */
export async function openAccount({ config, cwd = ".", ...defaults }: OpenOptions = {}): Promise<Account> {
  const loaded = await loadConfig(resolve(cwd), config).catch((cause: unknown) => {
    const { code, message, hint } = explain(cause);
    throw new McptestError(code, message, hint);
  });
  const project = new WiredProject(loaded);
  return TestAccount.open(project, () => project.connection(), defaults);
}

/** Writes a commented mcptest.yaml, and beside it a JSON Schema for editors. */
export async function init(options: InitOptions = {}): Promise<Report> {
  return (await import("./provisioners/init.js")).init(options);
}
