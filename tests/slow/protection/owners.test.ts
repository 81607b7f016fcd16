// Root and the folder's owner take turns. Without root, one user plays both.
import { execFileSync, spawn } from "node:child_process";
import { chmod, cp, lstat, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Connection, Status } from "../../../dist/index.js";
import { ALL_OFF, CHECKOUT, Project, resultOf, temporaryFolder } from "../../support/project.js";
import { startProxy } from "../../support/proxy.js";
import { freePort, startOcis, startRadicale } from "../../support/servers.js";

const ME = { uid: process.getuid!(), gid: process.getgid!() };
const OWNER = ME.uid === 0 ? { uid: 65534, gid: 65534 } : ME;

let open: string;
let project: Project;

async function runAs(user: typeof ME, ...args: string[]) {
  const env = {
    ...process.env,
    MCPTEST_CACHE: join(open, "cache"),
    ...(user !== ME && { HOME: project.folder }),
  };
  const command = [join(open, "dist/scripts/mcptest.cjs"), ...args, "--json"];
  const result = await resultOf(
    spawn(process.execPath, command, { cwd: project.folder, env, ...(user !== ME && user) }),
  );
  expect(result.code, result.stderr).toBe(0);
  return result.json;
}

async function notTheOwners(): Promise<string[]> {
  const paths = await readdir(project.folder, { recursive: true });
  const stats = await Promise.all(paths.map((path) => lstat(project.path(path)).catch(() => OWNER)));
  return paths.filter((_, index) => stats[index]!.uid !== OWNER.uid || stats[index]!.gid !== OWNER.gid);
}

beforeAll(async () => {
  // The checkout and the usual cache may lie in a home that the other user cannot enter.
  open = await temporaryFolder();
  for (const name of ["dist", "node_modules", "package.json"]) {
    await cp(join(CHECKOUT, name), join(open, name), {
      recursive: true,
      filter: (path) => !path.endsWith("/.cache"),
    });
  }
  const config = {
    joplin: { profile: "profiles/mcptest", port: await freePort() },
    mail: { root: "mail" },
    serverConfig: { file: "config.json" },
  };
  project = await Project.create(config, { generated: false });
  await project.write("config.json", '{ "radicale_users": { "anna": "x" } }');
  execFileSync("chown", ["-R", `${OWNER.uid}:${OWNER.gid}`, project.folder]);
});
afterAll(async () => {
  await project.remove();
  await rm(open, { recursive: true });
});

test("all that root makes belongs to the folder's owner, and the servers run as that user", async () => {
  await runAs(ME, "recreate");
  expect(await notTheOwners()).toEqual([]);
  const pids = ((await runAs(ME, "status")) as unknown as Status).targets.flatMap(({ pid }) => pid ?? []);
  const uids = pids.map((pid) => Number(execFileSync("ps", ["-o", "uid=", "-p", String(pid)])));
  expect(uids).toEqual([OWNER.uid, OWNER.uid, OWNER.uid]);
});

test("the owner can stop, start and reset what root has set up", async () => {
  expect((await runAs(OWNER, "recreate")).changes).toEqual([]);
  expect((await runAs(OWNER, "stop")).changes).toHaveLength(3);
  await rm(project.path("mail/mcp-test-empty/INBOX/new"), { recursive: true });
  expect((await runAs(OWNER, "reset")).changes).toHaveLength(1);
});

test("runs of both at once take turns", async () => {
  await runAs(OWNER, "destroy", "--yes");
  expect(await project.read("config.json")).toBe('{ "radicale_users": { "anna": "x" } }');
  const reports = await Promise.all([ME, OWNER, ME, OWNER].map((user) => runAs(user, "recreate")));
  expect(reports.filter(({ changes }) => changes.length > 0)).toHaveLength(1);
  expect(await notTheOwners()).toEqual([]);
});

test("the owner needs no access to the certificate of a server that root has set the account up on", async () => {
  const secrets = join(open, "secrets");
  await mkdir(secrets);
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /O=Test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", `${request} -keyout key -out cert`.split(" "), { cwd: secrets, stdio: "pipe" });
  const tls = { key: await readFile(join(secrets, "key")), cert: await readFile(join(secrets, "cert")) };
  const caFile = join(secrets, "both.pem");
  await writeFile(caFile, [tls.key, tls.cert]);

  await runAs(OWNER, "destroy", "--yes");
  await runAs(OWNER, "stop");
  await using ocis = await startOcis();
  await using radicale = await startRadicale();
  await using files = await startProxy(ocis.config.url, { tls });
  await using calendars = await startProxy(radicale.config.url, { tls });
  await project.configure({
    ...ALL_OFF,
    ocis: { ...ocis.config, url: files.url, caFile },
    radicale: { ...radicale.config, url: calendars.url, caFile },
  });
  await runAs(ME, "recreate");
  await chmod(secrets, 0);
  try {
    for (const command of ["reset", "verify"]) expect((await runAs(OWNER, command)).changes).toEqual([]);
    const connection = (await runAs(OWNER, "env")) as unknown as Connection;
    expect(await readFile(connection.ocis.caFile!)).toEqual(tls.cert);
    expect(await notTheOwners()).toEqual([]);
  } finally {
    await chmod(secrets, 0o700);
  }
});
