import type { Manifest } from "../../core/manifest/manifest.js";
import type { BeginTestOptions } from "../../core/operations/begin-test.js";
import type { ResetOptions } from "../../core/operations/reset.js";
import type { Turn } from "../../core/operations/turn.js";
import type {
  CheckedConnector,
  CheckLayer,
  CheckOptions,
  CheckReport,
  CheckResult,
} from "../../core/operations/check-report.js";
import { McptestError } from "../../core/support/errors.js";
import { silentReporter } from "../../core/support/reporter.js";
import type { Project } from "../../core/engine/project.js";
import { OperationError, type Report } from "../../core/engine/report.js";
import { Run } from "../../core/engine/run.js";
import type { Target } from "../../core/engine/target.js";
import type { Config, Connection } from "../../project/config/types.js";
import type { Check } from "../layers/check.js";
import { Connector } from "../client/connector.js";
import { warnOfIdleEntries } from "./known-failures.js";
import { validateMapping } from "../layers/contract/mapping.js";
import { stdoutCheck } from "../layers/contract/protocol.js";
import { withDrift } from "./drift.js";
import { refuseLoad, requireSeeded, requireTargets, requireUp, warnOfPresets } from "./guards.js";
import { incompleteAmong } from "./incomplete.js";
import { edgeChecks, functionalChecks, proofChecks, setupChecks, smokeChecks } from "../layers/index.js";
import { faultChecks } from "../layers/faults/index.js";
import { loadChecks, mixedChecks, recoveryChecks } from "../layers/stress.js";
import { choose } from "./options.js";
import { RequestMeter } from "./request-meter.js";
import { Runner } from "./runner.js";
import { Secrets } from "../../core/support/secrets.js";
import type { ProxyControl } from "../mapping/proxy.js";
import { settingOf } from "../mapping/setting.js";
import { fits } from "../text.js";

const CHECKS = {
  smoke: smokeChecks,
  functional: functionalChecks,
  edge: edgeChecks,
  faults: faultChecks,
  stress: loadChecks,
};

interface CheckedAccount {
  readonly connection: Connection;
  readonly manifest: Manifest;
  beginTest(options: BeginTestOptions): Promise<Turn>;
  reset(options: ResetOptions): Promise<Report>;
}

export async function check(
  project: { readonly config: Config; proxy(): Promise<ProxyControl> } & Project,
  account: CheckedAccount,
  options: CheckOptions,
): Promise<CheckReport> {
  let results: readonly CheckResult[] = [];
  let checked: readonly CheckedConnector[] = [];
  const secrets = new Secrets();
  const complete = <R extends Report>(report: R): R & CheckReport => {
    const sorted = results.toSorted((a, b) => order(a.connector) - order(b.connector));
    const incomplete = incompleteAmong(sorted);
    const ok = report.ok && incomplete.length === 0 && !results.some(({ status }) => status === "failed");
    return { ...report, ok, connectors: checked, results: sorted, incomplete };
  };
  const order = (name: string): number => Object.keys(project.config.connectors).indexOf(name);

  const report = Run.of(options, async (run) => {
    const choice = choose(project.config, options);
    const { layers, profiles, timeoutMs } = choice;
    const used = async (): Promise<Target[]> =>
      (await project.targets()).filter(({ name }) =>
        profiles.some(({ backends }) => backends.includes(name)),
      );
    if (layers.includes("stress") && !options.allowLoad) refuseLoad(await used(), choice);
    const writes = !run.dryRun && layers.some((layer) => layer !== "smoke");
    const resets = writes || (!run.dryRun && options.reset);
    requireTargets(await used(), options);
    const resetting = { ...options, signal: run.signal, reporter: run.reporter };
    // The proof is among the checks, where its failure is reported.
    await using turn = resets ? await account.beginTest({ ...resetting, prove: "none" }) : undefined;

    const { connection, manifest } = account;
    if (!resets && !run.dryRun) requireSeeded(manifest, options);
    const { signal, reporter } = run;
    const targets = await used();
    const parts = {
      project,
      config: project.config,
      connection,
      manifest,
      targets,
      secrets,
      timeoutMs,
      signal,
      reporter,
    };
    const { update = false, quoteUnproven } = options;
    const proxy = project.config.faults ? await project.proxy() : undefined;
    const setting = await settingOf({ ...parts, update, quoteUnproven, proxy });
    const connectors = profiles.map((profile) => new Connector(profile, setting));
    connectors.forEach(validateMapping);
    for (const one of connectors) if (one.config.knownFailures) warnOfIdleEntries(one, everyCheck(one));
    warnOfPresets(manifest, choice, reporter);
    run.expect(targets);
    if (targets.some(({ name }) => name === "ocis") && connection.ocis.standIn)
      reporter.warn("The files are in the oCIS stand-in, which is no evidence about oCIS itself.");
    if (!run.dryRun) await run.check(targets, requireUp);
    run.haltIfFailed();

    // Where the proxy is down, this says so before any connector is blamed.
    if (!run.dryRun) await proxy?.requests({ signal, reporter: silentReporter });

    const runner = new Runner(run, options, proxy && new RequestMeter(proxy, turn !== undefined));
    try {
      await runLayers(runner, connectors, layers, run);
    } finally {
      results = runner.results;
      checked = connectors.map((connector) => runner.conclude(connector));
      await Promise.all(connectors.map((connector) => connector.close()));
    }
    if (!turn) results = await withDrift(results, connectors, project, setting);
    if (writes) await account.reset({ ...resetting, deep: false });
    run.haltIfFailed();
    requireChecks(results, connectors, options);
  });
  return report.then(complete, (error: unknown) => {
    throw error instanceof OperationError ? new OperationError(complete(error.report)) : error;
  });
}

