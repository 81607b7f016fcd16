// Joins each section of the config to its backend. This is the one place where targets are made.
import type { Starting } from "../core/engine/project.js";
import type { State } from "../core/engine/state.js";
import type { LocalServer, Target } from "../core/engine/target.js";
import type { Addresses, Backend, Service, Site, Wiring } from "../provisioners/backend.js";
import { slotIn } from "../sandbox/slot.js";
import { backendsOf } from "./config/config.js";
import type { Config } from "./config/types.js";
import type { WiredProxy } from "./proxy.js";

export interface WiredTarget extends Target, Pick<Wiring<unknown>, "connection" | "moreParts"> {
  readonly services: Wiring<unknown>["services"];
  /** The addresses for clients. */
  readonly told: Addresses;
}

export async function wireTargets(
  config: Config,
  state: State,
  starting?: Starting,
  proxy?: Pick<WiredProxy, "addresses">,
): Promise<WiredTarget[]> {
  const wireAll = async (last: boolean, others: Site["others"]): Promise<WiredTarget[]> => {
    const targets = await Promise.all(
      backendsOf(config)
        .filter(({ backend }) => (backend.last ?? false) === last)
        .map(async ({ backend, section }) => {
          const { name } = backend;
          const start = starting?.includes(name) ? starting : undefined;
          const recorded = (): ReturnType<State["recordedPathOf"]> => state.recordedPathOf(name);
          const slot: Site["slot"] = (suffix, options) =>
            slotIn(state.sandbox, suffix ? `${name}-${suffix}` : name, { ...options, recorded, start });
          const site = { user: config.user, worker: config.worker, state, starting: start, others, slot };
          return targetOf(backend, section, await backend.wire(section, site));
        }),
    );
    const services = Object.fromEntries(targets.flatMap((target) => Object.entries(target.services)));
    const proxied = last ? {} : await proxy?.addresses(services, starting?.dryRun === false);
    return targets.map((target) => ({ ...target, told: addressesForClients(target.services, proxied) }));
  };
  const first = await wireAll(false, []);
  const others = first.map(async (target) => {
    const { name, location, told, services } = target;
    const isSetUp = starting?.includes(name) === true || (await state.recordOf(target)).exists;
    return { name, location, ...(isSetUp && { told, direct: addressesForClients(services) }) };
  });
  return [...first, ...(await wireAll(true, await Promise.all(others)))];
}

function targetOf(backend: Backend, section: unknown, wiring: Wiring<unknown>): Omit<WiredTarget, "told"> {
  const { name, kinds, containers, last } = backend;
  const { services, sandbox, location, ...rest } = wiring;
  const all = Object.values(services);
  const address = all[0]?.address ?? "";
  return {
    ...rest,
    name,
    kinds,
    containers,
    last,
    address,
    services,
    sandbox: sandbox !== undefined,
    location: sandbox === undefined ? (location ?? address) : `sandbox ${sandbox}`,
    hasOtherUsers: backend.hasOtherUsers?.(section),
    parts: Object.entries(services).flatMap(([name, { label, address, server, app }]) =>
      label === undefined ? [] : { name, label, address, server, app },
    ),
    server: asOne(all.flatMap(({ server }) => server ?? [])),
    app: asOne(all.flatMap(({ app }) => app ?? [])),
  };
}

/** The connection and config.json both take their addresses from here. */
function addressesForClients(
  services: Readonly<Record<string, Service>>,
  proxied: Addresses = {},
): Addresses {
  return Object.fromEntries(
    Object.entries(services).map(([name, { address }]) => [name, proxied[name] ?? address]),
  );
}

/** The operations start and stop a backend's servers together. */
function asOne(servers: readonly LocalServer[]): LocalServer | undefined {
  if (servers.length < 2) return servers[0];
  const each = <T>(work: (server: LocalServer) => Promise<T>): Promise<T[]> => Promise.all(servers.map(work));
  return {
    pid: async () => (await each((server) => server.pid())).reduce((first, pid) => pid && first),
    isUp: async () => (await each((server) => server.isUp())).every(Boolean),
    exists: async () => (await each((server) => server.exists())).some(Boolean),
    install: (task) => each((server) => server.install(task)),
    async start(task) {
      await each((server) => server.start(task));
    },
    stop: async (task) => (await each((server) => server.stop(task))).some(Boolean),
  };
}
