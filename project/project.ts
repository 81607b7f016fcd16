import { join } from "node:path";
import type { Ground } from "../checks/proof.js";
import type { TestAccount } from "./account.js";
import type { CheckOptions, CheckReport } from "../core/operations/check-report.js";
import { Credentials } from "../core/engine/credentials.js";
import { MANIFEST_FILE } from "../core/manifest/manifest.js";
import type { Kind } from "../core/manifest/schema.js";
import type { Plan } from "../core/engine/plan.js";
import type { FixturePlan, FixtureRequest, Project, SetupRequest, Starting } from "../core/engine/project.js";
import type { ConnectorProof, ProofReader } from "../core/operations/proof.js";
import type { Task } from "../core/support/reporter.js";
import { State } from "../core/engine/state.js";
import type { Target } from "../core/engine/target.js";
import { readableCaFile } from "../core/support/ca-file.js";
import type { Config } from "./config/config.js";
import { describeConnection, type Connection } from "./connection.js";
import { TARGET_NAMES } from "../provisioners/targets.js";
import { workerConfig } from "./config/worker.js";
import { certificateIn, processIn, processesIn } from "../sandbox/index.js";
import { wireTargets } from "./targets.js";

/** Gives the operations in core/ the provisioners, the generators and the sandbox of one config. */
export class WiredProject implements Project {
  readonly targetNames = TARGET_NAMES;
  readonly state: State;
  readonly credentials: Credentials;

  constructor(readonly config: Config) {
    this.state = new State(config.state, config.user);
    this.credentials = new Credentials(config.credentials, config.user);
  }

  get hasExistingServer(): boolean {
    return Boolean(this.config.radicale?.url ?? this.config.ocis?.url);
  }

  get connectorsToProve(): string[] {
    return Object.entries(this.config.connectors).flatMap(([name, { prove = true }]) => (prove ? name : []));
  }

  forWorker(worker: number): WiredProject {
    return new WiredProject(workerConfig(this.config, worker));
  }

  targets(starting?: Starting): Promise<Target[]> {
    return wireTargets({ config: this.config, state: this.state, starting });
  }

  /** Undefined until the account is set up. */
  async connection(): Promise<Connection | undefined> {
    const { user, fixtures, credentials, serverConfig, ocis } = this.config;
    const [secrets, targets] = await Promise.all([this.credentials.load(), this.targets()]);
    if (!secrets) return undefined;
    const recorded = await Promise.all(
      targets.map(async (target) => {
        const { exists, evidence } = await this.state.recordOf(target);
        return exists ? [[target.name, { address: target.address, evidence }] as const] : [];
      }),
    );
    const caFile = ocis?.command
      ? certificateIn(join(this.state.sandbox, "ocis"))
      : await readableCaFile(ocis?.caFile, this.state.folder);
    return describeConnection({
      user,
      manifest: join(fixtures, MANIFEST_FILE),
      serverConfig: serverConfig?.file ?? null,
      credentials,
      secrets,
      recorded: new Map(recorded.flat()),
      ocis: { caFile: caFile ?? null, standIn: !ocis?.url && !ocis?.command },
    });
  }

  async check(account: TestAccount<Connection>, options: CheckOptions): Promise<CheckReport> {
    return (await import("../checks/index.js")).check(this, account, options);
  }

  async prove(account: TestAccount<Connection>, kind: Kind, read: ProofReader, task: Task): Promise<void> {
    return (await import("../checks/proof.js")).prove(kind, read, await this.groundOf(account, task), task);
  }

  async proveConnectors(
    account: TestAccount<Connection>,
    which: ConnectorProof,
    task: Task,
  ): Promise<string[]> {
    const { proveConnectors } = await import("../checks/proof-connectors.js");
    return proveConnectors(which, await this.groundOf(account, task), task);
  }

  async processes(): ReturnType<Project["processes"]> {
    const processes = await processesIn(this.state.sandbox);
    for (const profile of [this.config.joplin?.profile, (await this.state.locations()).get("joplin")]) {
      if (profile?.startsWith("/")) processes.set(`joplin ${profile}`, processIn(profile));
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
    const programs = await import("../sandbox/programs/index.js");
    const { radicale, joplin } = this.config;
    const needed = [
      ...(wanted("radicale") && radicale && !radicale.url && !radicale.command ? [programs.radicale] : []),
      ...(wanted("joplin") && joplin && !joplin.command ? [programs.joplin] : []),
      ...(["ocis", "joplin", "mail"].some(wanted) ? [programs.ffmpeg] : []),
    ];
    return programs.planSetup(needed, { ...request, cache: programs.cacheFolder() });
  }

  private async groundOf({ connection, manifest }: TestAccount<Connection>, task: Task): Promise<Ground> {
    const { planting } = await import("../core/operations/begin-test.js");
    return {
      config: this.config,
      connection,
      manifest,
      targets: await this.targets(),
      planting: (only, work) => planting(this, manifest, { only, signal: task.signal }, work),
    };
  }
}
