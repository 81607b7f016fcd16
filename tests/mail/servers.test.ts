// The life of the IMAP and SMTP servers. Each test leaves the account set up.
import { existsSync } from "node:fs";
import { cp, readdir, writeFile } from "node:fs/promises";
import { createConnection, createServer } from "node:net";
import { once } from "node:events";
import { afterAll, beforeAll, expect, test } from "vitest";
import { isFree } from "../../sandbox/free-port.js";
import { openAccount, type Connection, type Status } from "../../dist/index.js";
import { imapView, logIn } from "../support/imap.js";
import { ALL_OFF, changesOf, Project } from "../support/project.js";
import { readTree } from "../support/read-back.js";

const CONFIG = { ...ALL_OFF, mail: { imap: true, smtp: true } };
const MAIL = "Subject: Appended\r\n\r\nHello\r\n";

let project: Project;
let seeded: Awaited<ReturnType<typeof imapView>>;

const connectionOf = async (one = project) => (await one.must("env")) as unknown as Connection;
const workerOf = (worker: number) => openAccount({ config: project.path("mcptest.yaml"), worker });
const portsOf = ({ imap, smtp }: Connection) => [imap.port, imap.tlsPort, smtp.port, smtp.tlsPort];
const areFree = async (ports: number[]) => Promise.all(ports.map((port) => isFree(port)));

async function running() {
  const { targets } = (await project.must("status")) as unknown as Status;
  return targets.filter(({ pid }) => pid).map(({ name }) => name);
}

beforeAll(async () => {
  project = await Project.create(CONFIG);
  await project.must("recreate");
  seeded = await imapView(await connectionOf());
});
afterAll(() => project.remove());

test("env has both servers, and they listen on 127.0.0.1 alone", async () => {
  const connection = await connectionOf();
  const { stdout } = await project.run("env");
  expect(stdout).toMatch(new RegExp(`MCPTEST_IMAP_PORT='?${connection.imap.port}`));
  expect(stdout).toMatch(new RegExp(`MCPTEST_SMTP_TLS_PORT='?${connection.smtp.tlsPort}`));
  // A server on every address would be in the way of one on another.
  for (const port of process.platform === "linux" ? portsOf(connection) : []) {
    const beside = createServer().listen(port, "127.0.0.2");
    await once(beside, "listening");
    beside.close();
  }
});

test("stop ends both, with a client logged in, and a reset starts them on the same ports", async () => {
  const connection = await connectionOf();
  expect(await running()).toEqual(["imap", "smtp"]);
  await using _ = await logIn(connection);
  const { changes } = await project.must("stop");
  expect(changes.map(({ item }) => item.replace(/\d+/, "N"))).toEqual(
    expect.arrayContaining(["IMAP server, process N", "SMTP server, process N"]),
  );
  expect(await running()).toEqual([]);
  expect(await areFree(portsOf(connection))).toEqual([true, true, true, true]);
  expect((await project.run("verify")).stderr).toContain(
    `IMAP server does not run at imap://127.0.0.1:${connection.imap.port}`,
  );
  expect((await project.run("reset", "--dry-run")).stderr).toContain("IMAP server is not running");
  expect(await running()).toEqual([]);
  await project.must("reset");
  expect(await imapView(connection)).toEqual(seeded);
});

test("a port that another program has taken meanwhile is left to it", async () => {
  const before = await connectionOf();
  await project.must("stop");
  const other = createServer((socket) => socket.end("mine")).listen(before.imap.tlsPort, "127.0.0.1");
  await once(other, "listening");
  try {
    await project.must("recreate");
    expect((await imapView(await connectionOf())).mailboxes).toEqual(seeded.mailboxes);
    expect(String(await once(createConnection(before.imap.tlsPort, "127.0.0.1"), "data"))).toBe("mine");
  } finally {
    other.close();
  }
});

