import { setMaxListeners } from "node:events";
import type {
  CheckedConnector,
  CheckLayer,
  CheckOptions,
  CheckResult,
} from "../../core/operations/check-report.js";
import { McptestError } from "../../core/support/errors.js";
import { explain } from "../../core/engine/explain.js";
import type { Run } from "../../core/engine/run.js";
import { commandLine } from "../../core/support/shell.js";
import { Failure, NoAnswer, NotMapped, NotProxied, Unchecked, Unreadable } from "../verdict.js";
import type { Check } from "../layers/check.js";
import type { Connector } from "../client/connector.js";
import { knownEntryOf, type KnownFailure } from "./known-failures.js";
import { lateAnswer } from "../client/errors.js";
import { Costs } from "./costs.js";
import { callsOf, causeOf, evidenceOf } from "./evidence.js";
import { operationIn } from "./incomplete.js";
import type { RequestMeter } from "./request-meter.js";
import { fits } from "../text.js";
import { Trial } from "../client/trial.js";

/** After so many in a row, each further check would only wait out its limit. */
const MOST_SILENCES = 3;

type Verdict = Omit<CheckResult, "connector" | "layer" | "id" | "durationMs">;
type Finding = Omit<Verdict, "cost">;
type KnownEntry = KnownFailure & { readonly rerun: string };

/** Runs checks, each within its time limit, and turns what they throw into results. */
export class Runner {
  private readonly judged: { result: CheckResult; entry?: KnownEntry }[] = [];
  private readonly stopped = new Map<Connector, string>();
  private readonly stoppedInSmoke = new Map<Connector, string>();
  private readonly silences = new Map<Connector, number>();
  private readonly costs = new Map<Connector, Costs>();
  /** Why no connector goes on. */
  private halted?: string;

  constructor(
    private readonly run: Run,
    private readonly options: CheckOptions,
    private readonly meter?: RequestMeter,
  ) {}

  /** A known failure that passes fails, unless its entry is there for other checks' replies that allow no verdict. */
  get results(): CheckResult[] {
    const inUse = new Set(
      this.judged.flatMap(({ result, entry }) => (result.reason === "reply" && entry ? entry.key : [])),
    );
    return this.judged.map(({ result, entry }) => {
      if (!entry || result.status !== "passed" || inUse.has(entry.key)) return result;
      const detail = `It passes now. Remove it from \`knownFailures\` (${entry.reason}).`;
      const cause = "`knownFailures` lists a check that passes.";
      return { ...result, status: "failed", detail, cause, rerun: entry.rerun };
    });
  }

  /** What the run has learnt of a connector beside its verdicts. It warns of replies that clients would cut. */
  conclude(connector: Connector): CheckedConnector {
    const { costliest, busiest, warning } = this.costsOf(connector);
    if (warning) this.run.reporter.warn(warning);
    const unusedTools = connector.unusedTools.map((name) => connector.setting.secrets.redact(name));
    return {
      name: connector.name,
      unusedTools,
      costliestCalls: costliest,
      ...(this.meter && { busiestCalls: busiest }),
    };
  }

  async runAll(connector: Connector, layer: CheckLayer, checks: readonly Check[]): Promise<void> {
    const { ids, bail, dryRun } = this.options;
    for (const check of checks.filter(({ id, gate }) => gate ?? ids?.some((one) => fits(one, id)) ?? true)) {
      this.run.signal.throwIfAborted();
      const hasBailed = bail && this.results.some(({ status }) => status === "failed");
      const skipped = dryRun
        ? "Not run: a dry run."
        : hasBailed
          ? "Not run: --bail."
          : (this.stopped.get(connector) ??
            this.halted ??
            (layer === "smoke" ? this.stoppedInSmoke.get(connector) : undefined));
      const begun = performance.now();
      const cost = { replyChars: 0, ...(connector.setting.proxy && { requests: 0 }) };
      const verdict: Verdict = skipped
        ? { status: "unchecked", detail: skipped, cause: skipped, cost }
        : await this.judge(connector, layer, check);
      const durationMs = Math.round(performance.now() - begun);
      const result = { connector: connector.name, layer, id: check.id, ...verdict, durationMs };
      const known = check.gate ? undefined : knownEntryOf(connector, check.id);
      const entry = known && { ...known, rerun: this.rerunOf(connector, layer, check) };
      this.judged.push({ result, entry });
    }
  }

