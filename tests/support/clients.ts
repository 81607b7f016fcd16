// Plain clients for each backend, as a test of somebody's connector would use. Only the sign-in is the provisioners'.
import { readFileSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { exchange } from "../../core/support/http-transport.js";
import { HttpClient } from "../../core/support/http.js";
import { silentReporter } from "../../core/support/reporter.js";
import { issuerOf, signIn } from "../../provisioners/ocis/sign-in.js";

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  text: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Tests reach into whatever the server sent.
  readonly json: any;
}

type Body = string | Buffer | object;

export class Client {
  constructor(
    readonly base: string,
    private readonly login?: { user: string; password: string; caFile?: string | null; token?: string },
    private readonly query = "",
  ) {}

  /** The same login at another address. */
  at(base: string): Client {
    return new Client(new URL(base, this.base).href, this.login, this.query);
  }

  /** The same login with a token from oCIS's own sign-in. */
  async signedIn(): Promise<Client> {
    const login = this.login!;
    const trust = { ca: login.caFile ? readFileSync(login.caFile, "utf8") : undefined };
    const service = { name: "oCIS", url: new URL(this.base).origin, trust, timeoutMs: 60_000 };
    const http = new HttpClient(service, { signal: new AbortController().signal, reporter: silentReporter });
    const token = await signIn(http, (await issuerOf(http))!, login.user, login.password);
    if (typeof token !== "object") throw new Error(`${login.user} could not sign in.`);
    return new Client(this.base, { ...login, token: token.value });
  }

  async send(
    method: string,
    path: string,
    body?: Body,
    headers: Record<string, string> = {},
  ): Promise<Answer> {
    const { login, query } = this;
    const isJson = typeof body === "object" && !Buffer.isBuffer(body);
    const response = await exchange({
      method,
      url: new URL(this.base + path + (query && (path.includes("?") ? "&" : "?") + query)),
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(login && {
          authorization: login.token
            ? `Bearer ${login.token}`
            : `Basic ${Buffer.from(`${login.user}:${login.password}`).toString("base64")}`,
        }),
        ...(isJson && { "content-type": "application/json" }),
        ...headers,
      },
      trust: { ca: login?.caFile ? readFileSync(login.caFile, "utf8") : undefined },
      timeoutMs: 60_000,
      signal: new AbortController().signal,
    });
    const text = response.body.length < 5_000_000 ? response.body.toString() : "";
    return {
      ...response,
      text,
      get json() {
        return JSON.parse(text);
      },
    };
  }

  /** For a request that has to succeed, or the test would show nothing. */
  async must(...args: Parameters<Client["send"]>): Promise<Answer> {
    const answer = await this.send(...args);
    if (answer.status >= 300) throw new Error(`${args[0]} ${args[1]} gave ${answer.status}: ${answer.text}`);
    return answer;
  }

  move(from: string, to: string): Promise<Answer> {
    return this.must("MOVE", from, undefined, { destination: this.base + to });
  }

  /** The XML of each response in a depth-1 listing but the first, by its encoded name. */
  async list(path: string, properties = ""): Promise<Map<string, string>> {
    const query = `<propfind xmlns="DAV:" xmlns:oc="http://owncloud.org/ns"><prop>${properties}</prop></propfind>`;
    const { text } = await this.must("PROPFIND", path, properties && query, { depth: "1" });
    const responses = text.split(/<(?:\w+:)?response>/).slice(2);
    return new Map(responses.map((xml) => [/([^/]+\/?)<\/(?:\w+:)?href>/.exec(xml)![1]!, xml]));
  }
}

export const radicaleClient = (url: string, user: string, password: string): Client =>
  new Client(`${url}/${user}/`, { user, password });

export const joplinClient = ({ url, token }: { url: string; token: string }): Client =>
  new Client(`${url}/`, undefined, `token=${token}`);

export const ocisClient = (
  user: string,
  ocis: { webdavUrl: string; password: string; caFile?: string | null },
): Client => new Client(ocis.webdavUrl, { user, ...ocis });

export const driveIdOf = (drive: Client): string => drive.base.split("/").at(-2)!;

export function event(uid: string, summary = "Added by a test"): string {
  const lines = [`UID:${uid}`, "DTSTAMP:20260101T000000Z", "DTSTART:20261208T100000Z", `SUMMARY:${summary}`];
  return [
    "BEGIN:VCALENDAR",
    "VERSION:2.0",
    "PRODID:test",
    "BEGIN:VEVENT",
    ...lines,
    "END:VEVENT",
    "END:VCALENDAR",
    "",
  ].join("\r\n");
}

export function card(uid: string): string {
  return [
    "BEGIN:VCARD",
    "VERSION:3.0",
    `UID:${uid}`,
    "FN:Erika Beispiel",
    "N:Beispiel;Erika;;;",
    "END:VCARD",
    "",
  ].join("\r\n");
}

export function setProperty(client: Client, path: string, xml: string): Promise<Answer> {
  return client.must(
    "PROPPATCH",
    path,
    `<propertyupdate xmlns="DAV:"><set><prop>${xml}</prop></set></propertyupdate>`,
  );
}

export function uploadResource(
  joplin: Client,
  id: string,
  content: string,
  method = "POST",
): Promise<Answer> {
  const part = (header: string, data: string): string =>
    `--x\r\nContent-Disposition: form-data; ${header}\r\n\r\n${data}\r\n`;
  const body = `${part('name="props"', JSON.stringify({ id, title: "upload.txt" }))}${part('name="data"; filename="upload.pdf"', content)}--x--\r\n`;
  const path = method === "POST" ? "resources" : `resources/${id}`;
  return joplin.send(method, path, body, { "content-type": "multipart/form-data; boundary=x" });
}

export async function searchNotes(joplin: Client, query: string): Promise<string[]> {
  const { items } = (await joplin.must("GET", `search?query=${encodeURIComponent(query)}`)).json;
  return items.map(({ id }: { id: string }) => id).sort();
}
