import type { Choice, ChosenInConfig } from "./fixtures/choice.js";
import type { Credentials } from "./credentials.js";
import type { Customs } from "./fixtures/custom.js";
import type { Manifest } from "../manifest/manifest.js";
import type { Kind } from "../manifest/schema.js";
import type { Place } from "./overlap.js";
import type { Change, Plan } from "./plan.js";
import type { Task } from "../support/reporter.js";
import type { State } from "./state.js";
import type { LocalServer, Target } from "./target.js";

export interface FixtureRequest extends Task, Choice {
  /** By default all. */
  readonly kinds?: readonly Kind[];
  /** With fewer presets than the account has, so that `exclude` may name items beyond them. */
  readonly isExcerpt?: boolean;
}

export interface FixturePlan {
  /** Whether there is nothing to build. */
  readonly isCurrent: boolean;
  /** The manifest as it will be, with size 0 and empty checksums where only building can tell. */
  readonly preview: Manifest;
  /** Whether another run has written since the plan was made. If not, it can be built as it is. */
  isOutdated(): boolean;
  /** Loads the libraries that `build` will need, for a caller that has to wait for something else first. */
  warmUp(): Promise<void>;
  /** The changes are by path in the output folder. A dry run builds in memory, and installs nothing. */
  build(dryRun?: boolean): Promise<{ readonly manifest: Manifest; readonly changes: readonly Change[] }>;
}

/** Set where targets are about to be set up. A sandbox server that is down may then get a new port. */
export interface Starting extends Task {
  readonly dryRun: boolean;
  readonly includes: (target: string) => boolean;
}

export interface SetupRequest extends Task {
  readonly wanted: (name: string) => boolean;
  readonly confirm: (commandLine: string) => Promise<boolean>;
}

export interface ProjectConfig extends ChosenInConfig {
  /** The config file, or the project's folder where there is none. */
  readonly source: string;
  readonly user: string;
  /** Set in the project of a parallel worker. */
  readonly worker?: number;
  /** The names of the companions that this account has. */
  readonly people: readonly string[];
  /** Set in the project of such a companion, which holds no seeded item. */
  readonly person?: string;
  /** How many worker accounts there may be. */
  readonly workers: number | undefined;
  /** Whether clients reach the backends through the fault proxy. */
  readonly faults: boolean;
  readonly custom: Customs;
  readonly timeoutMs: number;
  readonly output: string;
  /** Where the manifest and its files are: `output`, or a folder in it for data given to `openAccount`. */
  readonly fixtures: string;
  readonly places: readonly Place[];
}

/** What stands between an account's clients and its backends. The account's people share it. */
export interface AccountProxy {
  pid(): Promise<number | undefined>;
  /** Clears the faults and the log, and ends the connections that a fault holds. */
  reset(): Promise<void>;
  /** After the servers, since it needs their ports and certificates. Does nothing if it is up to date. */
  start(task: Task): Promise<void>;
  remove(): Promise<void>;
}

/** One config, wired to its targets, generators and sandbox. It is all that the operations know of them. */
export interface Project {
  readonly config: ProjectConfig;
  readonly state: State;
  readonly credentials: Credentials;
  /** Those that are off too. */
  readonly targetNames: readonly string[];
  /** Whether any backend is a server of the user's. */
  readonly hasExistingServer: boolean;
  forWorker(worker: number): Project;
  forPerson(name: string): Project;
  targets(starting?: Starting): Promise<Target[]>;
  /** Every process that we may have started, also under an earlier config, by its target's name or that and a suffix. */
  processes(): Promise<Map<string, Pick<LocalServer, "pid" | "stop">>>;
  /** Also where `faults` is off, since an earlier config may have started it. */
  proxy(): Promise<AccountProxy>;
  planFixtures(request: FixtureRequest): Promise<FixturePlan>;
  planSetup(request: SetupRequest): Promise<Plan>;
}