test("a worker has its own logins, and its reset leaves the others' clients connected", async () => {
  await project.must("recreate", "--workers", "2");
  await using worker = await workerOf(1);
  await using other = await workerOf(2);
  const [one, two] = [worker.connection, other.connection];
  await expect(logIn(two, one.imap.user)).rejects.toMatchObject({ authenticationFailed: true });
  await using first = await logIn(one);
  await using second = await logIn(two);
  for (const client of [first, second]) await client.append("Drafts", MAIL);
  await worker.reset();
  expect(await second.status("Drafts", { messages: true })).toMatchObject({ messages: 1 });
  expect((await imapView(one)).mailboxes).toEqual(seeded.mailboxes);
});

test("destroy ends every server and leaves no mail, and the next account has a higher UIDVALIDITY", async () => {
  const connections = [await connectionOf(), (await workerOf(2)).connection];
  await project.must("destroy", "--yes");
  expect(await areFree(connections.flatMap(portsOf))).not.toContain(false);
  const left = await readdir(project.path(".mcptest"), { recursive: true });
  expect(left.filter((path) => /\/cur\/|index|passwd|\.eml$/.test(path))).toEqual([]);

  await project.must("recreate");
  const again = await imapView(await connectionOf());
  expect(again.mailboxes).toEqual(seeded.mailboxes);
  expect(again.validity.INBOX).toBeGreaterThan(seeded.validity.INBOX!);
});

test("a copy of the project gets servers of its own", async () => {
  await using copy = await Project.create(CONFIG, { generated: false });
  await cp(project.folder, copy.folder, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
  });
  await copy.must("recreate");
  await using client = await logIn(await connectionOf(copy));
  await client.append("INBOX", MAIL);
  expect(await project.must("verify")).toMatchObject({ changes: [] });
  expect(changesOf(await copy.must("reset"))).toHaveLength(1);
});

test("turning both off ends them, and takes the folders away that IMAP had added", async () => {
  const connection = await connectionOf();
  await project.configure({ ...ALL_OFF, mail: {} });
  await project.must("recreate");
  expect(await areFree(portsOf(connection))).not.toContain(false);
  expect(existsSync(`${connection.mail.root}/mcp-test-mail/Drafts`)).toBe(false);
  expect(await connectionOf()).not.toHaveProperty("imap");
  expect((await project.run("sent")).stderr).toContain("mail: { smtp: true }");

  await project.configure(CONFIG);
  await project.must("recreate");
  expect((await imapView(await connectionOf())).mailboxes).toEqual(seeded.mailboxes);
});

test("a command that is no Dovecot is named in the error", async () => {
  await using other = await Project.create({ ...ALL_OFF, mail: { imap: { command: process.execPath } } });
  const { code, stderr } = await other.run("recreate");
  expect(stderr).toContain(`${process.execPath} is not Dovecot 2.3 or 2.4`);
  expect(code).not.toBe(0);
});

test("a mail root that is somebody's own is neither served nor changed", async () => {
  await using other = await Project.create({ ...ALL_OFF, mail: { root: "real", imap: true, smtp: true } });
  await other.write("real/mcp-test-mail/INBOX/new/1", MAIL);
  const before = await readTree(other.path("real"));
  expect((await other.run("recreate")).code).not.toBe(0);
  const { targets } = (await other.must("status")) as unknown as Status;
  expect(targets.filter(({ pid }) => pid)).toEqual([]);
  expect(await readTree(other.path("real"))).toEqual(before);
});

test("fixtures from before mail had UIDs are generated again", async () => {
  const file = project.path("output/manifest.json");
  const manifest = (await project.read("output/manifest.json")).replace(/,\s*"imap\w+": ?("[^"]*"|\d+)/g, "");
  await writeFile(file, manifest);
  await project.must("recreate");
  await using account = await project.open();
  expect(account.manifest.get("welcome-mail", "mail").imapUid).toBeGreaterThan(0);
});
