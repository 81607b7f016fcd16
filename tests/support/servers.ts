// Servers as a user would run them, for tests of `url:` configs. mcptest does not know that we started them.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hashSync } from "bcryptjs";
import { isListening } from "../../core/support/port.js";
import { sandboxOcis, sandboxStandIn } from "../../dist/provisioners/ocis/sandbox.js";
import { slotIn } from "../../dist/sandbox/slot.js";
import { freePort } from "../../sandbox/free-port.js";
import { joplin } from "../../provisioners/joplin/program/index.js";
import { Client, joplinClient, ocisClient, radicaleClient } from "./clients.js";
import { OCIS_COMMAND, temporaryFolder } from "./project.js";
import { TEST_SETUP, pinnedRadicale } from "./tools.js";

export const REAL_PASSWORD = "Real-pass-1!";
export const loginLine = (user: string): string => `${user}:${hashSync(REAL_PASSWORD, 4)}`;

export { freePort };

/** The test's own time limit ends the wait. */
export async function eventually(holds: () => Promise<boolean> | boolean): Promise<void> {
  while (!(await holds())) await sleep(25);
}

async function serve(child: ChildProcess, port: number): Promise<() => Promise<void>> {
  const ended = once(child, "exit");
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error(`${child.spawnargs.join(" ")} ended with ${child.exitCode}`);
    await sleep(25);
  }
  return async () => {
    child.kill("SIGTERM");
    await ended;
  };
}

export interface RadicaleOptions {
  program?: string;
  htpasswd?: string;
  /** Sections of Radicale's own config. */
  settings?: Record<string, Record<string, string>>;
}

