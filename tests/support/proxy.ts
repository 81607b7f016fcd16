import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";

/** "drop" passes the request on and loses the answer. "stall" never answers. */
export type Fault = "drop" | "stall" | { status: number; headers?: Record<string, string>; body?: string };

export interface ProxyOptions {
  /** Serves the target below this path, as a reverse proxy does. */
  prefix?: string;
  headers?: Record<string, string>;
  tls?: https.ServerOptions;
}

/** An HTTP proxy in front of one loopback server. It logs each request, and can fail any. */
export async function startProxy(target: string, { prefix = "", headers = {}, tls }: ProxyOptions = {}) {
  const proxy = {
    url: "",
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
    if (fault === "stall") return void request.resume();
    if (typeof fault === "object") {
      return void request
        .resume()
        .on("end", () => response.writeHead(fault.status, fault.headers).end(fault.body));
    }
    const options = {
      method: request.method,
      headers: { ...request.headers, ...headers },
      rejectUnauthorized: false,
      agent: false,
    };
    const onward = (target.startsWith("https") ? https : http).request(
      target + request.url!.slice(prefix.length),
      options,
      (answer) => {
        if (fault === "drop") answer.resume().on("end", () => response.destroy());
        else answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
      },
    );
    onward.on("error", () => response.destroy());
    request.on("error", () => onward.destroy()).pipe(onward);
  };
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;
  return proxy;
}
