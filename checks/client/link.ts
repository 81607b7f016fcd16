import { setImmediate as nextTurn } from "node:timers/promises";
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type ClientOptions,
  type RequestOptions,
} from "@modelcontextprotocol/client";
import { McptestError, messageOf, systemCode } from "../../core/support/errors.js";
import { Failure, InvalidAnswer, LoginRefused, NoAnswer } from "../verdict.js";
import type { Endpoint } from "./endpoint.js";
import type { Answer } from "./reply.js";
import { ServerOutput, StdioTransport } from "./stdio.js";

/** From this version on there is no `initialize`. */
export const FIRST_STATELESS_VERSION = "2026-07-28";

export interface Limits {
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}

type Request<T> = (client: Client, options: RequestOptions) => Promise<T>;

/** The SDK raises these itself, in the class that otherwise carries a server's refusal. */
const BROKEN_OUTPUT =
  /has an output schema but|Structured content does not match|validate structured content/;
const GATEWAY = [502, 503, 504];
const FAREWELL_MS = 1000;

/** One connection to a server, and for stdio the server's process. */
export class Link {
  readonly client: Client;
  private readonly transport: StdioTransport | StreamableHTTPClientTransport;
  private isBroken = false;

  private constructor(
    private readonly endpoint: Endpoint,
    private readonly output: ServerOutput,
    version?: string,
  ) {
    this.client = new Client({ name: "mcptest", version: "1" }, optionsFor(version));
    this.transport =
      "command" in endpoint
        ? new StdioTransport(endpoint, output)
        : new StreamableHTTPClientTransport(endpoint.url, {
            requestInit: { headers: endpoint.headers },
            authProvider: endpoint.authProvider,
            redirectPolicy: "same-origin",
          });
  }

  /** By `initialize`, as most clients do, and without it where the server turns that down. */
  static async open(endpoint: Endpoint, limits: Limits, output = new ServerOutput()): Promise<Link> {
    try {
      return await new Link(endpoint, output).connect(limits);
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof LoginRefused) throw error;
      return new Link(endpoint, output, FIRST_STATELESS_VERSION).connect(limits).catch(() => {
        throw error;
      });
    }
  }

  /** Fails unless the server agrees to this very version. */
  static openWith(version: string, endpoint: Endpoint, limits: Limits): Promise<Link> {
    return new Link(endpoint, new ServerOutput(), version).connect(limits);
  }

  /** False once the server has ended or has left a request unanswered. */
  get isUsable(): boolean {
    return !this.isBroken && this.ending === undefined;
  }

  /** For a request that has to succeed. */
  async send<T>(request: Request<T>, { signal, timeoutMs }: Limits): Promise<T> {
    // While a long reply was judged, the server may have closed an idle socket. Two turns let us learn of it.
    await nextTurn();
    await nextTurn();
    try {
      return await request(this.client, { signal, timeout: timeoutMs });
    } catch (error) {
      throw this.explain(error, timeoutMs);
    }
  }

  /** For a request that the server may refuse. */
  ask(request: Request<Answer>, limits: Limits): Promise<Answer> {
    return this.send((client, options) => request(client, options).catch(asRefusal), limits);
  }

  async close(): Promise<void> {
    if (this.transport instanceof StreamableHTTPClientTransport && !this.isBroken) {
      // Closing the transport cuts the request short.
      const timer = setTimeout(() => void this.transport.close(), FAREWELL_MS);
      await this.transport.terminateSession().catch(() => undefined);
      clearTimeout(timer);
    }
    this.isBroken = true;
    await this.transport.close();
  }

  /** Counts text that waits for its line end as stray, unless it may be the start of a message. */
  keepUnfinishedLine(): void {
    const unfinished = this.transport instanceof StdioTransport ? this.transport.unfinishedLine : "";
    const mayBeMessage = this.isUsable && unfinished.startsWith("{");
    if (unfinished && !mayBeMessage) this.output.stray.push(unfinished);
  }

  private get ending(): string | undefined {
    return this.transport instanceof StdioTransport ? this.transport.ending : undefined;
  }

  private async connect(limits: Limits): Promise<this> {
    // The SDK gives the signal only to `initialize`, and not to the requests before and after it.
    const giveUp = (): void => void this.transport.close();
    limits.signal.addEventListener("abort", giveUp);
    try {
      await this.send((client, options) => client.connect(this.transport, options), limits);
      return this;
    } catch (error) {
      await this.close();
      this.keepUnfinishedLine();
      throw error instanceof NoAnswer ? this.unreachable(error.message) : error;
    } finally {
      limits.signal.removeEventListener("abort", giveUp);
    }
  }

  private explain(error: unknown, timeoutMs: number): Error {
    if (error instanceof Failure || error instanceof McptestError) return error;
    const status = error instanceof SdkHttpError ? error.status : undefined;
    if (error instanceof UnauthorizedError || status === 401 || status === 403) {
      return new LoginRefused(
        `The server rejected the login (${status ?? 401}). Check \`oauth\`, \`bearer\` or \`headers\`.`,
        "A login that works",
      );
    }
    const silence = this.silenceOf(error, status, timeoutMs);
    if (silence === undefined) {
      const http = status === undefined ? "" : ` (HTTP ${status})`;
      return new InvalidAnswer(`The server's answer is no valid result${http}.`, messageOf(error));
    }
    this.isBroken = true;
    return new NoAnswer(silence, "An answer");
  }

  private silenceOf(error: unknown, status: number | undefined, timeoutMs: number): string | undefined {
    const code = error instanceof SdkError ? error.code : undefined;
    if (this.ending !== undefined) return `The server ${this.ending}.`;
    if (code === SdkErrorCode.RequestTimeout) return `No answer came within ${timeoutMs / 1000} s.`;
    if (code === SdkErrorCode.ConnectionClosed) return "The connection was closed.";
    if (status !== undefined && GATEWAY.includes(status)) return `The answer was HTTP ${status}.`;
    if (error instanceof TypeError && error.cause !== undefined)
      return `The connection failed (${systemCode(error.cause) ?? messageOf(error.cause)}).`;
    return undefined;
  }

  private unreachable(cause: string): McptestError {
    const { endpoint } = this;
    const [server, hint] =
      "command" in endpoint
        ? [
            endpoint.command[0] ?? "",
            "Check `command` and `env`, and read the stderr that `mcptest check --quote-unproven` shows.",
          ]
        : [endpoint.url.origin + endpoint.url.pathname, "Start it, or correct `url`."];
    return new McptestError("unreachable", `The MCP server ${server} cannot be reached. ${cause}`, hint);
  }
}

function optionsFor(version: string | undefined): ClientOptions {
  if (version === undefined) return {};
  return version < FIRST_STATELESS_VERSION
    ? { supportedProtocolVersions: [version] }
    : { versionNegotiation: { mode: { pin: version } } };
}

function asRefusal(error: unknown): Answer {
  const refusal = (kind: Answer["refusal"], ...texts: string[]): Answer => ({
    refusal: kind,
    content: texts.map((text) => ({ type: "text", text })),
  });
  if (error instanceof ProtocolError && !BROKEN_OUTPUT.test(error.message)) {
    const data = error.data === undefined ? [] : [JSON.stringify(error.data)];
    return refusal("protocolError", `${error.code}: ${error.message}`, ...data);
  }
  if (error instanceof SdkHttpError && [400, 413, 422, 429].includes(error.status))
    return refusal("httpError", `${error.status}: ${error.message}`);
  throw error;
}