export async function startRadicale({
  program,
  htpasswd = `${loginLine("anna")}\n`,
  settings = {},
}: RadicaleOptions = {}) {
  const [folder, port] = [await temporaryFolder(), await freePort()];
  const [users, data] = [join(folder, "etc/users"), join(folder, "data")];
  const sections = {
    ...settings,
    server: { hosts: `127.0.0.1:${port}`, ...settings.server },
    auth: {
      type: "htpasswd",
      htpasswd_filename: users,
      htpasswd_encryption: "bcrypt",
      delay: "0",
      ...settings.auth,
    },
    storage: { filesystem_folder: data, ...settings.storage },
  };
  const ini = Object.entries(sections).flatMap(([name, keys]) => [
    `[${name}]`,
    ...Object.entries(keys).map((pair) => pair.join(" = ")),
  ]);
  await writeFile(join(folder, "config"), ini.join("\n"));
  await mkdir(join(folder, "etc"));
  await writeFile(users, htpasswd);
  const child = spawn(program ?? (await pinnedRadicale()), ["--config", join(folder, "config")], {
    stdio: "ignore",
  });
  const stop = await serve(child, port);
  const url = `http://127.0.0.1:${port}`;
  return {
    folder,
    config: { url, htpasswd: users },
    storageOf: (user: string) => join(data, "collection-root", user),
    as: (user: string, password = REAL_PASSWORD) => radicaleClient(url, user, password),
    async [Symbol.asyncDispose]() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** The real program where MCPTEST_OCIS_COMMAND names one, else the stand-in. */
export async function startOcis() {
  const folder = await temporaryFolder();
  const slot = await slotIn(folder, "ocis", { start: { ...TEST_SETUP, dryRun: false } });
  const { url, caFile, server, adminPassword } = OCIS_COMMAND
    ? sandboxOcis(slot, [OCIS_COMMAND])
    : sandboxStandIn(slot);
  await server.start({ ...TEST_SETUP, reporter: { ...TEST_SETUP.reporter, progress: () => undefined } });
  const password = await adminPassword();
  const admin = new Client(`${url}/graph/v1.0/`, { user: "admin", password, caFile });

  const as = async (user: string, password = REAL_PASSWORD): Promise<Client> => {
    const { id } = (await new Client(url, { user, password, caFile }).must("GET", "/graph/v1.0/me/drive"))
      .json;
    return ocisClient(user, { webdavUrl: `${url}/dav/spaces/${id}/`, password, caFile });
  };
  return {
    config: { url, caFile, admin: { user: "admin", password } },
    admin,
    as,
    async addUser(user: string): Promise<Client> {
      const names = { onPremisesSamAccountName: user, displayName: `Real ${user}` };
      await admin.must("POST", "users", { ...names, passwordProfile: { password: REAL_PASSWORD } });
      return as(user);
    },
    async [Symbol.asyncDispose]() {
      await server.stop(TEST_SETUP);
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** The real oCIS may still be finishing an upload, and the listings that follow it are then repeated. */
export function withoutWaitsForUpload(requests: string[]): string[] {
  const upload = requests.findIndex((request) => request.startsWith("PUT "));
  if (!OCIS_COMMAND || upload < 0) return requests;
  return [...requests.slice(0, upload), ...new Set(requests.slice(upload))];
}

export async function joplinCommand(): Promise<string[]> {
  return [process.execPath, await joplin.ensure(TEST_SETUP.cache, TEST_SETUP)];
}

/** Joplin on an existing profile, started by hand. */
export async function serveProfile(profile: string, port: number, env: NodeJS.ProcessEnv = {}) {
  const [node, main] = await joplinCommand();
  const args = [main!, "--profile", profile, "server", "start"];
  const child = spawn(node!, args, { stdio: "ignore", env: { ...process.env, TMPDIR: profile, ...env } });
  return { pid: child.pid!, [Symbol.asyncDispose]: await serve(child, port) };
}

/** A profile as a person makes it, with one note, and its running server. */
export async function startHandMadeJoplin(profile: string) {
  const [port, token] = [await freePort(), "hand-made-token"];
  await mkdir(profile, { recursive: true });
  await writeFile(join(profile, "settings.json"), JSON.stringify({ "api.port": port, "api.token": token }));
  const server = await serveProfile(profile, port);
  const client = joplinClient({ url: `http://127.0.0.1:${port}`, token });
  const notebook = (await client.must("POST", "folders", { title: "Privat" })).json;
  await client.must("POST", "notes", { title: "Tagebuch", body: "Nur für mich", parent_id: notebook.id });
  await eventually(async () => (await client.must("GET", "events?cursor=0")).json.items.length === 1);
  return { ...server, port, token, client };
}

/** Shares a folder as an editor, and waits until the receiver sees it. */
export async function shareFolder(owner: Client, folder: string, receiver: Client): Promise<Client> {
  const { id } = (await receiver.at("/graph/v1.0/").must("GET", "me")).json;
  const editor = "fb6c3e19-e378-47e5-b277-9732f9de6e21";
  const recipients = [{ objectId: id, "@libre.graph.recipient.type": "user" }];
  await (await graphItem(owner, folder)).must("POST", "invite", { recipients, roles: [editor] });
  const shares = receiver.at("/remote.php/webdav/Shares/");
  await eventually(
    async () => (await shares.send("PROPFIND", basename(folder), undefined, { depth: "0" })).status === 207,
  );
  return shares;
}

export async function linkTo(drive: Client, path: string): Promise<void> {
  await (await graphItem(drive, path)).must("POST", "createLink", { type: "view", password: "Link-pass-1" });
}

/** The names of the items that have a share or a link. */
export async function sharedBy(drive: Client): Promise<string[]> {
  const { value } = (await drive.at("/graph/v1beta1/").must("GET", "me/drive/sharedByMe")).json;
  return value.map(({ name }: { name: string }) => name).sort();
}

export async function graphItem(drive: Client, path: string): Promise<Client> {
  const { text } = await drive.must("PROPFIND", path, undefined, { depth: "0" });
  const id = /fileid>([^<]+)</.exec(text)![1]!;
  return drive.at(`/graph/v1beta1/drives/${id.split("!")[0]}/items/${id}/`);
}
