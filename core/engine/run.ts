import { setMaxListeners } from "node:events";
import { McptestError } from "../support/errors.js";
import { combine, explain } from "./explain.js";
import type { Change, Plan } from "./plan.js";
import {
  OperationError,
  type ErrorReport,
  type Report,
  type TargetChange,
  type TargetReport,
} from "./report.js";
import { silentReporter, type Reporter, type Task } from "../support/reporter.js";
import { Secrets } from "../support/secrets.js";

export interface RunOptions {
  /** Plan and report, but write nothing. */
  readonly dryRun?: boolean;
  readonly signal?: AbortSignal;
  readonly reporter?: Partial<Reporter>;
}

type Named = Pick<TargetReport, "name" | "label" | "address">;

/** Shorter ones, which only an adopted account can have, would blank out ordinary words. */
const SHORTEST_SECRET = 8;

/** Ends an operation whose failures are on record already. */
class Halt extends Error {}

/** One operation under way: it collects changes, warnings and failures, and keeps secrets out of them. */
export class Run implements Task {
  readonly dryRun: boolean;
  readonly signal: AbortSignal;
  readonly reporter: Reporter;
  private readonly changes: TargetChange[] = [];
  private readonly warnings = new Set<string>();
  private readonly targets = new Map<string, TargetReport>();
  private readonly failures: ErrorReport[] = [];
  private readonly secrets = new Secrets(SHORTEST_SECRET);

  private constructor({ dryRun = false, signal, reporter }: RunOptions) {
    this.dryRun = dryRun;
    this.signal = AbortSignal.any(signal ? [signal] : []);
    setMaxListeners(0, this.signal);
    const outer = { ...silentReporter, ...reporter };
    this.reporter = {
      progress: (message) => outer.progress(this.secrets.redact(message)),
      detail: (message) => outer.detail(this.secrets.redact(message)),
      warn: (message) => {
        const warning = this.secrets.redact(message);
        if (!this.warnings.has(warning)) outer.warn(warning);
        this.warnings.add(warning);
      },
    };
  }

  /** Gives the report of `work`, or throws it inside an OperationError. */
  static async of(options: RunOptions, work: (run: Run) => Promise<void>): Promise<Report> {
    const run = new Run(options);
    try {
      run.signal.throwIfAborted();
      await work(run);
    } catch (error) {
      if (!(error instanceof Halt)) run.fail(error);
    }
    const order = [...run.targets.keys()];
    const report: Report = {
      format: 1,
      ok: run.failures.length === 0,
      changes: run.changes.toSorted((a, b) => order.indexOf(a.target) - order.indexOf(b.target)),
      warnings: [...run.warnings],
      targets: [...run.targets.values()],
    };
    if (!report.ok) throw new OperationError({ ...report, error: combine(run.failures) });
    return report;
  }

  get hasFailed(): boolean {
    return this.failures.length > 0;
  }

  hide(secrets: Iterable<string>): void {
    for (const secret of secrets) this.secrets.add(secret);
  }

  expect(targets: readonly Named[]): void {
    for (const { name, label, address } of targets)
      this.targets.set(name, { name, label, address, status: "untouched" });
  }

  /** Runs `work` on all side by side. One that fails does not stop the others. */
  async check<T extends Named>(targets: readonly T[], work: (target: T) => unknown): Promise<void> {
    await Promise.all(
      targets.map(async (target) => {
        try {
          await work(target);
        } catch (error) {
          this.fail(error, target);
        }
      }),
    );
  }

  /** Like `check`, for the last work on each target. */
  finish<T extends Named>(targets: readonly T[], work: (target: T) => Promise<unknown>): Promise<void> {
    return this.check(targets, async (target) => {
      await work(target);
      this.settle(target, { status: "finished" });
    });
  }

  haltIfFailed(): void {
    if (this.hasFailed) throw new Halt();
    this.signal.throwIfAborted();
  }

  /** After any other failure, the targets that can still finish do. */
  haltIfRefused(): void {
    if (this.failures.some(({ code }) => code === "refused")) throw new Halt();
    this.signal.throwIfAborted();
  }

  async carryOut(target: string, plan: Plan): Promise<void> {
    this.signal.throwIfAborted();
    if (!this.dryRun) await plan.apply();
    this.note(target, plan.changes);
  }

  note(target: string, changes: readonly Change[]): void {
    for (const { action, item } of changes) this.changes.push({ target, action, item });
  }

  fail(cause: unknown, target?: Named): void {
    const interrupted = new McptestError(
      "interrupted",
      "The run was interrupted.",
      "The next run will finish its work.",
    );
    const { code, message, hint } = explain(this.signal.aborted ? interrupted : cause);
    if (code === "internal" && cause instanceof Error) this.reporter.detail(cause.stack ?? "");
    const error = { code, message: this.secrets.redact(message), hint: this.secrets.redact(hint) };
    this.failures.push(error);
    if (target) this.settle(target, { status: "failed", error });
  }

  private settle({ name }: Named, outcome: Pick<TargetReport, "status" | "error">): void {
    const known = this.targets.get(name);
    if (known) this.targets.set(name, { ...known, ...outcome });
  }
}
