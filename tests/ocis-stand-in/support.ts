import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { encodePath } from "../../core/support/paths.js";
import { type StandIn, startStandIn } from "../../sandbox/ocis-stand-in/server.js";
import { type Answer, type Options, send, type Server } from "./client.js";
import { parseMultistatus, type Resource } from "./multistatus.js";

export const ADMIN_PASSWORD = "admin: pässword";

export async function temporaryFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "mcptest-stand-in-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A stand-in in this process, for the length of the test. */
export async function start(existingFolder?: string, port = 0): Promise<StandIn & { folder: string }> {
  const folder = existingFolder ?? (await temporaryFolder());
  const standIn = await startStandIn({ folder, port, adminPassword: ADMIN_PASSWORD });
  onTestFinished(() => standIn.close());
  return { ...standIn, folder };
}

export function graph(server: Server, login: string, method: string, path: string, body?: unknown) {
  return send(server, login, method, `/graph/${path}`, { body: JSON.stringify(body) }).then((answer) => ({
    status: answer.status,
    json: answer.headers["content-type"] === "application/json" ? JSON.parse(answer.body) : undefined,
  }));
}

export function asAdmin(server: Server, method: string, path: string, body?: unknown) {
  return graph(server, `admin:${ADMIN_PASSWORD}`, method, path, body);
}

export async function createUser(server: Server, name = "anna"): Promise<Account> {
  const password = `secret-of-${name}`;
  const user = { onPremisesSamAccountName: name, displayName: name, passwordProfile: { password } };
  const created = await asAdmin(server, "POST", "v1.0/users", user);
  expect(created.status).toBe(201);
  const drive = await graph(server, `${name}:${password}`, "GET", "v1.0/me/drive");
  return new Account(server, name, password, created.json.id, drive.json.id);
}

/** A path that starts with a slash is sent as it is. Any other is a plain path in the personal drive. */
export class Account {
  readonly login: string;
  readonly trash: string;

  constructor(
    public server: Server,
    readonly name: string,
    readonly password: string,
    readonly id: string,
    readonly driveId: string,
  ) {
    this.login = `${name}:${password}`;
    this.trash = `/dav/spaces/trash-bin/${driveId}`;
  }

  href(path: string): string {
    return path.startsWith("/") ? path : `/dav/spaces/${this.driveId}/${encodePath(path)}`;
  }

  send(method: string, path: string, options?: Options): Promise<Answer> {
    return send(this.server, this.login, method, this.href(path), options);
  }

  graph(method: string, path: string, body?: unknown) {
    return graph(this.server, this.login, method, path, body);
  }

  async status(method: string, path: string, headers?: Options["headers"]): Promise<number> {
    return (await this.send(method, path, { headers })).status;
  }

  async put(path: string, body: string | Buffer, headers?: Options["headers"]): Promise<number> {
    return (await this.send("PUT", path, { body, headers })).status;
  }

  transfer(method: "MOVE" | "COPY", from: string, to: string, headers?: Options["headers"]): Promise<number> {
    return this.status(method, from, { destination: this.server.url + this.href(to), ...headers });
  }

  /** Creates each file, and each folder, whose path ends in a slash. */
  async fill(entries: Record<string, string>): Promise<void> {
    for (const [path, content] of Object.entries(entries)) {
      expect(path.endsWith("/") ? await this.status("MKCOL", path) : await this.put(path, content)).toBe(201);
    }
  }

  async read(path: string): Promise<string> {
    const { status, body } = await this.send("GET", path);
    expect(status).toBe(200);
    return body;
  }

  /** `properties` is the XML inside `d:prop`. */
  async propfind(path: string, depth: "0" | "1", properties?: string): Promise<Resource[]> {
    const body = properties && `<d:propfind ${NAMESPACES}><d:prop>${properties}</d:prop></d:propfind>`;
    const answer = await this.send("PROPFIND", path, { headers: { depth }, body });
    expect(answer.status).toBe(207);
    return parseMultistatus(answer.body);
  }

  async stat(path: string, properties?: string): Promise<Resource["found"]> {
    return (await this.propfind(path, "0", properties))[0]!.found;
  }

  async list(path: string): Promise<Resource[]> {
    return (await this.propfind(path, "1")).slice(1);
  }

  async names(path: string): Promise<string[]> {
    return (await this.list(path))
      .map(({ found }) => found.name ?? found["trashbin-original-filename"]!)
      .sort();
  }

  async versions(path: string): Promise<Resource[]> {
    return this.list(`/dav/meta/${(await this.stat(path)).fileid}/v`);
  }

  proppatch(path: string, action: "set" | "remove", properties: string): Promise<Answer> {
    const instruction = `<d:${action}><d:prop>${properties}</d:prop></d:${action}>`;
    return this.send("PROPPATCH", path, {
      body: `<d:propertyupdate ${NAMESPACES}>${instruction}</d:propertyupdate>`,
    });
  }

  /** Every property and every content below a folder, by href. */
  async snapshot(path = ""): Promise<Record<string, Resource["found"]>> {
    const [self, ...children] = await this.propfind(path, "1");
    const entries = { [self!.href]: self!.found };
    for (const { href, found } of children) {
      if (href.endsWith("/")) Object.assign(entries, await this.snapshot(href));
      else entries[href] = { ...found, content: await this.read(href) };
    }
    return entries;
  }
}

const NAMESPACES = 'xmlns:d="DAV:" xmlns:oc="http://owncloud.org/ns" xmlns:x="urn:example"';
