// mcptest's own requests go past an account's proxy. To fail those, a test runs the same relay in its own process.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { HttpRelay } from "../../faults/http.js";
import { Passage } from "../../faults/ledger.js";

/** What a server might say, where no real one can be brought to. */
interface Forged {
  readonly status: number;
  readonly headers?: Record<string, string>;
  readonly body: string;
}

export type Fault = NonNullable<Passage["fault"]> | Forged;

export interface ProxyOptions {
  /** Serves the target below this path, as a reverse proxy does. */
  prefix?: string;
  headers?: Record<string, string>;
  tls?: https.ServerOptions;
}

/** The fault proxy before one loopback server, with a function that chooses each request's fault. */
export async function startProxy(target: string, { prefix = "", headers = {}, tls }: ProxyOptions = {}) {
  const relay = new HttpRelay({ target, trust: { insecure: true } });
  const proxy = {
    url: "",
    /** With their queries, which the product's log leaves out. */
    requests: [] as string[],
    /** The Authorization header of each of those. */
    logins: [] as (string | undefined)[],
    fault: (() => undefined) as (request: string) => Fault | undefined,
    async [Symbol.asyncDispose]() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  const listener: http.RequestListener = (request, response) => {
    const line = `${request.method} ${request.url}`;
    proxy.requests.push(line);
    proxy.logins.push(request.headers.authorization);
    const fault = request.url!.startsWith(prefix) ? proxy.fault(line) : { status: 404 };
    if (fault && "body" in fault) {
      request.resume().on("end", () => response.writeHead(fault.status, fault.headers).end(fault.body));
      return;
    }
    request.url = request.url!.slice(prefix.length);
    request.rawHeaders = Object.entries({ ...request.headers, ...headers }).flat() as string[];
    relay.pass(request, response, new Passage(fault, undefined));
  };
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;
  return proxy;
}
