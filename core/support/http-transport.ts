import http from "node:http";

export interface Trust {
  /** Certificates to trust in place of the system's. */
  readonly ca?: string;
  readonly insecure?: boolean;
  /** Where `ca` is a copy: how to bring it up to date. */
  readonly renewal?: string;
}

export interface Exchange {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  readonly trust?: Trust;
  /** The deadline for a request and an answer of no size. */
  readonly timeoutMs: number;
  /** A longer answer fails with the code EMSGSIZE. */
  readonly mostBytes?: number;
  readonly signal: AbortSignal;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: Buffer;
}

/** A body earns more time at this rate, so a large file gets through and a trickle still ends. */
const SLOWEST_BYTES_PER_MS = 500;
/** Below the five seconds after which Node's own servers drop an idle connection. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

const plainAgent = new http.Agent(KEEP_ALIVE);
/** Loaded on demand, since TLS would slow down the start of every command. */
let httpsModule: typeof import("node:https") | undefined;
let secureAgent: http.Agent | undefined;

/** One request and its whole answer. It follows no redirect. A missed deadline has the code ETIMEDOUT. */
export async function exchange(options: Exchange): Promise<HttpResponse> {
  const { url, method, body = "", trust, timeoutMs, mostBytes = Infinity, signal } = options;
  const https = url.protocol === "https:" ? (httpsModule ??= await import("node:https")) : undefined;
  const agent = https ? (secureAgent ??= new https.Agent(KEEP_ALIVE)) : plainAgent;
  const length = Buffer.byteLength(body);
  const headers = { ...options.headers, ...(method === "GET" ? {} : { "content-length": length }) };
  const tls = { ca: trust?.ca, rejectUnauthorized: !trust?.insecure };

  let timer: NodeJS.Timeout | undefined;
  return new Promise<HttpResponse>((resolve, reject) => {
    const request = (https ?? http).request(url, { method, headers, agent, signal, ...tls });
    // A request whose socket is gone already reports no error when it is destroyed.
    const giveUp = (code: string, message: string): void => {
      reject(Object.assign(new Error(message), { code }));
      request.destroy();
    };
    let deadline = Date.now() + timeoutMs + length / SLOWEST_BYTES_PER_MS;
    const watch = (): void => {
      if (Date.now() < deadline) timer = setTimeout(watch, deadline - Date.now());
      else giveUp("ETIMEDOUT", "no answer in time");
    };
    watch();
    request.on("error", reject);
    request.on("response", (response) => {
      const chunks: Buffer[] = [];
      let received = 0;
      response.on("error", reject);
      response.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        deadline += chunk.length / SLOWEST_BYTES_PER_MS;
        received += chunk.length;
        if (received > mostBytes) giveUp("EMSGSIZE", "the answer is too long");
      });
      response.on("end", () => {
        resolve({ status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) });
      });
    });
    request.end(body);
  }).finally(() => clearTimeout(timer));
}
