// The one place that knows config, provisioners, generators and sandbox together.
import { join } from "node:path";
import { Credentials } from "./core/credentials.js";
import { MANIFEST_FILE } from "./core/manifest.js";
import type { Plan } from "./core/plan.js";
import type { FixturePlan, FixtureRequest, Project, SetupRequest, TargetRequest } from "./core/project.js";
import { State } from "./core/state.js";
import type { Target } from "./core/target.js";
import { OWN_SERVER_CONFIG, type Config } from "./provisioners/config.js";
import { describeConnection, type Connection } from "./provisioners/connection.js";
import { DEFAULT_PORT, joplinEnvironment } from "./provisioners/joplin/settings.js";
import { readAdminPassword, readTrust } from "./provisioners/secret-files.js";
import * as targets from "./provisioners/targets.js";
import * as sandbox from "./sandbox/index.js";

export class WiredProject implements Project {
  readonly targetNames = targets.TARGET_NAMES;
  readonly state: State;
  readonly credentials: Credentials;

  constructor(readonly config: Config) {
    this.state = new State(config.state, config.user);
    this.credentials = new Credentials(config.credentials, config.user);
  }

  async targets({ starting = () => false }: TargetRequest = {}): Promise<Target[]> {
    const wired = [
      this.radicale(starting("radicale")),
      this.ocis(starting("ocis")),
      this.joplin(starting("joplin")),
    ];
    const backends = [...(await Promise.all(wired)), this.mail()].filter((target) => target !== undefined);
    const { serverConfig, output, user } = this.config;
    if (!serverConfig) return backends;

    const addresses: Record<string, string | undefined> = {};
    for (const backend of backends) {
      const isSetUp = starting(backend.name) || (await this.state.recordOf(backend)).exists;
      addresses[backend.name] = isSetUp ? backend.address : undefined;
    }
    const { file, aliasFile, client = "test", shapes = {} } = serverConfig;
    const own = file === join(output, OWN_SERVER_CONFIG);
    return [
      ...backends,
      targets.serverConfigTarget({ file, own, aliasFile, client, shapes, addresses }, user),
    ];
  }

  async connection(): Promise<Connection | undefined> {
    const { user, output, credentials, serverConfig, ocis } = this.config;
    const secrets = await this.credentials.load();
    if (!secrets) return undefined;
    const recorded = new Map<string, { address: string; evidence: unknown }>();
    for (const target of await this.targets()) {
      const record = await this.state.recordOf(target);
      if (record.exists) recorded.set(target.name, { address: target.address, evidence: record.evidence });
    }
    const caFile = ocis?.command ? sandbox.certificateIn(join(this.state.sandbox, "ocis")) : ocis?.caFile;
    return describeConnection({
      ...{
        user,
        manifest: join(output, MANIFEST_FILE),
        serverConfig: serverConfig?.file ?? null,
        credentials,
      },
      ...{ secrets, recorded, ocis: { caFile: caFile ?? null, standIn: !ocis?.url && !ocis?.command } },
    });
  }

  sandboxProcesses(): ReturnType<Project["sandboxProcesses"]> {
    return sandbox.processesIn(this.state.sandbox);
  }

  async planFixtures(request: FixtureRequest): Promise<FixturePlan> {
    const [{ planFixtures }, programs] = await Promise.all([
      import("./generators/index.js"),
      import("./sandbox/programs/index.js"),
    ]);
    const cache = programs.cacheFolder();
    const ffmpeg = {
      find: () => programs.ffmpeg.find(cache),
      ensure: () => programs.ffmpeg.ensure(cache, request),
    };
    return planFixtures({ ...request, output: this.config.output, ffmpeg });
  }

  async planSetup({ wanted, ...request }: SetupRequest): Promise<Plan> {
    const programs = await import("./sandbox/programs/index.js");
    const { radicale, joplin } = this.config;
    const needed = [
      ...(wanted("radicale") && radicale && !radicale.url && !radicale.command ? [programs.radicale] : []),
      ...(wanted("joplin") && joplin && !joplin.command ? [programs.joplin] : []),
      ...(["ocis", "joplin", "mail"].some(wanted) ? [programs.ffmpeg] : []),
    ];
    return programs.planSetup(needed, { ...request, cache: programs.cacheFolder() });
  }

  private async radicale(mayMove: boolean): Promise<Target | undefined> {
    const { radicale } = this.config;
    if (!radicale) return undefined;
    const { url, htpasswd, hash, command } = radicale;
    if (url && htpasswd)
      return targets.radicaleTarget({ url, htpasswd, hash, trust: () => readTrust(radicale) });
    const slot = await sandbox.slotIn(this.state.sandbox, "radicale", mayMove);
    const { server, ...local } = sandbox.sandboxRadicale(slot, command);
    return targets.radicaleTarget(
      { ...local, hash: "bcrypt", knownSetup: true },
      { sandbox: slot.name, server },
    );
  }

  private async ocis(mayMove: boolean): Promise<Target | undefined> {
    const { ocis } = this.config;
    if (!ocis) return undefined;
    if (ocis.url) {
      const admin = {
        user: ocis.admin?.user ?? "admin",
        password: () => readAdminPassword(ocis.admin ?? {}),
      };
      return targets.ocisTarget({ url: ocis.url, label: "oCIS", admin, trust: () => readTrust(ocis) });
    }
    const slot = await sandbox.slotIn(this.state.sandbox, ocis.command ? "ocis" : "ocis-stand-in", mayMove);
    const local = ocis.command ? sandbox.sandboxOcis(slot, ocis.command) : sandbox.sandboxStandIn(slot);
    const { url, label, server, adminPassword: password } = local;
    const settings = { url, label, admin: { user: "admin", password }, trust: () => readTrust(local) };
    return targets.ocisTarget(settings, { sandbox: slot.name, server });
  }

  private async joplin(mayMove: boolean): Promise<Target | undefined> {
    const { joplin, user } = this.config;
    if (!joplin) return undefined;
    const slot = joplin.profile
      ? undefined
      : await sandbox.slotIn(this.state.sandbox, `joplin-${user}`, mayMove);
    const profile = joplin.profile ?? slot?.folder ?? "";
    const isExternal = joplin.run === "external";
    const port = joplin.port ?? (isExternal ? undefined : slot?.port) ?? DEFAULT_PORT;
    const { app, findCommand } = sandbox.joplinApp({
      ...{ profile, port, command: joplin.command },
      ...{ env: joplinEnvironment(profile), beforeStart: () => slot?.occupy() },
    });
    const settings = {
      ...{ profile, port, ownProgram: joplin.command !== undefined },
      startedByUs: async () => (await app.pid()) !== undefined,
      externalCommand: isExternal ? findCommand : undefined,
    };
    return targets.joplinTarget(settings, user, app, { sandbox: slot?.name });
  }

  private mail(): Target | undefined {
    const { mail, user } = this.config;
    if (mail?.root) return targets.mailTarget({ root: mail.root });
    const name = `mail-${user}`;
    return mail && targets.mailTarget({ root: join(this.state.sandbox, name) }, { sandbox: name });
  }
}
