// Root and the folder's owner take turns. Run as root, the owner is `nobody`. Run as anybody else, sudo gives root.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { chmod, lstat, mkdir, readFile, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Connection, Status } from "../../../dist/index.js";
import { imapView, logIn } from "../../support/imap.js";
import { ALL_OFF, CHECKOUT, Project, resultOf, temporaryFolder } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { freePort, joplinCommand, startOcis, startRadicale } from "../../support/servers.js";
import { TEST_SETUP } from "../../support/tools.js";

const IS_ROOT = process.getuid!() === 0;
const ROOT = { uid: 0, gid: 0 };
const OWNER = IS_ROOT ? { uid: 65534, gid: 65534 } : { uid: process.getuid!(), gid: process.getgid!() };
const SUDO = IS_ROOT ? [] : ["sudo", "-n", "-E", "-H", "env", `PATH=${process.env.PATH}`];

let open: string;
let project: Project;

async function runAs(user: typeof OWNER, ...args: string[]) {
  const env = { ...process.env, MCPTEST_CACHE: join(open, "cache") };
  const command = [process.execPath, join(open, "dist/scripts/mcptest.cjs"), ...args, "--json"];
  const [program, ...words] = user === ROOT ? [...SUDO, ...command] : command;
  const identity = user === OWNER && IS_ROOT && { ...OWNER, env: { ...env, HOME: project.folder } };
  const result = await resultOf(spawn(program!, words, { cwd: project.folder, env, ...identity }));
  expect(result.code, result.stderr).toBe(0);
  return result.json;
}

function asRoot(...command: string[]) {
  const [program, ...words] = [...SUDO, ...command];
  return spawnSync(program!, words, { encoding: "utf8" });
}

/** As hard links where that is possible, which saves copying hundreds of megabytes. */
function copyInto(folder: string, ...sources: string[]): void {
  mkdirSync(folder, { recursive: true });
  if (spawnSync("cp", ["-RPl", ...sources, folder]).status !== 0)
    execFileSync("cp", ["-RPf", ...sources, folder]);
}

async function notTheOwners(): Promise<string[]> {
  const paths = await readdir(project.folder, { recursive: true });
  const stats = await Promise.all(paths.map((path) => lstat(project.path(path)).catch(() => OWNER)));
  return paths.filter((_, index) => stats[index]!.uid !== OWNER.uid || stats[index]!.gid !== OWNER.gid);
}

beforeAll(async () => {
  // With one user in both parts, every assertion here would hold whatever the product did.
  const { stdout } = asRoot("id", "-u");
  expect(stdout, "These tests need root. Run `sudo -v` first, or run them as root.").toBe("0\n");
  // The checkout and the usual cache may lie in a home that the other user cannot enter.
  open = await temporaryFolder();
  copyInto(open, join(CHECKOUT, "dist"), join(CHECKOUT, "package.json"));
  // Other tests write to the caches among them just now.
  const packages = (await readdir(join(CHECKOUT, "node_modules"))).filter((name) => !name.startsWith("."));
  copyInto(join(open, "node_modules"), ...packages.map((name) => join(CHECKOUT, "node_modules", name)));
  // Root installs Radicale, on a Python that the owner can run. Joplin would take a minute, and is brought along.
  const [, main] = await joplinCommand();
  const joplin = join(TEST_SETUP.cache, relative(TEST_SETUP.cache, main!).split("/")[0]!);
  copyInto(join(open, "cache"), joplin, await realpath(joplin));
  const config = {
    joplin: { profile: "profiles/mcptest", port: await freePort() },
    mail: { root: "mail", imap: true, smtp: true },
    serverConfig: { file: "config.json" },
  };
  project = await Project.create(config, { generated: false });
  await project.write("config.json", '{ "radicale_users": { "anna": "x" } }');
  execFileSync("chown", ["-R", `${OWNER.uid}:${OWNER.gid}`, project.folder]);
});
afterAll(async () => {
  await project?.remove();
  if (open) expect(asRoot("rm", "-rf", open).stderr).toBe("");
});

test("all that root makes belongs to the folder's owner, and the servers run as that user", async () => {
  await runAs(ROOT, "recreate");
  expect(await notTheOwners()).toEqual([]);
  const pids = ((await runAs(ROOT, "status")) as unknown as Status).targets.flatMap(({ pid }) => pid ?? []);
  const uids = pids.map((pid) => Number(execFileSync("ps", ["-o", "uid=", "-p", String(pid)])));
  expect(uids).toEqual(Array(5).fill(OWNER.uid));
});

test("folders that root makes side by side are all the owner's", async () => {
  const script = `
    import { setImmediate } from "node:timers/promises";
    import { makeFolder } from ${JSON.stringify(join(open, "dist/core/support/files.js"))};
    const making = [];
    for (let index = 0; index < 400; index++, await setImmediate())
      making.push(makeFolder(\`\${process.argv[1]}/\${index >> 3}/\${index}\`));
    await Promise.all(making);`;
  const folder = project.path("side-by-side");
  expect(asRoot(process.execPath, "--input-type=module", "-e", script, folder).stderr).toBe("");
  expect(await readdir(folder, { recursive: true })).toHaveLength(450);
  expect(await notTheOwners()).toEqual([]);
});

test("the owner can stop, start and reset what root has set up", async () => {
  expect((await runAs(OWNER, "recreate")).changes).toEqual([]);
  expect((await runAs(OWNER, "stop")).changes).toHaveLength(5);
  await rm(project.path("mail/mcp-test-empty/INBOX/new"), { recursive: true });
  expect((await runAs(OWNER, "reset")).changes).toHaveLength(1);
});

test("the owner's reset undoes what a client wrote over IMAP", async () => {
  const connection = (await runAs(OWNER, "env")) as unknown as Connection;
  const seeded = await imapView(connection);
  await using client = await logIn(connection);
  await client.append("INBOX", "Subject: Appended\r\n\r\n");
  expect((await runAs(OWNER, "reset")).changes).toHaveLength(1);
  expect((await imapView(connection)).mailboxes).toEqual(seeded.mailboxes);
});

test("runs of both at once take turns", async () => {
  await runAs(OWNER, "destroy", "--yes");
  expect(await project.read("config.json")).toBe('{ "radicale_users": { "anna": "x" } }');
  const reports = await Promise.all([ROOT, OWNER, ROOT, OWNER].map((user) => runAs(user, "recreate")));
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
  await runAs(ROOT, "recreate");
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