async function runLayers(
  runner: Runner,
  connectors: readonly Connector[],
  layers: readonly CheckLayer[],
  run: Run,
): Promise<void> {
  // All have to end before the servers are closed, also when one throws.
  const atOnce = async (layer: CheckLayer, checksOf: typeof smokeChecks): Promise<void> => {
    const outcomes = await Promise.allSettled(
      connectors.map((one) => runner.runAll(one, layer, checksOf(one))),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  };
  // The proxy's log does not say which connector a request is from.
  const together: typeof atOnce = async (layer, checksOf) => {
    if (!connectors.some(({ setting }) => setting.proxy)) return atOnce(layer, checksOf);
    for (const one of connectors) await runner.runAll(one, layer, checksOf(one));
  };
  const firstWriting = layers.find((layer) => layer !== "smoke");
  for (const layer of layers) {
    if (layer === layers[0]) await together(layer, setupChecks);
    if (layer === "smoke") await together(layer, smokeChecks);
    // One after another, so that no connector sees another's scratch items or feels its load.
    for (const connector of layer === "smoke" ? [] : connectors) {
      run.reporter.progress(`Checking ${connector.name}: ${layer}`);
      if (layer === firstWriting) await runner.runAll(connector, layer, proofChecks(connector));
      await runner.runAll(connector, layer, CHECKS[layer](connector));
    }
    if (layer === "stress") {
      await atOnce(layer, mixedChecks);
      await together(layer, recoveryChecks);
    }
    if (layer === layers.at(-1)) await together(layer, closingChecks);
  }
}

function closingChecks({ config }: Connector): Check[] {
  return config.command ? [stdoutCheck] : [];
}

function everyCheck(connector: Connector): Check[] {
  return [...Object.values(CHECKS), mixedChecks, recoveryChecks, closingChecks].flatMap((checksOf) =>
    checksOf(connector),
  );
}

function requireChecks(
  results: readonly CheckResult[],
  connectors: readonly Connector[],
  { ids = [], dryRun }: CheckOptions,
): void {
  const unknown = ids.find((id) => !results.some((result) => fits(id, result.id)));
  if (unknown !== undefined)
    throw new McptestError(
      "usage",
      `No check in these layers has the id "${unknown}".`,
      "--dry-run --verbose lists the ids.",
    );
  if (dryRun || results.some(({ status }) => status === "failed") || incompleteAmong(results).length > 0)
    return;
  const judged = results.filter(({ status }) => status !== "unchecked");
  if (ids.length > 0 && !judged.some((result) => ids.some((id) => fits(id, result.id))))
    throw new McptestError(
      "usage",
      "None of the chosen checks has a verdict.",
      "The report says why each is unchecked.",
    );
  const routine = ["connect", "tools", "stdout"];
  const idle = connectors.find(
    ({ name }) => !judged.some((one) => one.connector === name && !routine.includes(one.id)),
  );
  if (idle && ids.length === 0)
    throw new McptestError(
      "config",
      `These layers have no check for the connector "${idle.name}".`,
      "Map its operations under `ops`.",
    );
}
