// The proxy libraries for Node fold headers into an object, which loses their case and their repeats.
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { finished } from "node:stream";
import { messageOf, systemCode } from "../core/support/errors.js";
import { literal } from "../core/support/wildcard.js";
import { drained } from "./drained.js";
import type { Ledger, Passage } from "./ledger.js";
import type { Route } from "./route.js";

type Header = [name: string, value: string];

/** They are about one connection, and the proxy has two. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-connection|upgrade|http2-settings)$/i;
const NAMES_THE_PROXY = /^(destination|if|origin|referer)$/i;
const NAMES_THE_BACKEND = /^(location|content-location|link)$/i;
/** Node sends any other method in chunks unless it is told a length, and Radicale reads no chunks. */
const USUALLY_EMPTY = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE"];
const MOST_HEADER_BYTES = 256 * 1024;

export function httpProxy(route: Route, ledger: Ledger): http.Server {
  const relay = new HttpRelay(route);
  const limits = {
    requestTimeout: 0,
    headersTimeout: 0,
    keepAliveTimeout: 0,
    maxHeaderSize: MOST_HEADER_BYTES,
  };
  return http.createServer({ ...limits, requireHostHeader: false }, (request, response) => {
    const { method = "", url = "", socket } = request;
    if (!/^(\/|\*$)/.test(url)) {
      response.writeHead(400).end("mcptest's proxy takes a path, and forwards only to its own backend.\n");
      return;
    }
    const named = { backend: route.backend, method, path: url.replace(/[?#].*/s, "") };
    relay.pass(
      request,
      response,
      ledger.admit(named, () => socket.destroy()),
    );
  });
}

/** Passes requests on to one backend, each as its fault says. */
export class HttpRelay {
  private readonly target: URL;
  private readonly agent: http.Agent;

  constructor(private readonly route: Pick<Route, "target" | "trust" | "links">) {
    const { target, trust } = route;
    this.target = new URL(target);
    // Below the five seconds after which Node's own servers drop an idle connection.
    const options = { keepAlive: true, timeout: 4000, ca: trust?.ca, rejectUnauthorized: !trust?.insecure };
    this.agent = target.startsWith("https:") ? new https.Agent(options) : new http.Agent(options);
  }

  pass(request: IncomingMessage, response: ServerResponse, passage: Passage): void {
    const { status, retryAfter, delay, hang, drop } = passage.fault ?? {};
    response.on("close", () => passage.end());
    const read = (): IncomingMessage => request.on("data", ({ length }: Buffer) => (passage.bytes += length));
    const forward = (): void => {
      if (!request.socket.destroyed) this.forward(read(), response, passage);
    };
    if (drop) response.destroy();
    else if (hang) read();
    else if (status !== undefined) {
      const headers = {
        ...(retryAfter !== undefined && { "Retry-After": retryAfter }),
        ...(status === 401 && { "WWW-Authenticate": 'Basic realm="mcptest"' }),
      };
      read().on("end", () => answerWith(response, passage, status, http.STATUS_CODES[status] ?? "", headers));
    } else if (delay !== undefined) {
      const timer = setTimeout(forward, delay);
      response.on("close", () => clearTimeout(timer));
    } else forward();
  }

  private forward(request: IncomingMessage, response: ServerResponse, passage: Passage): void {
    const { target, agent, route } = this;
    const { method = "", url: path = "", socket } = request;
    const host = request.headers.host ?? `${socket.localAddress ?? ""}:${socket.localPort ?? 0}`;
    const origin = `${"encrypted" in socket ? "https" : "http"}://${host}`;
    const links = path.startsWith(route.links?.below ?? "?") ? route.links : undefined;

    const headers = headersOf(request, NAMES_THE_PROXY, origin, target.origin)
      .filter(([name]) => !links || !/^accept-encoding$/i.test(name))
      .map(([name, value]): Header => [name, /^host$/i.test(name) ? target.host : value]);
    if (request.headers.host === undefined) headers.unshift(["Host", target.host]);
    const hasBody = "content-length" in request.headers || "transfer-encoding" in request.headers;
    if (!hasBody && !USUALLY_EMPTY.includes(method)) headers.push(["Content-Length", "0"]);

    const onward = (agent instanceof https.Agent ? https : http).request(target, {
      method,
      path,
      agent,
      headers: headers.flat(),
      maxHeaderSize: MOST_HEADER_BYTES,
    });
    let isAnswered = false;
    onward.on("response", (answer) => {
      isAnswered = true;
      const head = headersOf(answer, NAMES_THE_BACKEND, target.origin, origin).filter(
        ([name, value]) => !/^transfer-encoding:chunked$/i.test(`${name}:${value}`),
      );
      const isJson = answer.headers["content-type"]?.includes("json") && !answer.headers["content-encoding"];
      const relink = (text: string): string =>
        text.replace(originIn(target.origin, `"${links?.member ?? ""}":\\s*"`), () => origin);
      deliver(
        answer,
        head,
        response,
        passage,
        links && isJson && method !== "HEAD" ? relink : undefined,
      ).catch(() => response.destroy());
    });
    onward.on("error", (error) => {
      if (isAnswered) return;
      if (["ECONNRESET", "EPIPE"].includes(systemCode(error) ?? "")) response.destroy();
      else
        answerWith(
          response,
          passage,
          502,
          `mcptest's proxy cannot reach ${target.origin}: ${messageOf(error)}`,
        );
    });
    // A backend may answer before it has read the body, while the client reads no answer until it has sent all.
    onward.on("close", () => request.unpipe(onward).resume());
    response.on("close", () => {
      if (!response.writableFinished || !request.complete) onward.destroy();
    });
    request.pipe(onward);
  }
}

async function deliver(
  answer: IncomingMessage,
  head: Header[],
  response: ServerResponse,
  passage: Passage,
  edit?: (text: string) => string,
): Promise<void> {
  const { loseReply, truncate = Infinity } = passage.fault ?? {};
  if (loseReply) return void finished(answer.resume(), () => response.destroy());
  const edited =
    edit && Buffer.from(edit(Buffer.concat(await answer.toArray()).toString("latin1")), "latin1");
  if (edited) for (const header of head) if (isLength(header)) header[1] = String(edited.length);

  passage.status = answer.statusCode ?? 0;
  response.sendDate = false;
  response.writeHead(passage.status, answer.statusMessage, head.flat());
  // A stream of events may stay silent for long after its head.
  if (!edited && !answer.complete && answer.readableLength === 0) response.write(Buffer.alloc(0));
  let room = truncate;
  for await (const chunk of (edited ? [edited] : answer) as AsyncIterable<Buffer>) {
    passage.bytes += Math.min(chunk.length, room);
    if (chunk.length > room) return void response.write(chunk.subarray(0, room), () => response.destroy());
    room -= chunk.length;
    if (!response.write(chunk)) await drained(response);
  }
  response.end();
}

function answerWith(
  response: ServerResponse,
  passage: Passage,
  status: number,
  text: string,
  headers: http.OutgoingHttpHeaders = {},
): void {
  const body = [204, 205, 304].includes(status) ? "" : `${text}\n`;
  const length = Buffer.byteLength(body);
  passage.status = status;
  passage.bytes += length;
  response
    .writeHead(status, { "Content-Type": "text/plain", "Content-Length": length, ...headers })
    .end(body);
}

/** The headers as they came, but with one origin in place of the other in those that hold addresses. */
function headersOf({ rawHeaders }: IncomingMessage, withAddress: RegExp, from: string, to: string): Header[] {
  const headers = rawHeaders.flatMap((name, at): Header[] => {
    const value = rawHeaders[at + 1] ?? "";
    if (at % 2 === 1 || HOP_BY_HOP.test(name)) return [];
    return [[name, withAddress.test(name) ? value.replace(originIn(from, "^|<"), () => to) : value]];
  });
  // Node garbles a Content-Disposition beyond ASCII that comes after the length.
  const isAtRisk = headers.some(
    ([name, value]) => /^content-disposition$/i.test(name) && /[^ -~]/.test(value),
  );
  return isAtRisk ? headers.sort((a, b) => Number(isLength(a)) - Number(isLength(b))) : headers;
}

const isLength = ([name]: Header): boolean => /^content-length$/i.test(name);

function originIn(origin: string, after: string): RegExp {
  const usualPort = /:\d+$/.test(origin) ? "" : `(:${origin.startsWith("https") ? 443 : 80})?`;
  return new RegExp(`(?<=${after})${literal(origin)}${usualPort}(?![^/?#>"])`, "gi");
}
