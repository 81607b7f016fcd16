import { explained } from "../core/engine/explain.js";
import type { Project } from "../core/engine/project.js";
import type { RunOptions } from "../core/engine/run.js";
import { Manifest } from "../core/manifest/manifest.js";
import { McptestError } from "../core/support/errors.js";
import { silentReporter, type Task } from "../core/support/reporter.js";
import type { Connection } from "./config/types.js";
import type { WiredProject } from "./project.js";

/** What each operation of an account starts from. */
export type AccountDefaults = Pick<RunOptions, "signal" | "reporter">;

interface Known {
  readonly manifest?: Manifest;
  /** By the person's name, and the account's own under "". */
  readonly connections: ReadonlyMap<string, Connection | undefined>;
  readonly problem?: unknown;
}

/** An open account: what is known of it, and the operations that are under way on it. */
export class Handle {
  /** It goes up whenever an operation may have changed the account's settings or its evidence. */
  generation = 0;
  private known: Known = { connections: new Map() };
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    readonly project: WiredProject,
    private readonly defaults: AccountDefaults,
  ) {}

  get manifest(): Manifest {
    return (
      this.known.manifest ?? this.lacking(`${this.project.config.fixtures} has no manifest yet.`, "generate")
    );
  }

  projectOf(person = ""): WiredProject {
    return person === "" ? this.project : this.project.forPerson(person);
  }

  connectionOf(person = ""): Connection {
    const { user } = this.projectOf(person).config;
    return (
      this.known.connections.get(person) ??
      this.lacking(`The account "${user}" is not set up yet.`, "recreate")
    );
  }

  perform<O extends AccountDefaults, R>(
    options: O,
    operation: (project: Project, options: O) => Promise<R>,
  ): Promise<R> {
    return this.track(operation(this.project, this.withDefaults(options)).finally(() => this.refresh()));
  }

  withDefaults<O extends AccountDefaults>(options: O): O & Pick<Task, "signal"> {
    const signals = [this.closing.signal, this.defaults.signal, options.signal].filter(
      (signal) => signal !== undefined,
    );
    return {
      ...options,
      reporter: options.reporter ?? this.defaults.reporter,
      signal: AbortSignal.any(signals),
    };
  }

  taskOf(options: AccountDefaults = {}): Task {
    const { signal, reporter } = this.withDefaults(options);
    return { signal, reporter: { ...silentReporter, ...reporter } };
  }

  track<R>(work: Promise<R>): Promise<R> {
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }

  /** Like `track`, for work that is no operation, and so has not put its errors into words. */
  call<R>(work: Promise<R>): Promise<R> {
    return this.track(work).catch((error: unknown) => {
      throw error instanceof McptestError || error instanceof DOMException ? error : explained(error);
    });
  }

  /** A file that cannot be read is an error only for whoever asks for what it holds. */
  async refresh(): Promise<void> {
    const names = ["", ...this.project.config.people];
    const [manifest, ...connections] = await Promise.allSettled([
      Manifest.load(this.project.config.fixtures),
      ...names.map((name) => this.projectOf(name).connection()),
    ]);
    const valueOf = <T>(outcome?: PromiseSettledResult<T>): T | undefined =>
      outcome?.status === "fulfilled" ? outcome.value : undefined;
    this.generation++;
    this.known = {
      manifest: valueOf(manifest),
      connections: new Map(names.map((name, index) => [name, valueOf(connections[index])])),
      problem: [...connections, manifest].find((outcome) => outcome.status === "rejected")?.reason,
    };
  }

  async abortAll(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.running);
  }

  private lacking(message: string, command: string): never {
    if (this.known.problem instanceof Error) throw this.known.problem;
    throw new McptestError("usage", message, `Run \`mcptest ${command}\` first.`);
  }
}
