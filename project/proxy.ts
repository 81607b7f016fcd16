// Joins an account's targets to its fault proxy. It is loaded only where that is needed.
import type { AccountProxy } from "../core/engine/project.js";
import type { Task } from "../core/support/reporter.js";
import { Secrets } from "../core/support/secrets.js";
import type { ActiveFault, Fault, RequestLog } from "../faults/fault.js";
import { FaultProxy } from "../faults/proxy.js";
import { addressAt, backendOf, protocolOf, type Route } from "../faults/route.js";
import type { Addresses, Service, Wiring } from "../provisioners/backend.js";

export interface ProxySite {
  readonly folder: string;
  readonly timeoutMs: number;
  readonly targets: () => Promise<readonly Pick<Wiring<unknown>, "services" | "trust">[]>;
  readonly secrets: () => Promise<readonly string[]>;
}

export class WiredProxy implements AccountProxy {
  private readonly proxy: FaultProxy;

  constructor(private readonly site: ProxySite) {
    this.proxy = new FaultProxy(site.folder, site.timeoutMs);
  }

  /** For those of the services that it can stand before. */
  async addresses(services: Readonly<Record<string, Service>>, starting: boolean): Promise<Addresses> {
    const proxied = proxiedAmong(services);
    const names = proxied.map(([name]) => name);
    const ports = await this.proxy.ports(names, starting);
    return Object.fromEntries(
      proxied.map(([name, { address }]) => [name, addressAt(ports[name] ?? 0, address)]),
    );
  }

  async start(task: Task): Promise<void> {
    const ports = await this.proxy.ports([]);
    const routes = (await this.site.targets()).flatMap(({ services, trust }) =>
      proxiedAmong(services).map(async ([name, { address, identity, links }]): Promise<Route> => {
        // A server that has never run has no certificate. The reset that first starts it brings the route up to date.
        const lacking = (): undefined => undefined;
        return {
          backend: backendOf(name, address),
          port: ports[name] ?? 0,
          target: address,
          trust: address.startsWith("https:") ? await trust?.().catch(lacking) : undefined,
          identity: await identity?.().catch(lacking),
          links,
        };
      }),
    );
    await this.proxy.start(await Promise.all(routes), ports, task);
  }

  pid(): Promise<number | undefined> {
    return this.proxy.pid();
  }

  reset(): Promise<void> {
    return this.proxy.reset();
  }

  remove(): Promise<void> {
    return this.proxy.remove();
  }

  async add(fault: Fault): Promise<ActiveFault> {
    const { checkFault } = await import("../faults/check-fault.js");
    const backends = (await this.site.targets())
      .flatMap(({ services }) => proxiedAmong(services))
      .map(([name, { address }]) => [backendOf(name, address), protocolOf(address) ?? "http"] as const);
    return this.proxy.call("add", checkFault(fault, new Map(backends)));
  }

  faults(): Promise<ActiveFault[]> {
    return this.proxy.call("list");
  }

  clearFaults(): Promise<void> {
    return this.proxy.call("clearFaults");
  }

  async requests({ reporter }: Task): Promise<RequestLog> {
    const { requests, omitted } = await this.proxy.call("requests");
    if (omitted > 0)
      reporter.warn(
        `The log was cut: it holds the last ${requests.length} of ${requests.length + omitted} requests.`,
      );
    const secrets = new Secrets();
    for (const secret of await this.site.secrets()) secrets.add(secret);
    const shown = requests.map((one) =>
      secrets.occurIn(one.path) ? { ...one, path: secrets.redact(one.path) } : one,
    );
    // Not enumerable, so that the log equals a plain list in a test.
    return Object.defineProperty(shown, "omitted", { value: omitted }) as RequestLog;
  }

  /** What clients send during `work` is not logged, and meets no fault. */
  async unlogged<T>(work: () => Promise<T>): Promise<T> {
    await this.proxy.call("standAside", true);
    return work().finally(() => this.proxy.tryCall("standAside", false));
  }

  /** For the end of a test, which may have stopped the proxy. */
  async clearFaultsIfRunning(): Promise<void> {
    await this.proxy.tryCall("clearFaults");
  }
}

function proxiedAmong(services: Readonly<Record<string, Service>>): [string, Service][] {
  return Object.entries(services).filter(([, { address }]) => protocolOf(address) !== undefined);
}
