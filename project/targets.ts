// Joins each section of the config to its provisioner, and to the sandbox where it names no server.
import { join } from "node:path";
import type { Trust } from "../core/support/http-transport.js";
import type { Starting } from "../core/engine/project.js";
import type { State } from "../core/engine/state.js";
import type { Target } from "../core/engine/target.js";
import { trustOf } from "../core/support/ca-file.js";
import { OWN_SERVER_CONFIG, type Config } from "./config/config.js";
import { DEFAULT_PORT, joplinEnvironment } from "../provisioners/joplin/settings.js";
import { readAdminPassword, readTrust } from "../core/support/secret-files.js";
import * as targets from "../provisioners/targets.js";
import * as sandbox from "../sandbox/index.js";

interface Wiring {
  readonly config: Config;
  readonly state: State;
  readonly starting?: Starting;
}

export async function wireTargets(wiring: Wiring): Promise<Target[]> {
  const wired = [...(await Promise.all([radicale(wiring), ocis(wiring), joplin(wiring)])), mail(wiring)];
  const backends = wired.filter((target) => target !== undefined);
  return [...backends, ...(await serverConfig(wiring, backends))];
}

function slotFor(
  { state, starting }: Wiring,
  target: string,
  name: string,
  options?: Pick<sandbox.SlotOptions, "folder" | "configured">,
): Promise<sandbox.Slot> {
  return sandbox.slotIn(state.sandbox, name, {
    ...options,
    recorded: () => state.recordedPathOf(target),
    start: starting?.includes(target) ? starting : undefined,
  });
}

/** `cp -al` of a project gives our own files hard links, and the editor of shared files stops at those. */
async function makeEditable({ starting }: Wiring, target: string, file: string): Promise<void> {
  if (starting?.includes(target) && !starting.dryRun) await sandbox.cutHardLinks(file, starting);
}

function trustFor({ state, starting }: Wiring, section: Parameters<typeof trustOf>[0]): () => Promise<Trust> {
  return () => trustOf(section, state.folder, starting?.dryRun === false);
}

async function radicale(wiring: Wiring): Promise<Target | undefined> {
  const section = wiring.config.radicale;
  if (!section) return undefined;
  const { url, htpasswd, hash, command } = section;
  if (url && htpasswd)
    return targets.radicaleTarget({ url, htpasswd, hash, trust: trustFor(wiring, section) });

  const slot = await slotFor(wiring, "radicale", "radicale");
  const { server, ...local } = sandbox.sandboxRadicale(slot, command);
  await makeEditable(wiring, "radicale", local.htpasswd);
  return targets.radicaleTarget(
    { ...local, hash: "bcrypt", knownSetup: true },
    { sandbox: slot.name, server },
  );
}

async function ocis(wiring: Wiring): Promise<Target | undefined> {
  const section = wiring.config.ocis;
  if (!section) return undefined;
  if (section.url) {
    const admin = {
      user: section.admin?.user ?? "admin",
      password: () => readAdminPassword(section.admin ?? {}),
    };
    return targets.ocisTarget({ url: section.url, label: "oCIS", admin, trust: trustFor(wiring, section) });
  }

  const slot = await slotFor(wiring, "ocis", section.command ? "ocis" : "ocis-stand-in");
  const local = section.command ? sandbox.sandboxOcis(slot, section.command) : sandbox.sandboxStandIn(slot);
  const { url, label, server, adminPassword: password, afterRemoval } = local;
  const settings = {
    url,
    label,
    afterRemoval,
    admin: { user: "admin", password },
    trust: () => readTrust(local),
  };
  return targets.ocisTarget(settings, { sandbox: slot.name, server });
}

async function joplin(wiring: Wiring): Promise<Target | undefined> {
  const { joplin: section, user, worker } = wiring.config;
  if (!section) return undefined;
  const name = `joplin-${user}`;
  const profile = section.profile ?? join(wiring.state.sandbox, name);
  const isExternal = section.run === "external";
  const hasDefaultPort = isExternal || (section.profile !== undefined && worker === undefined);
  const configured = section.port ?? (hasDefaultPort ? DEFAULT_PORT : undefined);
  const { port } = await slotFor(wiring, "joplin", name, { folder: profile, configured });

  const { command } = section;
  const { app, findCommand } = sandbox.joplinApp({ profile, port, command, env: joplinEnvironment(profile) });
  const settings = {
    profile,
    port,
    ownProgram: command !== undefined,
    startedByUs: async () => (await app.pid()) !== undefined,
    externalCommand: isExternal ? findCommand : undefined,
  };
  return targets.joplinTarget(settings, user, app, { sandbox: section.profile ? undefined : name });
}

function mail({ config: { mail: section, user }, state }: Wiring): Target | undefined {
  if (section?.root) return targets.mailTarget({ root: section.root });
  const name = `mail-${user}`;
  return section && targets.mailTarget({ root: join(state.sandbox, name) }, { sandbox: name });
}

async function serverConfig(wiring: Wiring, backends: readonly Target[]): Promise<Target[]> {
  const { config, state, starting } = wiring;
  if (!config.serverConfig) return [];
  const addresses = await Promise.all(
    backends.map(async (backend) => {
      const isSetUp = starting?.includes(backend.name) === true || (await state.recordOf(backend)).exists;
      return [backend.name, isSetUp ? backend.address : undefined] as const;
    }),
  );
  const { file, aliasFile, client, shapes = {} } = config.serverConfig;
  const own = file === join(config.output, OWN_SERVER_CONFIG);
  if (own) await makeEditable(wiring, "server-config", file);
  const profile = config.joplin?.profile;
  const settings = {
    file,
    own,
    aliasFile,
    profile,
    client,
    shapes,
    addresses: Object.fromEntries(addresses),
  };
  return [targets.serverConfigTarget(settings, config.user)];
}