  private async judge(connector: Connector, layer: CheckLayer, check: Check): Promise<Verdict> {
    const limitMs = connector.setting.timeoutMs * (check.timeFactor ?? 1);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), limitMs);
    const trial = new Trial(
      check.connector ?? connector,
      AbortSignal.any([this.run.signal, deadline.signal]),
    );
    setMaxListeners(0, trial.signal);
    try {
      const attempt = (): Promise<Finding> => this.attempt(trial, layer, check, limitMs);
      const [found, counts] = this.meter ? await this.meter.measure(trial, attempt) : [await attempt()];
      // A costly reply is still an answer, so it stops nothing, even in a check that the others rest on.
      const overBudget = this.costsOf(connector).add(trial, layer, check.id, counts);
      const isOpen = found.status === "passed" || found.status === "unchecked";
      return {
        ...(overBudget && isOpen ? this.failed(trial, layer, check, overBudget) : found),
        latency: trial.latency,
        cost: {
          replyChars: Math.max(0, ...trial.exchanges.map(({ replyChars }) => replyChars)),
          ...(counts && { requests: counts.most }),
        },
        ...(this.options.html !== undefined && { calls: callsOf(trial, check.id) }),
      };
    } finally {
      clearTimeout(timer);
      await trial.clear().catch((error: unknown) => this.react(connector, check, error));
    }
  }

  private async attempt(trial: Trial, layer: CheckLayer, check: Check, limitMs: number): Promise<Finding> {
    const { connector } = trial;
    try {
      await connector.connect(trial);
      const detail = connector.setting.secrets.redact(await check.run(trial));
      this.silences.delete(connector.main);
      return { status: "passed", detail };
    } catch (thrown) {
      this.run.signal.throwIfAborted();
      if (thrown instanceof Unchecked && !check.gate)
        return noVerdict(trial, check, thrown, this.rerunOf(connector, layer, check));
      const isLate = trial.signal.aborted && !(thrown instanceof McptestError);
      let error = isLate ? lateAnswer(`The check did not end within ${limitMs / 1000} s.`) : thrown;
      if (isLate) await connector.disconnect();
      if (error instanceof Unchecked)
        error = new Failure(error.message, "A verdict, on which the other checks rest").because(
          causeOf(connector, error),
        );
      this.react(connector, check, error);
      return this.failed(trial, layer, check, error);
    }
  }

  private failed(trial: Trial, layer: CheckLayer, check: Check, error: unknown): Finding {
    const reason = check.gate ? undefined : knownEntryOf(trial.connector, check.id)?.reason;
    const evidence = {
      ...evidenceOf(trial, check.id, error),
      rerun: this.rerunOf(trial.connector, layer, check),
    };
    return reason !== undefined && error instanceof Failure
      ? { status: "known", ...evidence, detail: `${reason} (${evidence.detail})` }
      : { status: "failed", ...evidence };
  }

  private costsOf(connector: Connector): Costs {
    const costs = this.costs.get(connector) ?? new Costs(connector);
    this.costs.set(connector, costs);
    return costs;
  }

  private react({ main: connector }: Connector, check: Check, error: unknown): void {
    const silences = error instanceof NoAnswer ? (this.silences.get(connector) ?? 0) + 1 : 0;
    this.silences.set(connector, silences);
    if (check.gate === "marker" && error instanceof Failure)
      this.stoppedInSmoke.set(connector, `Not run: ${check.id} failed.`);
    else if (check.gate || !(error instanceof Failure))
      this.stopped.set(connector, `Not run: ${check.id} failed.`);
    else if (silences >= MOST_SILENCES) {
      this.stopped.set(connector, `Not run: ${silences} checks in a row got no answer.`);
      this.run.fail(
        new McptestError(
          "unreachable",
          `The connector "${connector.name}" has stopped answering.`,
          "See its failed checks.",
        ),
      );
    }
    if (!(error instanceof Failure)) {
      const { code, message, hint } = explain(error);
      this.run.fail(new McptestError(code, connector.setting.secrets.redact(message), hint));
    } else if (check.gate === "protection") {
      // Connectors often share a login, so each of the others could write one item astray too.
      this.halted = `Not run: ${check.id} of ${connector.name} failed.`;
      const message = `The run was stopped, since the connector "${connector.name}" is not shown to reach the test account.`;
      this.run.fail(
        new McptestError(
          "refused",
          message,
          `See ${check.id}. Check its login, and the alias of its client.`,
        ),
      );
    }
  }

  private rerunOf({ name, setting: { config } }: Connector, layer: CheckLayer, { id }: Check): string {
    const { timeout, allowLoad, presets, date, scale } = this.options;
    const options = Object.entries({
      timeout,
      preset: presets?.length ? presets.join() : undefined,
      date,
      scale,
    });
    return commandLine([
      ...[
        "mcptest",
        "check",
        "--config",
        config.source,
        "--connector",
        name,
        "--layer",
        layer,
        "--id",
        id.replaceAll(",", "*"),
      ],
      ...options.flatMap(([option, value]) => (value === undefined ? [] : [`--${option}`, String(value)])),
      ...(allowLoad ? ["--allow-load"] : []),
    ]);
  }
}

function noVerdict(trial: Trial, { id }: Check, error: Unchecked, rerun: string): Finding {
  const { connector } = trial;
  const detail = connector.setting.secrets.redact(error.message);
  if (error instanceof NotMapped)
    return { status: "unchecked", reason: "unmapped", detail, cause: "Map the operation under `ops`." };
  const cause = causeOf(connector, error);
  if (error instanceof NotProxied) return { status: "unchecked", reason: "proxy", detail, cause };
  if (!(error instanceof Unreadable)) return { status: "unchecked", detail, cause };
  const { call, reply, withheld } = evidenceOf(trial, id, error);
  const evidence = { reason: "reply", cause, call, reply, withheld, rerun } as const;
  const operation = operationIn(id);
  const known = [id, operation, `${operation}/`].map((one) => knownEntryOf(connector, one)).find(Boolean);
  return known
    ? { status: "known", ...evidence, detail: `${known.reason} (${detail})` }
    : { status: "unchecked", ...evidence, detail };
}
