import type { Manifest } from "../core/manifest/manifest.js";
import type { Kind } from "../core/manifest/schema.js";
import type { Report } from "../core/engine/report.js";
import type { BeginTestOptions } from "../core/operations/begin-test.js";
import type { CheckOptions, CheckReport } from "../core/operations/check-report.js";
import type { DestroyOptions } from "../core/operations/destroy.js";
import type { GenerateOptions } from "../core/operations/generate.js";
import type { Listing, ListOptions } from "../core/operations/list.js";
import type { MapOptions, MapReport } from "../core/operations/map-report.js";
import type { ProofReader } from "../core/operations/proof.js";
import type { RecreateOptions } from "../core/operations/recreate.js";
import type { ResetOptions } from "../core/operations/reset.js";
import type { SetupOptions } from "../core/operations/setup.js";
import type { Status, StatusOptions } from "../core/operations/status.js";
import type { StopOptions } from "../core/operations/stop.js";
import type { Turn } from "../core/operations/turn.js";
import type { VerifyOptions } from "../core/operations/verify.js";
import { destroyAll, recreateAll, resetAll, verifyAll } from "../core/operations/workers.js";
import { McptestError } from "../core/support/errors.js";
import type { ActiveFault, Fault, RequestLog } from "../faults/fault.js";
import type { SentMail } from "../generators/items/types.js";
import { Handle, type AccountDefaults } from "./handle.js";
import { ItemAccess } from "./item-access.js";
import { Person } from "./person.js";
import type { WiredProject } from "./project.js";
import type { WiredProxy } from "./proxy.js";
import { Turns } from "./turns.js";

/** The test account. Each operation gives a report, or throws an OperationError that holds one. */
export class TestAccount extends ItemAccess implements AsyncDisposable {
  static async open(project: WiredProject, defaults: AccountDefaults): Promise<TestAccount> {
    const handle = new Handle(project, defaults);
    await handle.refresh();
    return new TestAccount(handle, new Turns(handle));
  }

  /** The answer key. It has all seeded items, also in a test that starts from fewer. */
  get manifest(): Manifest {
    return this.handle.manifest;
  }

  /** The config's `people`, who can share with this account and invite it. */
  get people(): readonly Person[] {
    return this.handle.project.config.people.map((name) => new Person(this.handle, this.turns, name));
  }

  person(name: string): Person {
    const person = this.people.find((one) => one.name === name);
    if (person) return person;
    throw new McptestError(
      "usage",
      `The config's \`people\` has no "${name}".`,
      `Write \`people: [${name}]\` in it.`,
    );
  }

  /** What clients have sent over SMTP since the last reset, oldest first. */
  sent(): Promise<SentMail[]> {
    return this.on("read", ({ sent }, stage) => sent(stage));
  }

  /** From any state, nothing included, to a ready account. Sandbox servers are left running. */
  recreate(options: RecreateOptions = {}): Promise<Report> {
    return this.handle.perform(options, recreateAll);
  }

  /**
   * Puts the account's data back to the seeded state, and outside a test's turn that of its workers.
   * Within a turn, this and `verify` keep to the turn's `items` and `only`.
   */
  reset(options: ResetOptions = {}): Promise<Report> {
    return this.handle.perform(this.withinTurn(options), resetAll);
  }

  /**
   * Waits until no other test has the account, and resets it. The sandbox makes it if it is missing.
   * Before the first writing test, the config's connectors have to show that they reach it.
   */
  beginTest(options: BeginTestOptions = {}): Promise<Turn> {
    return this.turns.begin(options);
  }

  /**
   * Shows that the code under test reaches this account. It plants a random item, calls `read`, throws
   * unless the result shows the item, and takes the item out again. It quotes nothing of the result.
   */
  prove(kind: Kind, read: ProofReader): Promise<void> {
    return this.turns.prove(kind, read);
  }

  /** Makes clients' requests go wrong until the test ends, or the next reset. Of several faults that match, the oldest applies. */
  fault(fault: Fault): Promise<ActiveFault> {
    return this.onProxy((proxy) => proxy.add(fault));
  }

  /** The faults, also those that are used up. */
  faults(): Promise<ActiveFault[]> {
    return this.onProxy((proxy) => proxy.faults());
  }

  /** Removes all faults, and closes the connections that hang. The log stays. */
  clearFaults(): Promise<void> {
    return this.onProxy((proxy) => proxy.clearFaults());
  }

  /** What clients have sent since the last reset, also what has no answer yet. mcptest's own requests are not in it. */
  requests(): Promise<RequestLog> {
    return this.onProxy((proxy) => proxy.requests(this.handle.taskOf()));
  }

  /** Lists what a reset would change. Differences give `ok: false`, not an error. */
  verify(options: VerifyOptions = {}): Promise<Report> {
    return this.handle.perform(this.withinTurn(options), verifyAll);
  }

  /** Tests the config's MCP servers. Failed checks give `ok: false`, not an error. */
  check(options: CheckOptions = {}): Promise<CheckReport> {
    return this.handle.track(
      import("../checks/index.js").then(({ check }) =>
        check(this.handle.project, this, this.handle.withDefaults(options)),
      ),
    );
  }

  /** Drafts the connector for an MCP server. It calls only tools that read. */
  map(options: MapOptions): Promise<MapReport> {
    return this.handle.track(
      import("../checks/map/index.js").then(({ map }) =>
        map(this.handle.project, this, this.handle.withDefaults(options)),
      ),
    );
  }

  /** Writes the fixtures and the manifest. Needs no server. */
  generate(options: GenerateOptions = {}): Promise<Report> {
    return this.handle.perform(options, async (project, all) =>
      (await import("../core/operations/generate.js")).generate(project, all),
    );
  }

  /** The catalogue, filtered. It needs no server and no generated output, and writes nothing. */
  list(options: ListOptions = {}): Promise<Listing> {
    return this.handle.perform(options, async (project, all) =>
      (await import("../core/operations/list.js")).list(project, all),
    );
  }

  /** Removes the account, its workers' accounts, and our entries in shared files. */
  destroy(options: DestroyOptions = {}): Promise<Report> {
    return this.handle.perform(options, destroyAll);
  }

  /** What runs where. */
  status(options: StatusOptions = {}): Promise<Status> {
    return this.handle.perform(options, async (project, all) =>
      (await import("../core/operations/status.js")).status(project, all),
    );
  }

  /** Ends the processes that mcptest started. */
  stop(options: StopOptions = {}): Promise<Report> {
    return this.handle.perform(options, async (project, all) =>
      (await import("../core/operations/stop.js")).stop(project, all),
    );
  }

  /** Installs the programs that this config needs. */
  setup(options: SetupOptions = {}): Promise<Report> {
    return this.handle.perform(options, async (project, all) =>
      (await import("../core/operations/setup.js")).setup(project, all),
    );
  }

  /** Ends the operations and the turn that are under way. The account and its servers stay. */
  async close(): Promise<void> {
    await this.handle.abortAll();
    await this.turns.giveAllBack();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async onProxy<T>(work: (proxy: WiredProxy) => Promise<T>): Promise<T> {
    const { project } = this.handle;
    if (project.config.faults) return this.handle.call(project.proxy().then(work));
    throw new McptestError(
      "usage",
      "The fault proxy is off, so there are no faults and no log of requests.",
      "Write `faults: true` in the config, and run `mcptest reset`.",
    );
  }

  private withinTurn<O extends ResetOptions>(options: O): O {
    const { only, items } = this.turns.terms ?? {};
    return { ...options, only: options.only ?? only, items: options.items ?? items };
  }
}
