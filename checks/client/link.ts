import { setImmediate as nextTurn } from "node:timers/promises";
import { InsufficientScopeError, type Client, type RequestOptions } from "@modelcontextprotocol/client";
import { McptestError } from "../../core/support/errors.js";
import { Failure, LoginRefused, NoAnswer } from "../verdict.js";
import type { Endpoint } from "./endpoint.js";
import { failureOf, refusalIn } from "./errors.js";
import type { Answer } from "./reply.js";
import { FIRST_STATELESS_VERSION, Session, statusOf, type Greeting } from "./session.js";
import { ServerOutput, StdioTransport } from "./stdio.js";

export interface Limits {
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}

type Request<T> = (client: Client, options: RequestOptions) => Promise<T>;

/** What a server of the HTTP+SSE transport answers to a POST of `initialize`. */
const MAY_BE_SSE = [400, 404, 405];

/** One connection to a server, and for stdio the server's process. It outlasts an HTTP session. */
export class Link {
  private session: Session;
  /** They stay open to the end, since other requests may still wait for their own 404. */
  private readonly expired: Session[] = [];
  private renewal?: Promise<void>;
  private isBroken = false;
  /** The HTTP status with which the server has turned the greeting down. */
  private greetingStatus?: number;

  private constructor(
    private readonly endpoint: Endpoint,
    private readonly output: ServerOutput,
    readonly greeting: Greeting = {},
  ) {
    this.session = new Session(endpoint, output, greeting);
  }

  /** By `initialize`, as most clients do. Where the server turns that down: without it, and then by HTTP+SSE. */
  static async open(endpoint: Endpoint, limits: Limits, output = new ServerOutput()): Promise<Link> {
    const usual = new Link(endpoint, output);
    try {
      return await usual.connect(limits);
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof LoginRefused) throw error;
      const older = MAY_BE_SSE.includes(usual.greetingStatus ?? 0) ? [{ sse: true }] : [];
      for (const greeting of [{ version: FIRST_STATELESS_VERSION }, ...older]) {
        try {
          // A stream that stays silent must leave the time to report the first error.
          const timeoutMs = "sse" in greeting ? limits.timeoutMs / 2 : limits.timeoutMs;
          return await new Link(endpoint, output, greeting).connect({ signal: limits.signal, timeoutMs });
        } catch (later) {
          if (later instanceof LoginRefused) throw later;
        }
      }
      throw error;
    }
  }

  /** Fails unless the server agrees to this very greeting. */
  static openWith(greeting: Greeting, endpoint: Endpoint, limits: Limits): Promise<Link> {
    return new Link(endpoint, new ServerOutput(), greeting).connect(limits);
  }

  get client(): Client {
    return this.session.client;
  }

  /** False once the server has ended or has left a request unanswered. */
  get isUsable(): boolean {
    return !this.isBroken && this.stdio?.ending === undefined;
  }

  /** For a request that has to succeed. */
  send<T>(request: Request<T>, limits: Limits): Promise<T> {
    return this.perform(({ client }, options) => request(client, options), limits);
  }

  /** For a request that the server may refuse. */
  ask(request: Request<Answer>, limits: Limits): Promise<Answer> {
    return this.perform(async (session, options) => {
      try {
        return await request(session.client, options);
      } catch (error) {
        const refusal = refusalIn(error, session);
        if (refusal) return refusal;
        throw error;
      }
    }, limits);
  }

  async close(): Promise<void> {
    if (!this.isBroken) await this.session.sayFarewell();
    this.isBroken = true;
    await Promise.all([this.session, ...this.expired].map(({ transport }) => transport.close()));
  }

  /** Counts text that waits for its line end as stray, unless it may be the start of a message. */
  keepUnfinishedLine(): void {
    const unfinished = this.stdio?.unfinishedLine ?? "";
    const mayBeMessage = this.isUsable && unfinished.startsWith("{");
    if (unfinished && !mayBeMessage) this.output.stray.push(unfinished);
  }

  private get stdio(): StdioTransport | undefined {
    const { transport } = this.session;
    return transport instanceof StdioTransport ? transport : undefined;
  }

  private async connect({ signal, timeoutMs }: Limits): Promise<this> {
    try {
      await settleSockets();
      await this.session.start({ signal, timeout: timeoutMs });
      return this;
    } catch (thrown) {
      this.greetingStatus = statusOf(thrown);
      const error = this.explain(thrown, timeoutMs);
      await this.close();
      this.keepUnfinishedLine();
      throw error instanceof NoAnswer ? this.unreachable(error.message) : error;
    }
  }

  /** A request is sent once more only where the server has said that it did not take it. */
  private async perform<T>(
    request: (session: Session, options: RequestOptions) => Promise<T>,
    limits: Limits,
  ): Promise<T> {
    const options = { signal: limits.signal, timeout: limits.timeoutMs };
    await settleSockets();
    try {
      if (this.session.hasLostStream) await this.renew(this.session, limits);
      const { session, endpoint } = this;
      return await request(session, options).catch(async (error: unknown) => {
        const tokens = "url" in endpoint ? endpoint.authProvider : undefined;
        if (session.isExpiredBy(error)) await this.renew(session, limits);
        else if (!(error instanceof InsufficientScopeError && tokens?.addScope(error.requiredScope)))
          throw error;
        return request(this.session, options);
      });
    } catch (error) {
      throw this.explain(error, limits.timeoutMs);
    }
  }

  /** All requests that meet the end of one session share the next. */
  private async renew(old: Session, { signal, timeoutMs }: Limits): Promise<void> {
    if (this.session !== old) return;
    const replace = async (): Promise<void> => {
      const next = new Session(this.endpoint, this.output, this.greeting);
      try {
        await next.start({ signal, timeout: timeoutMs });
        if (this.isBroken) throw new NoAnswer("The connection was closed.", "An answer");
      } catch (error) {
        await next.transport.close();
        throw error;
      }
      this.expired.push(old);
      this.session = next;
    };
    await (this.renewal ??= replace().finally(() => (this.renewal = undefined)));
  }

  private explain(error: unknown, timeoutMs: number): Error {
    if (error instanceof Failure || error instanceof McptestError) return error;
    const failure = failureOf(error, timeoutMs, this.stdio?.ending);
    if (failure instanceof NoAnswer) this.isBroken = true;
    return failure;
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

/** While a long reply was judged, the server may have closed an idle socket. Two turns let us learn of it. */
async function settleSockets(): Promise<void> {
  await nextTurn();
  await nextTurn();
}
