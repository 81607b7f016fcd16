import { join } from "node:path";
import { Credentials } from "../core/engine/credentials.js";
import type { Plan } from "../core/engine/plan.js";
import type { FixturePlan, FixtureRequest, Project, SetupRequest, Starting } from "../core/engine/project.js";
import { State } from "../core/engine/state.js";
import type { Kind } from "../core/manifest/schema.js";
import { BACKENDS, backendNames } from "../provisioners/index.js";
import { PROXY } from "../core/operations/proxy.js";
import { processIn, processesIn } from "../sandbox/processes.js";
import { backendsOf, personConfig, workerConfig } from "./config/config.js";
import type { Config, Connection } from "./config/types.js";
import { connectionOf } from "./connection.js";
import type { WiredProxy } from "./proxy.js";
import { wireTargets, type WiredTarget } from "./targets.js";

/** Their fixtures include audio and video. */
const KINDS_WITH_MEDIA: readonly Kind[] = ["file", "note", "mail"];

/** Gives the operations in core/ the backends, the generators and the sandbox of one config. */
export class WiredProject implements Project {
  readonly targetNames = backendNames();
  readonly state: State;
  readonly credentials: Credentials;
  /** What the operation that is just ending has wired, which spares `connection` a second look. */
  private justStarted?: WiredTarget[];

  private readonly people = new Map<string, WiredProject>();

  /** @param host The account whose companion this is. */
  constructor(
    readonly config: Config,
    private readonly host?: WiredProject,
  ) {
    this.state = new State(config.state, config.user, host?.state);
    this.credentials = new Credentials(config.credentials, config.user);
  }

  get hasExistingServer(): boolean {
    return backendsOf(this.config).some(({ backend, section }) => backend.hasOtherUsers?.(section));
  }

  forWorker(worker: number): WiredProject {
    return new WiredProject(workerConfig(this.config, worker));
  }

  forPerson(name: string): WiredProject {
    const person = this.people.get(name) ?? new WiredProject(personConfig(this.config, name), this);
    this.people.set(name, person);
    return person;
  }

  async targets(starting?: Starting): Promise<WiredTarget[]> {
    const proxy = this.config.faults ? await this.proxy() : undefined;
    const targets = await wireTargets(this.config, this.state, starting, proxy);
    this.justStarted = starting?.dryRun === false ? targets : undefined;
    return targets;
  }

  async proxy(): Promise<WiredProxy> {
    if (this.host) return this.host.proxy();
    const { WiredProxy } = await import("./proxy.js");
    return new WiredProxy({
      folder: join(this.state.sandbox, `${PROXY}-${this.config.user}`),
      timeoutMs: this.config.timeoutMs,
      targets: async () => this.justStarted ?? this.targets(),
      secrets: async () => Object.values((await this.credentials.load()) ?? {}),
    });
  }

  /** Undefined until the account is set up. */
  async connection(): Promise<Connection | undefined> {
    const [secrets, targets] = await Promise.all([
      this.credentials.load(),
      this.justStarted ?? this.targets(),
    ]);
    this.justStarted = undefined;
    return secrets && connectionOf(this.config, this.state, targets, secrets);
  }

  async processes(): ReturnType<Project["processes"]> {
    const [processes, recorded] = await Promise.all([
      processesIn(this.state.sandbox),
      this.state.locations(),
    ]);
    const configured = backendsOf(this.config);
    for (const { name } of BACKENDS.filter((backend) => "appFolder" in backend)) {
      const on = configured.find(({ backend }) => backend.name === name);
      for (const folder of [on?.backend.appFolder?.(on.section), recorded.get(name)])
        if (folder?.startsWith("/")) processes.set(`${name}-${folder}`, processIn(folder));
    }
    return processes;
  }

  async planFixtures(request: FixtureRequest): Promise<FixturePlan> {
    const [{ planFixtures }, programs] = await Promise.all([
      import("../generators/index.js"),
      import("../sandbox/programs/index.js"),
    ]);
    const cache = programs.cacheFolder();
    const ffmpeg = {
      find: () => programs.ffmpeg.find(cache),
      ensure: () => programs.ffmpeg.ensure(cache, request),
    };
    return planFixtures({ ...request, output: this.config.fixtures, custom: this.config.custom, ffmpeg });
  }

  async planSetup({ wanted, ...request }: SetupRequest): Promise<Plan> {
    const { planSetup, cacheFolder, ffmpeg } = await import("../sandbox/programs/index.js");
    const ofBackends = backendsOf(this.config)
      .filter(({ backend }) => wanted(backend.name))
      .map(async ({ backend, section }) => (await backend.programs?.(section)) ?? []);
    const needsFfmpeg = BACKENDS.some(
      ({ name, kinds }) => wanted(name) && kinds.some((kind) => KINDS_WITH_MEDIA.includes(kind)),
    );
    const needed = [...(await Promise.all(ofBackends)).flat(), ...(needsFfmpeg ? [ffmpeg] : [])];
    return planSetup(needed, { ...request, cache: cacheFolder() });
  }
}
