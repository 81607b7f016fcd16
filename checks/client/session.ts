import {
  Client,
  SSEClientTransport,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  StreamableHTTPClientTransport,
  type ClientOptions,
  type ProtocolError,
  type RequestOptions,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Endpoint } from "./endpoint.js";
import { StdioTransport, type ServerOutput } from "./stdio.js";

/** From this version on there is no `initialize`. */
export const FIRST_STATELESS_VERSION = "2026-07-28";
/** The SDK's own limit of 64 is within reach of a server with small pages. */
export const MOST_PAGES = 10_000;
const FAREWELL_MS = 1000;
// eslint-disable-next-line @typescript-eslint/no-deprecated -- Servers still use it.
const OlderTransport = SSEClientTransport;

/** How to greet a server. */
export interface Greeting {
  /** The only version to agree to. By default any that has `initialize`. */
  readonly version?: string;
  /** Use the HTTP+SSE transport of 2024-11-05. */
  readonly sse?: boolean;
}

/** The SDK's client on one transport, from the greeting until either side ends it. */
export class Session {
  readonly client: Client;
  readonly transport: Transport;
  /** An HTTP+SSE session ends with its stream. */
  hasLostStream = false;
  private readonly errorsReceived = new Set<string>();

  constructor(endpoint: Endpoint, output: ServerOutput, { version, sse }: Greeting) {
    const options = { ...negotiationOf(version), listMaxPages: MOST_PAGES };
    this.client = new Client({ name: "mcptest", version: "1" }, options);
    this.transport =
      "command" in endpoint
        ? new StdioTransport(endpoint, output)
        : new (sse ? OlderTransport : StreamableHTTPClientTransport)(endpoint.url, {
            requestInit: { headers: endpoint.headers },
            authProvider: endpoint.authProvider,
            redirectPolicy: "same-origin",
          });
  }

  async start(options: Required<Pick<RequestOptions, "signal" | "timeout">>): Promise<void> {
    // The SDK gives the limits only to `initialize`, and would wait for ever for a stream's first event.
    const late = new SdkError(SdkErrorCode.RequestTimeout, "The greeting got no answer.");
    let giveUp = (): void => undefined;
    const limit = new Promise<never>((_, reject) => (giveUp = () => reject(late)));
    const timer = setTimeout(giveUp, options.timeout);
    options.signal.addEventListener("abort", giveUp);
    try {
      if (options.signal.aborted) throw late;
      await Promise.race([this.client.connect(this.transport, options), limit]);
    } finally {
      clearTimeout(timer);
      options.signal.removeEventListener("abort", giveUp);
    }
    this.watch();
  }

  /** The SDK raises errors of its own in the class that carries a server's. */
  hasReceived({ code, message }: ProtocolError): boolean {
    return this.errorsReceived.has(`${code} ${message}`);
  }

  /** Whether the error says that the server no longer knows this session, and so has done nothing. */
  isExpiredBy(error: unknown): boolean {
    const hasId = this.transport.sessionId !== undefined || this.transport instanceof OlderTransport;
    return hasId && statusOf(error) === 404;
  }

  async sayFarewell(): Promise<void> {
    if (!(this.transport instanceof StreamableHTTPClientTransport)) return;
    // Closing the transport cuts the request short.
    const timer = setTimeout(() => void this.transport.close(), FAREWELL_MS);
    await this.transport.terminateSession().catch(() => undefined);
    clearTimeout(timer);
  }

  private watch(): void {
    const deliver = this.transport.onmessage;
    this.transport.onmessage = (message, extra) => {
      if ("error" in message) this.errorsReceived.add(`${message.error.code} ${message.error.message}`);
      deliver?.(message, extra);
    };
    this.client.onerror = (error) => {
      if (!(error instanceof SseError)) return;
      // Left open, the stream would reconnect into a session that nobody has initialised.
      this.hasLostStream = true;
      void this.transport.close();
    };
  }
}

/** The HTTP status behind an error. For a POST, the older transport has it only in the message. */
export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof SseError) return error.code;
  const isPlain = error instanceof Error && error.constructor === Error;
  const status = isPlain && /^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(error.message)?.[1];
  return status ? Number(status) : undefined;
}

function negotiationOf(version: string | undefined): ClientOptions {
  if (version === undefined) return {};
  return version < FIRST_STATELESS_VERSION
    ? { supportedProtocolVersions: [version] }
    : { versionNegotiation: { mode: { pin: version } } };
}
