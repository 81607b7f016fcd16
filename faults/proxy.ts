import { rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { newSecret } from "../core/engine/credentials.js";
import { McptestError, unlessMissing } from "../core/support/errors.js";
import { writeAtomically, writeJson } from "../core/support/files.js";
import { parseObject } from "../core/support/json.js";
import { resolveLinks } from "../core/support/paths.js";
import { PRIVATE_FILE } from "../core/support/privacy.js";
import { readFile } from "../core/support/quick-fs.js";
import type { Task } from "../core/support/reporter.js";
import { DetachedProcess } from "../sandbox/detached-process.js";
import { claimedOrOther, freePort, isFree, portFor } from "../sandbox/free-port.js";
import { SupervisedServer } from "../sandbox/supervised-server.js";
import { callLedger, type Call } from "./control.js";
import type { Ledger } from "./ledger.js";
import type { Route, Settings } from "./route.js";

/** Among the ports, beside those of the services. */
const CONTROL = "";
/** With a small young generation, the buffers of a large body are freed before they pile up. */
const NODE_OPTIONS = ["--max-semi-space-size=2"];

type Ports = Readonly<Record<string, number>>;

/** One account's proxy, as the rest of mcptest sees it: its ports, its process and the calls to that. */
export class FaultProxy {
  private readonly process: DetachedProcess;
  private readonly portsFile: string;
  private readonly settingsFile: string;

  constructor(
    private readonly folder: string,
    private readonly timeoutMs: number,
  ) {
    this.process = new DetachedProcess(folder);
    this.portsFile = join(folder, "ports.json");
    this.settingsFile = join(folder, "settings.json");
  }

  /**
   * The port of each service. It stays the same for as long as nobody else takes it.
   * @param starting Set for the holder of the account's lease, where `start` will follow.
   */
  async ports(services: readonly string[], starting = false): Promise<Ports> {
    const folder = await resolveLinks(this.folder);
    const memo = parseObject(await textOf(this.portsFile));
    // Those that came with a copy of the project lead to the original's account.
    const noted = (memo?.folder === folder ? memo.ports : {}) as Ports;
    const ports = { ...noted };
    const isDown = starting && (await this.pid()) === undefined;
    // After a move, the process of the old path would stay for a second longer.
    if (isDown) await this.process.stop();
    for (const name of [CONTROL, ...services]) {
      const port = noted[name] ?? portFor(join(folder, name), 0);
      if (starting && !(name in noted)) ports[name] = await claimedOrOther(port);
      else ports[name] = isDown && !(await isFree(port)) ? await freePort() : port;
    }
    if (starting && JSON.stringify(ports) !== JSON.stringify(noted))
      await writeJson(this.portsFile, { format: 1, folder, ports });
    return ports;
  }

  async pid(): Promise<number | undefined> {
    return (await this.process.running())?.pid;
  }

  /** Does nothing where it runs with these routes. */
  async start(routes: readonly Route[], ports: Ports, task: Task): Promise<void> {
    const port = ports[CONTROL] ?? 0;
    const server = new SupervisedServer({
      label: "the fault proxy",
      folder: this.folder,
      port,
      install: () => Promise.resolve([process.execPath, ...NODE_OPTIONS, mainFile()]),
      prepare: async (program) => {
        const settings: Settings = { control: { port, secret: newSecret() }, routes };
        await writeAtomically(this.settingsFile, JSON.stringify(settings), { mode: PRIVATE_FILE });
        return { command: [...program, this.settingsFile], env: trustedByUs() };
      },
    });
    if (JSON.stringify((await this.settings())?.routes) !== JSON.stringify(routes)) await server.stop();
    await server.start(task);
  }

  /** Clears the faults and the log. A process that does not answer is ended, which does the same. */
  async reset(): Promise<void> {
    if (!(await this.tryCall("reset"))) await this.process.stop();
  }

  async call<C extends Call>(name: C, argument?: Parameters<Ledger[C]>[0]): Promise<ReturnType<Ledger[C]>> {
    const answer = await this.tryCall(name, argument);
    if (answer) return answer.result;
    throw new McptestError("unreachable", "The fault proxy does not run.", "`mcptest reset` starts it.");
  }

  async remove(): Promise<void> {
    await this.process.stop();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Undefined where the process does not run, or does not answer. */
  async tryCall<C extends Call>(
    name: C,
    argument?: Parameters<Ledger[C]>[0],
  ): ReturnType<typeof callLedger<C>> {
    // The settings of a copied project would lead to the original's proxy.
    const settings = (await this.pid()) === undefined ? undefined : await this.settings();
    return settings && callLedger(settings.control, this.timeoutMs, name, argument);
  }

  private async settings(): Promise<Settings | undefined> {
    return parseObject(await textOf(this.settingsFile)) as Settings | undefined;
  }
}

const textOf = async (path: string): Promise<string> => (await unlessMissing(readFile(path, "utf8"))) ?? "";

const mainFile = (): string => fileURLToPath(new URL("main.js", import.meta.url));

/** The proxy has to trust a server's certificate wherever our own requests do. */
function trustedByUs(): Record<string, string> {
  const names = ["NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA", "SSL_CERT_FILE", "SSL_CERT_DIR"];
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}
