import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";

export interface Server {
  readonly url: string;
  /** The certificate to trust, as PEM. */
  readonly ca?: string | Buffer;
}

export interface Options {
  readonly headers?: Record<string, string>;
  readonly body?: string | Buffer | null;
}

export interface Answer {
  readonly status: number;
  readonly headers: Record<string, string | undefined>;
  readonly bytes: Buffer;
  readonly body: string;
}

/** Sends the path as it is. `fetch` would tidy it up, and cannot be given a certificate. */
export async function send(
  { url, ca }: Server,
  login: string | undefined,
  method: string,
  path: string,
  { headers, body }: Options = {},
): Promise<Answer> {
  const length = headers?.["transfer-encoding"] ? {} : { "content-length": Buffer.byteLength(body ?? "") };
  const request = (url.startsWith("https:") ? https : http).request(url, {
    method,
    path,
    ca,
    auth: login,
    headers: { ...length, ...headers },
  });
  // As a Buffer, because Node would encode the headers like a body that is a string.
  request.end(Buffer.from(body ?? ""));
  const [response] = (await once(request, "response")) as [IncomingMessage];
  const bytes = await buffer(response);
  return {
    status: response.statusCode!,
    headers: response.headers as Answer["headers"],
    bytes,
    get body() {
      return bytes.toString();
    },
  };
}
