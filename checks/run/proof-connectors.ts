// The proof that `check` asks for, before a test runner's writing tests. It calls only operations that read.
import { McptestError } from "../../core/support/errors.js";
import { answersAt } from "../../core/support/port.js";
import type { ConnectorProof } from "../../core/operations/proof.js";
import type { Task } from "../../core/support/reporter.js";
import { Failure, NoAnswer, Unchecked } from "../verdict.js";
import type { Check } from "../layers/check.js";
import { Connector } from "../client/connector.js";
import { Profile } from "../mapping/profile.js";
import { SUBJECTS } from "../mapping/subjects.js";
import type { Operation } from "../../project/config/connector-operations.js";
import { toolsCheck, validateMapping } from "../layers/contract/mapping.js";
import { plantedChecks } from "../layers/account.js";
import type { Ground } from "./proof.js";
import { Secrets } from "../../core/support/secrets.js";
import { settingOf } from "../mapping/setting.js";
import { Trial } from "../client/trial.js";

const TIMEOUT_MS = 30_000;

/** Gives the names of those that are left for later. */
export async function proveConnectors(
  { names, scope, only }: ConnectorProof,
  { planting, ...backends }: Ground,
  { signal, reporter }: Task,
): Promise<string[]> {
  const parts = { signal, reporter, secrets: new Secrets(), timeoutMs: TIMEOUT_MS, update: false };
  const setting = await settingOf({ ...backends, ...parts });
  const left: string[] = [];
  for (const [name, config] of Object.entries(backends.config.connectors)) {
    if (!names.includes(name)) continue;
    const profile = only ? within(only, new Profile(name, config)) : new Profile(name, config);
    if (!profile) continue;
    const connector = new Connector(profile, setting);
    try {
      if (scope === "running" && (await isYetToStart(connector))) left.push(name);
      else
        await proveOne(connector, (all, work) =>
          planting(
            all.filter((one) => only?.includes(one) ?? true),
            work,
          ),
        );
    } catch (error) {
      signal.throwIfAborted();
      throw explained(connector, error);
    } finally {
      await connector.close();
    }
  }
  return left;
}

/** The connector less its operations on other backends. Undefined if it has operations, and none is left. */
function within(backends: readonly string[], profile: Profile): Profile | undefined {
  const all = Object.entries(profile.config.ops ?? {});
  const kept = all.filter(([name]) =>
    backends.includes(SUBJECTS[profile.subjectOf(name as Operation)].backend),
  );
  if (all.length > 0 && kept.length === 0) return undefined;
  return new Profile(profile.name, { ...profile.config, ops: Object.fromEntries(kept) });
}

/** Whatever starts a server may also set the variables that say how to reach it. */
async function isYetToStart(connector: Connector): Promise<boolean> {
  const { command, env, url, headers, bearer, oauth } = connector.config;
  const variables = JSON.stringify([command, env, url, headers, bearer, oauth]).matchAll(
    /(?<!\$)\$\{(\w+)\}/g,
  );
  if ([...variables].some(([, name = ""]) => !process.env[name])) return true;
  if (url === undefined) return false;
  validateMapping(connector);
  const { endpoint } = connector;
  return "url" in endpoint && !(await answersAt(endpoint.url.href));
}

async function proveOne(connector: Connector, planting: Ground["planting"]): Promise<void> {
  const { name, setting, subjects, backends } = connector;
  const checks = plantedChecks(connector);
  if (subjects.length === 0 || checks.length === 0)
    throw new McptestError("refused", "It maps no read, list or search.", "Map one under `ops`.");
  validateMapping(connector);
  setting.reporter.progress(`Proving that ${name} reaches ${setting.config.user}`);
  const work = (): Promise<void> => runAll(connector, [toolsCheck, ...checks]);
  // One that reads a plain folder has no backend.
  await (backends.length > 0 ? planting(backends, work) : work());
}

async function runAll(connector: Connector, checks: readonly Check[]): Promise<void> {
  const trial = new Trial(connector, connector.setting.signal);
  await connector.connect(trial);
  try {
    for (const check of checks) await check.run(trial);
  } finally {
    await trial.clear();
    // The test's fixtures may have filled the account already, so no reset can follow.
    for (const subject of connector.subjects) await (await trial.store(subject)).sweep?.();
  }
}

/** No reply and no log of the server's goes into the error, since either may hold real data. */
function explained({ name, setting }: Connector, error: unknown): unknown {
  const isOurs = error instanceof McptestError;
  if (!isOurs && !(error instanceof Failure) && !(error instanceof Unchecked)) return error;
  const { user, worker } = setting.config;
  const code = isOurs ? error.code : error instanceof NoAnswer ? "unreachable" : "refused";
  const ofWorker = worker === undefined ? "" : " Each parallel worker needs a login of its own.";
  const hint = isOurs
    ? `${error.hint} If no test uses it, set \`connectors.${name}.prove: false\`.`
    : `Check its login and the alias of its client, and restart it if they have changed.${ofWorker}`;
  return new McptestError(
    code,
    `No writing test may run, since the connector "${name}" is not shown to reach the account "${user}". ${setting.secrets.redact(error.message)}`,
    hint,
  );
}
