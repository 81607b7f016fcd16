import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { McptestError, systemCode } from "../../core/support/errors.js";
import type { Settings } from "./http.js";
import { serve } from "./routes.js";
import { IdentityProvider } from "./sign-in.js";
import { claimFolder } from "./store/claim.js";
import { Store } from "./store/store.js";
import { ensureAdmin } from "./store/users.js";

const HOST = "127.0.0.1";

const USUAL: Settings = { basicAuth: true, tokenSeconds: 300, softDeletion: false };

export interface StandInOptions extends Partial<Settings> {
  /** Where the data is kept. It is made if it is missing. */
  readonly folder: string;
  /** 0 picks a free port. */
  readonly port: number;
  /** The password of the user `admin`. It replaces that of an earlier start. */
  readonly adminPassword: string;
}

export interface StandIn {
  /** Without a slash at the end. */
  readonly url: string;
  /** Drops open connections and frees the port and the folder. */
  close(): Promise<void>;
}

export async function startStandIn({
  folder,
  port,
  adminPassword,
  ...chosen
}: StandInOptions): Promise<StandIn> {
  const settings = { ...USUAL, ...chosen };
  const releaseFolder = await claimFolder(folder);
  // Without timeouts, a test that waits in a debugger does not lose its connection.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 });
  const answering = new Set<Promise<void>>();
  let opened: Store | undefined;
  let closing: Promise<void> | undefined;

  async function shutDown(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await Promise.all([closed, ...answering]);
    opened?.close();
    await releaseFolder();
  }

  try {
    const store = (opened = new Store(folder));
    ensureAdmin(store, adminPassword);
    const url = await listen(server, port);
    const provider =
      settings.tokenSeconds === undefined ? undefined : new IdentityProvider(settings.tokenSeconds);
    server.on("request", (request, response) => {
      const answer = serve({ settings, store, origin: url, provider }, request, response).finally(() =>
        answering.delete(answer),
      );
      answering.add(answer);
    });
    return { url, close: () => (closing ??= shutDown()) };
  } catch (error) {
    await shutDown();
    throw error;
  }
}

async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    if (systemCode(error) !== "EADDRINUSE") throw error;
    throw new McptestError(
      "server",
      `The oCIS stand-in cannot listen on ${HOST}:${port}, because the port is taken.`,
      "End the program that holds it, or choose another port.",
      { cause: error },
    );
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}
