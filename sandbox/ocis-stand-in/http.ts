import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import type { User } from "./store/records.js";
import type { Store } from "./store/store.js";

const MAX_TEXT_BYTES = 1024 * 1024;

/** The settings of oCIS that it has too. */
export interface Settings {
  readonly basicAuth: boolean;
  /** Undefined turns the sign-in off. */
  readonly tokenSeconds: number | undefined;
  readonly softDeletion: boolean;
}

/** A request whose login has been checked. */
export interface Call {
  readonly settings: Settings;
  readonly store: Store;
  readonly origin: string;
  readonly user: User;
  readonly method: string;
  /** The decoded parts of the path. */
  readonly names: readonly string[];
  readonly query: URLSearchParams;
  readonly request: IncomingMessage;
}

export interface Reply {
  readonly status: number;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: string | Readable;
}

export type Handler<Target> = (call: Call, target: Target) => Reply | Promise<Reply>;

/** Ends a request early with this reply, and rolls back the transaction it is thrown in. */
export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(`Refused with status ${reply.status}`);
  }
}

export function refusal(status: number, line?: string): Refusal {
  if (line === undefined) return new Refusal({ status });
  return new Refusal({ status, headers: { "content-type": "text/plain; charset=utf-8" }, body: `${line}\n` });
}

export function notImplemented(what: string): Refusal {
  return refusal(501, `This is mcptest's oCIS stand-in, which does not implement ${what}.`);
}

export function unknownRoute({ method, names }: Pick<Call, "method" | "names">): Refusal {
  return notImplemented(`${method} ${encodeURI(`/${names.join("/")}`)}`);
}

export function json(status: number, value: unknown): Reply & { body: string } {
  return { status, headers: { "content-type": "application/json" }, body: `${JSON.stringify(value)}\n` };
}

export function header({ request }: Pick<Call, "request">, name: string): string | undefined {
  return request.headers[name]?.toString();
}

export function hasBody(call: Call): boolean {
  return Number(header(call, "content-length") ?? 0) > 0 || header(call, "transfer-encoding") !== undefined;
}

/** For JSON and XML. File contents are streamed. */
export async function readText({ request }: Pick<Call, "request">): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Reads to the end even past the limit, since leaving the loop would close the socket before the reply.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_TEXT_BYTES) chunks.push(chunk);
  }
  if (size > MAX_TEXT_BYTES)
    throw refusal(413, "mcptest's oCIS stand-in reads at most 1 MiB of JSON or XML.");
  return Buffer.concat(chunks).toString();
}

/** Splits a request target or a Destination header. `new URL` would rewrite backslashes and dot segments. */
export function parseTarget(target: string): Pick<Call, "names" | "query"> {
  const [path = "", ...query] = target.replace(/^https?:\/\/[^/]*/i, "").split("?");
  const names = decodePath(path).split("/").filter(Boolean);
  if (names.some((name) => name === "." || name === ".." || name.includes("\0"))) {
    throw refusal(400, 'A path must not hold ".", ".." or a zero byte.');
  }
  return { names, query: new URLSearchParams(query.join("?")) };
}

function decodePath(path: string): string {
  // Node hands over unescaped UTF-8 as one character for each byte.
  const escaped = path.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  try {
    return decodeURIComponent(escaped);
  } catch {
    throw refusal(400, "The path is not percent-encoded UTF-8.");
  }
}

/** Escapes the same characters as oCIS, so that a client which compares hrefs as text meets the same ones. */
export function formatPath(names: readonly string[]): string {
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return names.map((name) => `/${encodeURI(name).replace(/[!'()*?#]/g, escape)}`).join("");
}
