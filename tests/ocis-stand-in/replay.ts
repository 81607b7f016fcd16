import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { send, type Server } from "./client.js";
import { factsOf, type Response } from "./facts.js";

export interface Exchange {
  readonly title: string;
  readonly request: {
    readonly as: "admin" | "user" | "renewed" | "wrong" | "other" | null;
    readonly method: string;
    readonly path: string;
    readonly headers: Record<string, string>;
    readonly body?: string | null;
  };
  readonly response: Response;
  /** The server gets there in the background: the request is repeated until "STATUS BODY" has this text. */
  readonly waitsFor?: string;
  /** Only some fields of the answer are recorded. */
  readonly isExcerpt?: boolean;
}

export interface Difference {
  readonly exchange: string;
  readonly what: string;
  /** Undefined where that side lacks the fact. */
  readonly recorded: string | undefined;
  readonly live: string | undefined;
}

const load = async (name: string) =>
  JSON.parse(await readFile(new URL(`../data/${name}.json`, import.meta.url), "utf8")) as Exchange[];

export const recording = await load("ocis-recorded");
export const RECORDINGS = {
  "users and files": recording,
  "sharing and locks": await load("ocis-sharing-and-locks"),
  "the sign-in": await load("ocis-sign-in"),
};

const RECORDED = {
  url: "https://127.0.0.1:9200",
  user: "recorded",
  first: "First-pass-1!",
  second: "Second-pass-2!",
};

/** Ids and ETags. A checksum has no quotes, so it must be equal. */
const TOKEN = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=")[0-9a-f]{32}(?=\\?")/g;
const DATE = /\w{3}, \d\d \w{3} \d{4} [\d:]{8}(?= GMT| \+0000)|\d{4}-\d\d-\d\dT[\d:.]+Z|^\d{10}$/g;
/** The one mtime that the recording sets, in its three spellings. Every other date is the server's clock. */
const CHOSEN_DATE = /15 Jun 2025 15:06:40|2025-06-15T15:06:40|1750000000/;

/**
 * Sends the recorded requests to a server and returns where its answers differ. It creates the users
 * `recorded` and `recorded2` and deletes them again, so it refuses a server that has one.
 */
export async function replay(
  server: Server & { readonly adminPassword: string },
  exchanges: readonly Exchange[] = recording,
): Promise<Difference[]> {
  const [first, second] = [newPassword(), newPassword()];
  const logins = {
    admin: `admin:${server.adminPassword}`,
    user: `${RECORDED.user}:${first}`,
    renewed: `${RECORDED.user}:${second}`,
    other: `${RECORDED.user}2:${first}`,
    wrong: `${RECORDED.user}:${newPassword()}`,
  };
  for (const user of [RECORDED.user, `${RECORDED.user}2`]) {
    const { status } = await send(server, logins.admin, "GET", `/graph/v1.0/users/${user}`);
    if (status !== 404) throw new Error(`Asking for the user "${user}" must give 404, but gave ${status}.`);
  }

  const secrets = new SignInSecrets();
  const tokens = new Tokens();
  const relocate = (text: string) =>
    text
      .replaceAll(RECORDED.url, server.url)
      .replaceAll(new URL(RECORDED.url).host, new URL(server.url).host);
  const toLive = (text: string) =>
    secrets
      .fill(tokens.translate(relocate(text)))
      .replaceAll(RECORDED.first, first)
      .replaceAll(RECORDED.second, second);

  const differences: Difference[] = [];
  for (const { title, request, response, waitsFor = "", isExcerpt } of exchanges) {
    const ask = () =>
      send(server, request.as ? logins[request.as] : undefined, request.method, toLive(request.path), {
        headers: Object.fromEntries(
          Object.entries(request.headers).map(([name, value]) => [name, toLive(value)]),
        ),
        body: request.body && toLive(request.body),
      });
    let answer = await ask();
    for (let tries = 0; tries < 300 && !`${answer.status} ${answer.body}`.includes(waitsFor); tries++)
      answer = await sleep(100).then(ask);
    const facts = factsOf(secrets.mask(answer));
    for (const [recordedName, value] of factsOf(response)) {
      const what = tokens.translate(recordedName);
      const [recorded, live] = [relocate(value), facts.get(what)];
      facts.delete(what);
      if (live === undefined || !tokens.match(comparable(recorded), comparable(live))) {
        differences.push({ exchange: title, what, recorded: tokens.translate(recorded), live });
      }
    }
    for (const [what, live] of isExcerpt ? [] : facts)
      differences.push({ exchange: title, what, recorded: undefined, live });
  }
  return differences;
}

function newPassword(): string {
  return `Aa1!${randomBytes(12).toString("hex")}`;
}

/** Go's protobuf prints one space or two between fields, and each build of the server chooses anew. */
function comparable(text: string): string {
  return text
    .replace(DATE, (date) => (CHOSEN_DATE.test(date) ? date : "<clock>"))
    .replace(/(?<=\S) {2}(?=\w+:)/g, " ");
}

/** A recording has {COOKIE}, {CODE} and {TOKEN} in the place of what the sign-in hands out. */
class SignInSecrets {
  private readonly live: Record<string, string | undefined> = {};

  fill(text: string): string {
    return text.replace(/\{(COOKIE|CODE|TOKEN)\}/g, (_, name: string) => this.live[name] ?? "");
  }

  mask({ status, headers, body }: Response): Response {
    const keep = (name: string, value: string | null | undefined) =>
      (this.live[name] = value ?? this.live[name]);
    keep("COOKIE", /__Secure-KKT=[^;]+/.exec(String(headers["set-cookie"]))?.[0]);
    const token = keep("TOKEN", /"access_token":\s*"([^"]+)"/.exec(body)?.[1]);
    const [callback, query] = headers.location?.split("?") ?? [];
    const answer = new URLSearchParams(query);
    keep("CODE", answer.get("code"));
    const outcome = answer.has("code") ? "code={CODE}" : `error=${answer.get("error")}`;
    const location = query && `${callback}?${outcome}&state=${answer.get("state")}`;
    // The identity provider dates each answer.
    const dated = /json|plain/.test(headers["content-type"] ?? "") && !headers.etag;
    const modified =
      dated || location || (status === 204 && !headers.etag) ? undefined : headers["last-modified"];
    return {
      status,
      headers: { ...headers, location, "last-modified": modified },
      body: token ? body.replace(token, "{TOKEN}") : body,
    };
  }
}

/** Pairs recorded and live tokens one to one, so an ETag must stay and move where the recorded one did. */
class Tokens {
  private readonly liveOf = new Map<string, string>();
  private readonly recordedOf = new Map<string, string>();

  translate(recorded: string): string {
    return recorded.replace(TOKEN, (token) => this.liveOf.get(token) ?? token);
  }

  match(recorded: string, live: string): boolean {
    if (recorded.replace(TOKEN, "<token>") !== live.replace(TOKEN, "<token>")) return false;
    const liveTokens = live.match(TOKEN) ?? [];
    return (recorded.match(TOKEN) ?? []).every((token, index) => this.pair(token, liveTokens[index]!));
  }

  private pair(recorded: string, live: string): boolean {
    if (this.liveOf.has(recorded) || this.recordedOf.has(live)) return this.liveOf.get(recorded) === live;
    this.liveOf.set(recorded, live);
    this.recordedOf.set(live, recorded);
    return true;
  }
}
