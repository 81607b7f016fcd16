import type { Ground } from "../checks/run/proof.js";
import type { CheckOptions, CheckReport } from "../core/operations/check-report.js";
import { McptestError } from "../core/support/errors.js";
import { LEASE_VARIABLE, type Lease } from "../core/support/lease.js";
import { Manifest } from "../core/manifest/manifest.js";
import type { Kind } from "../core/manifest/schema.js";
import type { BeginTestOptions } from "../core/operations/begin-test.js";
import type { DestroyOptions } from "../core/operations/destroy.js";
import type { GenerateOptions } from "../core/operations/generate.js";
import type { Listing, ListOptions } from "../core/operations/list.js";
import type { RecreateOptions } from "../core/operations/recreate.js";
import type { ResetOptions } from "../core/operations/reset.js";
import type { SetupOptions } from "../core/operations/setup.js";
import type { Status, StatusOptions } from "../core/operations/status.js";
import type { StopOptions } from "../core/operations/stop.js";
import { compareData, type VerifyOptions } from "../core/operations/verify.js";
import { destroyAll, recreateAll, resetAll, verifyAll } from "../core/operations/workers.js";
import type { Project } from "../core/engine/project.js";
import type { ConnectorProof, ProofReader } from "../core/operations/proof.js";
import type { Report } from "../core/engine/report.js";
import { silentReporter, type Task } from "../core/support/reporter.js";
import type { RunOptions } from "../core/engine/run.js";
import type { Turn } from "../core/operations/turn.js";
import { variablesOf } from "../core/support/variables.js";
import type { Connection } from "./config/types.js";
import type { WiredProject } from "./project.js";

/** What each operation of an account starts from. */
export type AccountDefaults = Pick<RunOptions, "signal" | "reporter">;

const forTests = (): Promise<typeof import("../core/operations/begin-test.js")> =>
  import("../core/operations/begin-test.js");

/** The test account. Each operation gives a report, or throws an OperationError that holds one. */
export class TestAccount implements AsyncDisposable {
  private known: { manifest?: Manifest; connection?: Connection; problem?: unknown } = {};
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private readonly leases = new Set<Lease>();
  private unproven: readonly string[];

  private constructor(
    private readonly project: WiredProject,
    private readonly defaults: AccountDefaults,
  ) {
    this.unproven = Object.entries(project.config.connectors).flatMap(([name, { prove = true }]) =>
      prove ? name : [],
    );
  }

