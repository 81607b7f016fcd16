import { setTimeout as sleep } from "node:timers/promises";
import { McptestError, messageOf, systemCode } from "./errors.js";
import { exchange, type HttpResponse, type Trust } from "./http-transport.js";
import type { Task } from "./reporter.js";

/** For a service whose credentials change over time. */
export interface Login {
  /** Undefined where the server has just rejected the password. */
  headers(): Promise<Readonly<Record<string, string>> | undefined>;
  /** Told that these have got a 401. Says whether `headers` is worth asking again. */
  mayHaveOthers(rejected: Readonly<Record<string, string>>): Promise<boolean>;
}

export interface Service<L extends Login = Login> {
  /** What errors call it. */
  readonly name: string;
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly login?: L;
  readonly trust?: Trust;
  readonly timeoutMs: number;
  /** Says what a status means for this service, where it can say more than the number. */
  explain?(response: HttpResponse, request: string): McptestError | undefined;
}

export interface HttpRequest {
  readonly method: string;
  /** Encoded, and relative to the service's URL. */
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  /** Any other status is an error. */
  readonly expect: readonly number[];
  /** Whether the answer is a user's file, which may well be a web page. */
  readonly download?: boolean;
  /** The same for an answer that is still held to the limit on size. */
  readonly mayBeWebPage?: boolean;
  /** Never sent again, for long work that the server goes on with when the answer is lost. */
  readonly once?: boolean;
  /** A POST that may be sent again, such as one that only reads. */
  readonly idempotent?: boolean;
}

export const ANY_STATUS = Array.from({ length: 400 }, (_, index) => 200 + index);

const MOST_ATTEMPTS = 5;
const LONGEST_WAIT_MS = 30_000;
/** An answer earns time by its length, so only this ends an endless one. A user's file has no limit. */
const LONGEST_ANSWER_MIB = 128;
/** A URL parser resolves these, also when they are encoded. */
const DOT_SEGMENT = /(^|[/\\])(\.|%2e){1,2}([/\\]|$)/i;
/** The server says that it has not acted, so even a POST can be sent again. */
const NOT_ACTED = [425, 429];
const PASSING = [500, 502, 503, 504];
const GATEWAY = [502, 503, 504];

export function basicAuth(user: string, password: string): Record<string, string> {
  return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
}

/** Requests to one service, each with a deadline, bounded retries and a checked status. */
export class HttpClient<L extends Login = Login> {
  constructor(
    readonly service: Service<L>,
    private readonly task: Task,
  ) {}

  urlOf(path: string): string {
    return `${this.service.url.replace(/\/+$/, "")}/${path}`;
  }

  /** For requests that must not count as a login. */
  anonymous(): HttpClient {
    return new HttpClient({ ...this.service, headers: {}, login: undefined }, this.task);
  }

  withTimeout(timeoutMs: number): HttpClient {
    return new HttpClient({ ...this.service, timeoutMs }, this.task);
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    const [path = ""] = request.path.split("?");
    if (DOT_SEGMENT.test(path)) {
      throw new McptestError(
        "refused",
        `The path ${JSON.stringify(path)} could lead out of the test account on ${this.service.name}.`,
        'Use a path with no "." or ".." part.',
      );
    }
    const url = new URL(this.urlOf(request.path));
    // The query is left out, since it can hold a token.
    const what = `${request.method} ${url.pathname}`;
    const response = await this.sendLoggedIn(url, request, what);
    const isWebPage = /text\/html/i.test(response.headers["content-type"] ?? "") && response.body.length > 0;
    if (isWebPage && response.status < 300 && !request.download && !request.mayBeWebPage) {
      throw new McptestError(
        "server",
        `${this.service.name} at ${this.service.url} answered ${what} with a web page, perhaps a login page.`,
        "Use the address of the service itself, or let the proxy in front pass these requests on.",
      );
    }
    if (request.expect.includes(response.status)) return response;
    throw this.service.explain?.(response, what) ?? this.unexpected(response, what);
  }

  /** A server has not acted on a request that it answers with 401, so any may be sent again. */
  private async sendLoggedIn(
    url: URL,
    request: HttpRequest,
    what: string,
    isSecond = false,
  ): Promise<HttpResponse> {
    const { login } = this.service;
    if (!login) return this.sendWithRetries(url, request, what);
    const headers = await login.headers();
    if (!headers) return { status: 401, headers: {}, body: Buffer.alloc(0) };
    const response = await this.sendWithRetries(
      url,
      { ...request, headers: { ...headers, ...request.headers } },
      what,
    );
    const triesAgain = response.status === 401 && !isSecond && (await login.mayHaveOthers(headers));
    return triesAgain ? this.sendLoggedIn(url, request, what, true) : response;
  }

