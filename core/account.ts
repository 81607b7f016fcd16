import { McptestError } from "./errors.js";
import { Manifest } from "./manifest.js";
import type { DestroyOptions } from "./operations/destroy.js";
import type { GenerateOptions } from "./operations/generate.js";
import type { RecreateOptions } from "./operations/recreate.js";
import type { ResetOptions } from "./operations/reset.js";
import type { SetupOptions } from "./operations/setup.js";
import type { Status } from "./operations/status.js";
import type { StopOptions } from "./operations/stop.js";
import type { VerifyOptions } from "./operations/verify.js";
import type { Project } from "./project.js";
import type { Report } from "./report.js";
import type { RunOptions } from "./run.js";
import type { Selection } from "./session.js";

/** What each operation of an account starts from. */
export type AccountDefaults = Pick<RunOptions, "signal" | "reporter">;

/** The test account. Each operation gives a report, or throws an OperationError that holds one. */
export class TestAccount<Connection> implements AsyncDisposable {
  private known: { manifest?: Manifest; connection?: Connection; problem?: unknown } = {};
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();

  private constructor(
    private readonly project: Project,
    private readonly connect: () => Promise<Connection | undefined>,
    private readonly defaults: AccountDefaults,
  ) {}

  static async open<Connection>(
    project: Project,
    connect: () => Promise<Connection | undefined>,
    defaults: AccountDefaults,
  ): Promise<TestAccount<Connection>> {
    const account = new TestAccount(project, connect, defaults);
    await account.refresh();
    return account;
  }

  get user(): string {
    return this.project.config.user;
  }

  /** How to reach the account. It holds the passwords. */
  get connection(): Connection {
    return this.known.connection ?? this.lacking(`The account "${this.user}" is not set up yet.`, "recreate");
  }

  /** The answer key. */
  get manifest(): Manifest {
    return (
      this.known.manifest ?? this.lacking(`${this.project.config.output} has no manifest yet.`, "generate")
    );
  }

  /** From any state, nothing included, to a ready account. Sandbox servers are left running. */
  recreate(options: RecreateOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/recreate.js")).recreate(this.project, all),
    );
  }

  /** Puts the account's data back to the seeded state. */
  reset(options: ResetOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/reset.js")).reset(this.project, all),
    );
  }

  /** Lists what a reset would change. Differences give `ok: false`, not an error. */
  verify(options: VerifyOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/verify.js")).verify(this.project, all),
    );
  }

  /** Writes the fixtures and the manifest. Needs no server. */
  generate(options: GenerateOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/generate.js")).generate(this.project, all),
    );
  }

  /** Removes the account and our entries in shared files. */
  destroy(options: DestroyOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/destroy.js")).destroy(this.project, all),
    );
  }

  /** What runs where. */
  status(options: Selection & AccountDefaults = {}): Promise<Status> {
    return this.perform(options, async (all) =>
      (await import("./operations/status.js")).status(this.project, all),
    );
  }

  /** Ends the processes that mcptest started. */
  stop(options: StopOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/stop.js")).stop(this.project, all),
    );
  }

  /** Installs the programs that this config needs. */
  setup(options: SetupOptions = {}): Promise<Report> {
    return this.perform(options, async (all) =>
      (await import("./operations/setup.js")).setup(this.project, all),
    );
  }

  /** Ends operations that are under way. The account and its servers stay, for the next run. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.running);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async perform<O extends AccountDefaults, R>(
    options: O,
    operation: (options: O) => Promise<R>,
  ): Promise<R> {
    const signals = [this.closing.signal, this.defaults.signal, options.signal].filter(
      (signal) => signal !== undefined,
    );
    const reporter = options.reporter ?? this.defaults.reporter;
    const result = operation({ ...options, reporter, signal: AbortSignal.any(signals) }).finally(() =>
      this.refresh(),
    );
    this.running.add(result);
    return result.finally(() => this.running.delete(result));
  }

  /** A file that cannot be read is an error only for whoever asks for what it holds. */
  private async refresh(): Promise<void> {
    const [manifest, connection] = await Promise.allSettled([
      Manifest.load(this.project.config.output),
      this.connect(),
    ]);
    this.known = {
      manifest: manifest.status === "fulfilled" ? manifest.value : undefined,
      connection: connection.status === "fulfilled" ? connection.value : undefined,
      problem: [connection, manifest].find((outcome) => outcome.status === "rejected")?.reason,
    };
  }

  private lacking(message: string, command: string): never {
    if (this.known.problem instanceof Error) throw this.known.problem;
    throw new McptestError("usage", message, `Run \`mcptest ${command}\` first.`);
  }
}
