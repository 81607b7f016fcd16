import type { Ground } from "../checks/run/proof.js";
import { excerptOf } from "../core/manifest/excerpt.js";
import type { Kind } from "../core/manifest/schema.js";
import type { BeginTestOptions } from "../core/operations/begin-test.js";
import { withPeople } from "../core/operations/people.js";
import type { ConnectorProof, ProofReader } from "../core/operations/proof.js";
import type { Turn } from "../core/operations/turn.js";
import { compareData } from "../core/operations/verify.js";
import { McptestError } from "../core/support/errors.js";
import { LEASE_VARIABLE, type Lease } from "../core/support/lease.js";
import type { Task } from "../core/support/reporter.js";
import { variablesOf } from "../core/support/variables.js";
import type { ItemRef } from "../generators/items/types.js";
import type { AccountDefaults, Handle } from "./handle.js";
import type { Access, Stage, TurnTerms } from "./stage.js";

const forTests = (): Promise<typeof import("../core/operations/begin-test.js")> =>
  import("../core/operations/begin-test.js");

/** The tests of one open account, one after the other. */
export class Turns {
  /** Those of the test that has the account now. */
  terms?: TurnTerms;
  /** What was added since the last test began, by id, for the calls that cannot wait for a file. */
  readonly added = new Map<string, Exclude<ItemRef, string>>();
  private readonly leases = new Set<Lease>();
  /** The connectors that are yet to be proved, by the backends that a test has asked for. */
  private readonly unproven = new Map<string, readonly string[]>();
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly handle: Handle) {
    const connectors = Object.entries(handle.project.config.connectors);
    this.unproven.set(
      "",
      connectors.flatMap(([name, { prove = true }]) => (prove ? name : [])),
    );
  }

  async begin({ readOnly = false, prove = "all", ...options }: BeginTestOptions): Promise<Turn> {
    const { handle } = this;
    const { only, items } = options;
    const { prepareTest, brokenPromise } = await forTests();
    const lease = await this.take(options);
    this.terms = { readOnly, only, items };
    this.added.clear();
    const scope = readOnly ? "none" : prove;
    const unproven = (): readonly string[] => (scope === "none" ? [] : this.unprovenFor(only));
    let isWatched = readOnly;
    const requireUnwritten = async (): Promise<void> => {
      if (!isWatched || !this.leases.has(lease)) return;
      isWatched = false;
      // Without the test's signal, which its time-out has aborted.
      const asking = handle.withDefaults({ only, reporter: options.reporter });
      const found = await handle.track(
        withPeople(handle.project, asking, (project, own) =>
          compareData(project, excerptOf(handle.manifest, project === handle.project ? items : []), own),
        ),
      );
      if (found.changes.length > 0) throw brokenPromise(found);
      isWatched = true;
    };
    const { state } = handle.project;
    // A backend that this test leaves alone is still owed the closer look.
    let isOwed = false;
    const end: Turn["end"] = ({ failed = false } = {}) =>
      requireUnwritten()
        .then(() => (failed || isOwed || !this.leases.has(lease) ? undefined : state.noteOpenTest(false)))
        .finally(() => this.giveBack(lease));
    try {
      const afterFailure = await state.hasOpenTest();
      isOwed = afterFailure && only !== undefined;
      const report = await handle.perform(options, (project, all) => prepareTest(project, all, afterFailure));
      // A server that is only read from may still write, such as an index.
      if (scope !== "none" && (await this.proveConnectors(scope, options)))
        await handle.perform({ ...options, deep: false }, (project, all) => prepareTest(project, all, false));
      await state.noteOpenTest(true);
      const { source, worker } = handle.project.config;
      const variables: Turn["variables"] = {
        ...variablesOf(handle.connectionOf()),
        MCPTEST_CONFIG: source,
        MCPTEST_WORKER: String(worker ?? ""),
        [LEASE_VARIABLE]: lease.keys.join(),
      };
      return {
        report,
        variables,
        secrets: await this.secrets(variables),
        get unproven() {
          return unproven();
        },
        proveConnectors: async (later = "all") => {
          if (unproven().length === 0) return;
          const proof = (): Promise<boolean> => this.proveConnectors(later, options);
          // Only the first test has a proof, and its faults and log must be like those of any other.
          await (handle.project.config.faults ? (await handle.project.proxy()).unlogged(proof) : proof());
        },
        requireUnwritten,
        end,
        [Symbol.asyncDispose]: () => end(),
      };
    } catch (error) {
      await this.giveBack(lease);
      throw error;
    }
  }

  async prove(kind: Kind, read: ProofReader): Promise<void> {
    const lease = this.leases.size === 0 ? await this.take({}) : undefined;
    try {
      await this.handle.refresh();
      const task = this.handle.taskOf();
      await (await import("../checks/run/proof.js")).prove(kind, read, await this.groundOf(task), task);
    } finally {
      if (lease) await this.giveBack(lease);
    }
  }

  /** Runs a call on the items of the account or its people. Outside a turn, one that may write takes the lease. */
  async run<T>(access: Access, work: () => Promise<T>): Promise<T> {
    const { handle, terms } = this;
    if (access === "arrange" && terms?.readOnly)
      throw new McptestError(
        "usage",
        "This test is marked read-only, so it cannot add, change or remove anything.",
        "Take the mark off, or take the write out.",
      );
    const running = handle.call(terms ? work() : this.outsideTurn(access, work));
    if (terms && access === "arrange")
      this.writing = Promise.allSettled([this.writing, running]).then(() => undefined);
    return running;
  }

  stageOf(person?: string): Stage {
    const { handle, terms: turn } = this;
    const { manifest, generation } = handle;
    const project = handle.projectOf(person);
    return {
      project,
      connection: handle.connectionOf(person),
      manifest,
      task: handle.taskOf(),
      turn,
      generation,
    };
  }

  async giveAllBack(): Promise<void> {
    for (const lease of this.leases) await this.giveBack(lease);
  }

  private async outsideTurn<T>(access: Access, work: () => Promise<T>): Promise<T> {
    const { state } = this.handle.project;
    const refreshed = (): Promise<T> => this.handle.refresh().then(work);
    return access !== "read" && (await state.exists())
      ? state.withLease(this.handle.taskOf(), refreshed)
      : refreshed();
  }

  private async take(options: AccountDefaults): Promise<Lease> {
    const { handle } = this;
    const { waitForTurn } = await forTests();
    const lease = await handle.track(waitForTurn(handle.project, handle.withDefaults(options)));
    this.leases.add(lease);
    return lease;
  }

  private async giveBack(lease: Lease): Promise<void> {
    if (!this.leases.delete(lease)) return;
    const wasTest = this.terms !== undefined;
    this.terms = undefined;
    // A write that the test has not awaited must not land in the next one.
    await this.writing;
    try {
      if (wasTest) await this.clearFaults();
    } finally {
      await lease.release();
    }
  }

  /** The next reset would do it too, but a runner's wider fixtures and hooks come before that. */
  private async clearFaults(): Promise<void> {
    const { project } = this.handle;
    if (project.config.faults) await (await project.proxy()).clearFaultsIfRunning();
  }

  /** Gives whether it has proved any. A proof that fails is made again, since the server may have been mended. */
  private async proveConnectors(scope: ConnectorProof["scope"], options: BeginTestOptions): Promise<boolean> {
    const { only } = options;
    const names = this.unprovenFor(only);
    if (names.length === 0) return false;
    const task = this.handle.taskOf(options);
    const proof = Promise.all([import("../checks/run/proof-connectors.js"), this.groundOf(task)]);
    const left = await this.handle.track(
      proof.then(([{ proveConnectors }, ground]) => proveConnectors({ names, scope, only }, ground, task)),
    );
    this.unproven.set(only?.join() ?? "", left);
    return left.length < names.length;
  }

  private unprovenFor(only: readonly string[] | undefined): readonly string[] {
    const [inAll = [], inThese = inAll] = [this.unproven.get(""), this.unproven.get(only?.join() ?? "")];
    return inAll.filter((name) => inThese.includes(name));
  }

  private async groundOf({ signal }: Task): Promise<Ground> {
    const { project } = this.handle;
    const manifest = excerptOf(this.handle.manifest, this.terms?.items);
    const { planting } = await forTests();
    return {
      project,
      config: project.config,
      connection: this.handle.connectionOf(),
      manifest,
      targets: await project.targets(),
      planting: (only, work) => planting(project, manifest, { only, signal }, work),
    };
  }

  /** Those of its people too, and the client's token, which may be one that was in config.json before us. */
  private async secrets({ MCPTEST_CLIENT_TOKEN: token }: Turn["variables"]): Promise<string[]> {
    const { handle } = this;
    const accounts = ["", ...handle.project.config.people].map((name) => handle.projectOf(name));
    const stored = await Promise.all(accounts.map(({ credentials }) => credentials.load()));
    return [
      ...new Set([...stored.flatMap((secrets) => Object.values(secrets ?? {})), ...(token ? [token] : [])]),
    ];
  }
}