  private async sendWithRetries(url: URL, request: HttpRequest, what: string): Promise<HttpResponse> {
    const { name, trust, timeoutMs } = this.service;
    const { signal, reporter } = this.task;
    const headers = { ...this.service.headers, ...request.headers };
    const repeatable = (request.method !== "POST" || request.idempotent) && !request.once;
    const mostBytes = request.download ? undefined : LONGEST_ANSWER_MIB * 2 ** 20;
    let stalls = 0;
    for (let attempt = 1; ; attempt++) {
      let waitMs = 50 * 2 ** attempt;
      try {
        const response = await exchange({ ...request, url, headers, trust, timeoutMs, mostBytes, signal });
        const { status } = response;
        reporter.detail(`${name}: ${what} ${status}`);
        waitMs = retryAfterMs(response) ?? waitMs;
        const passes = NOT_ACTED.includes(status) || (repeatable && PASSING.includes(status));
        if (!passes || request.expect.includes(status)) return response;
        if (attempt === MOST_ATTEMPTS || waitMs > LONGEST_WAIT_MS) return response;
      } catch (error) {
        signal.throwIfAborted();
        const code = systemCode(error) ?? "";
        reporter.detail(`${name}: ${what} ${code}`);
        const passes = ["ECONNRESET", "EPIPE"].includes(code) || (code === "ETIMEDOUT" && ++stalls < 2);
        if (!passes || !repeatable || attempt === MOST_ATTEMPTS) throw this.unreachable(error, what);
      }
      await sleep(waitMs, undefined, { signal });
    }
  }

  private unreachable(error: unknown, what: string): McptestError {
    const { name, url, timeoutMs } = this.service;
    const code = systemCode(error) ?? "";
    const fail = (cause: string, hint: string): McptestError =>
      new McptestError("unreachable", `${name} at ${url} ${cause}.`, hint);
    if (code === "ETIMEDOUT") {
      return fail(
        `did not answer ${what} within ${timeoutMs / 1000} s`,
        "Check the server, or raise `timeout`.",
      );
    }
    if (code === "EMSGSIZE") {
      return fail(`answered ${what} with more than ${LONGEST_ANSWER_MIB} MiB`, "Check its address.");
    }
    if (code === "EPROTO") return fail("did not complete a TLS handshake", "Check whether it uses http://.");
    if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
      return fail(
        `has a certificate for another name (${messageOf(error)})`,
        "Use a name from the certificate in `url`, or set `insecure: true` for this server alone.",
      );
    }
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
      return fail(
        `has a certificate that is not trusted (${messageOf(error)})`,
        this.service.trust?.renewal ??
          "Set `caFile` to its certificate, or `insecure: true` to skip the check for this server alone.",
      );
    }
    return fail(`cannot be reached (${code || messageOf(error)})`, "Start it, or correct its address.");
  }

  private unexpected({ status, headers }: HttpResponse, what: string): McptestError {
    const answered = `${this.service.name} at ${this.service.url} answered ${what} with`;
    if (headers.location && status >= 300 && status < 400) {
      return new McptestError(
        "server",
        `${answered} a redirect to ${withoutSecrets(headers.location)} (${status}).`,
        "Credentials follow no redirect. If that is the service and not a login page, use its address.",
      );
    }
    if (NOT_ACTED.includes(status) || GATEWAY.includes(status)) {
      const wait = headers["retry-after"] ? ` and Retry-After: ${headers["retry-after"]}` : "";
      return new McptestError("unreachable", `${answered} ${status}${wait}.`, "Try again when it is ready.");
    }
    const hint =
      status === 507 ? "The server's disk or the account's quota is full." : "See the server's log.";
    return new McptestError("server", `${answered} ${status}.`, hint);
  }
}

function withoutSecrets(address: string): string {
  return address.replace(/[?#;].*/, "").replace(/\/\/[^/]*@/, "//");
}

function retryAfterMs({ headers }: HttpResponse): number | undefined {
  const value = headers["retry-after"] ?? "";
  const waitMs = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, 0);
}