  static async open(project: WiredProject, defaults: AccountDefaults): Promise<TestAccount> {
    const account = new TestAccount(project, defaults);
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
      this.known.manifest ?? this.lacking(`${this.project.config.fixtures} has no manifest yet.`, "generate")
    );
  }

  /** From any state, nothing included, to a ready account. Sandbox servers are left running. */
  recreate(options: RecreateOptions = {}): Promise<Report> {
    return this.perform(options, recreateAll);
  }

  /** Puts the account's data back to the seeded state, and outside a test's turn that of its workers. */
  reset(options: ResetOptions = {}): Promise<Report> {
    return this.perform(options, resetAll);
  }

  /**
   * Waits until no other test has the account, and resets it. The sandbox makes it if it is missing.
   * Before the first writing test, the config's connectors have to show that they reach it.
   */
  async beginTest({ readOnly = false, prove = "all", ...options }: BeginTestOptions = {}): Promise<Turn> {
    const { prepareTest, brokenPromise } = await forTests();
    const lease = await this.takeTurn(options);
    const scope = readOnly ? "none" : prove;
    const unproven = (): readonly string[] => (scope === "none" ? [] : this.unproven);
    let isWatched = readOnly;
    const requireUnwritten = async (): Promise<void> => {
      if (!isWatched || !this.leases.has(lease)) return;
      isWatched = false;
      // Without the test's signal, which its time-out has aborted.
      const asking = this.withDefaults({ only: options.only, reporter: options.reporter });
      const found = await this.track(compareData(this.project, this.manifest, asking));
      if (found.changes.length > 0) throw brokenPromise(found);
      isWatched = true;
    };
    const end = (): Promise<void> => requireUnwritten().finally(() => this.giveBack(lease));
    try {
      const report = await this.perform(options, prepareTest);
      // A server that is only read from may still write, such as an index.
      if (scope !== "none" && (await this.proveConnectors(scope, options)))
        await this.perform({ ...options, deep: false }, prepareTest);
      const { source, worker } = this.project.config;
      const own = {
        MCPTEST_CONFIG: source,
        MCPTEST_WORKER: String(worker ?? ""),
        [LEASE_VARIABLE]: lease.keys.join(),
      };
      return {
        report,
        variables: { ...variablesOf(this.connection), ...own },
        secrets: Object.values((await this.project.credentials.load()) ?? {}),
        get unproven() {
          return unproven();
        },
        proveConnectors: async (later = "all") => {
          if (unproven().length > 0) await this.proveConnectors(later, options);
        },
        requireUnwritten,
        end,
        [Symbol.asyncDispose]: end,
      };
    } catch (error) {
      await this.giveBack(lease);
      throw error;
    }
  }

  /**
   * Shows that the code under test reaches this account. It plants a random item, calls `read`, throws
   * unless the result shows the item, and takes the item out again. It quotes nothing of the result.
   */
  async prove(kind: Kind, read: ProofReader): Promise<void> {
    const lease = this.leases.size === 0 ? await this.takeTurn({}) : undefined;
    try {
      await this.refresh();
      const task = this.taskOf({});
      await (await import("../checks/run/proof.js")).prove(kind, read, await this.groundOf(task), task);
    } finally {
      if (lease) await this.giveBack(lease);
    }
  }

  /** Lists what a reset would change. Differences give `ok: false`, not an error. */
  verify(options: VerifyOptions = {}): Promise<Report> {
    return this.perform(options, verifyAll);
  }

  /** Tests the config's MCP servers. Failed checks give `ok: false`, not an error. */
  check(options: CheckOptions = {}): Promise<CheckReport> {
    return this.track(
      import("../checks/run/index.js").then(({ check }) =>
        check(this.project, this, this.withDefaults(options)),
      ),
    );
  }

  /** Writes the fixtures and the manifest. Needs no server. */
  generate(options: GenerateOptions = {}): Promise<Report> {
    return this.perform(options, async (project, all) =>
      (await import("../core/operations/generate.js")).generate(project, all),
    );
  }

  /** The catalogue, filtered. It needs no server and no generated output, and writes nothing. */
  list(options: ListOptions = {}): Promise<Listing> {
    return this.perform(options, async (project, all) =>
      (await import("../core/operations/list.js")).list(project, all),
    );
  }

  /** Removes the account, its workers' accounts, and our entries in shared files. */
  destroy(options: DestroyOptions = {}): Promise<Report> {
    return this.perform(options, destroyAll);
  }

  /** What runs where. */
  status(options: StatusOptions = {}): Promise<Status> {
    return this.perform(options, async (project, all) =>
      (await import("../core/operations/status.js")).status(project, all),
    );
  }

  /** Ends the processes that mcptest started. */
  stop(options: StopOptions = {}): Promise<Report> {
    return this.perform(options, async (project, all) =>
      (await import("../core/operations/stop.js")).stop(project, all),
    );
  }

  /** Installs the programs that this config needs. */
  setup(options: SetupOptions = {}): Promise<Report> {
    return this.perform(options, async (project, all) =>
      (await import("../core/operations/setup.js")).setup(project, all),
    );
  }

  /** Ends the operations and the turn that are under way. The account and its servers stay. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.running);
    for (const lease of this.leases) await this.giveBack(lease);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async takeTurn(options: AccountDefaults): Promise<Lease> {
    const { waitForTurn } = await forTests();
    const lease = await this.track(waitForTurn(this.project, this.withDefaults(options)));
    this.leases.add(lease);
    return lease;
  }

  private async giveBack(lease: Lease): Promise<void> {
    if (this.leases.delete(lease)) await lease.release();
  }

  /** Gives whether it has proved any. A proof that fails is made again, since the server may have been mended. */
  private async proveConnectors(scope: ConnectorProof["scope"], options: AccountDefaults): Promise<boolean> {
    const names = this.unproven;
    if (names.length === 0) return false;
    const task = this.taskOf(options);
    const proof = Promise.all([import("../checks/run/proof-connectors.js"), this.groundOf(task)]);
    this.unproven = await this.track(
      proof.then(([{ proveConnectors }, ground]) => proveConnectors({ names, scope }, ground, task)),
    );
    return this.unproven.length < names.length;
  }

  private async groundOf({ signal }: Task): Promise<Ground> {
    const { project, connection, manifest } = this;
    const { planting } = await forTests();
    return {
      project,
      config: project.config,
      connection,
      manifest,
      targets: await project.targets(),
      planting: (only, work) => planting(project, manifest, { only, signal }, work),
    };
  }

  private taskOf(options: AccountDefaults): Task {
    const { signal, reporter } = this.withDefaults(options);
    return { signal, reporter: { ...silentReporter, ...reporter } };
  }

  private perform<O extends AccountDefaults, R>(
    options: O,
    operation: (project: Project, options: O) => Promise<R>,
  ): Promise<R> {
    return this.track(operation(this.project, this.withDefaults(options)).finally(() => this.refresh()));
  }

  private withDefaults<O extends AccountDefaults>(options: O): O & Pick<Task, "signal"> {
    const signals = [this.closing.signal, this.defaults.signal, options.signal].filter(
      (signal) => signal !== undefined,
    );
    return {
      ...options,
      reporter: options.reporter ?? this.defaults.reporter,
      signal: AbortSignal.any(signals),
    };
  }

  private track<R>(work: Promise<R>): Promise<R> {
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }

  /** A file that cannot be read is an error only for whoever asks for what it holds. */
  private async refresh(): Promise<void> {
    const [manifest, connection] = await Promise.allSettled([
      Manifest.load(this.project.config.fixtures),
      this.project.connection(),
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
