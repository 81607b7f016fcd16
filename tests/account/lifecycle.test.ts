// One sandbox account from nothing, through the command line. Each test builds on the one before.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile, readdir, rm, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { parseEnv } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { isListening } from "../../core/support/port.js";
import { identify } from "../../core/support/process-identity.js";
import type { Connection, Status } from "../../dist/index.js";
import { event } from "../support/clients.js";
import { Project, SANDBOX_OCIS, changesOf, type Result } from "../support/project.js";
import { clientsOf, readAccount, readTree, type Snapshot } from "../support/read-back.js";
import { eventually } from "../support/servers.js";

let project: Project;
let first: Result;
let seeded: Snapshot;

const connection = async () => (await project.must("env")) as unknown as Connection;
const status = async () => (await project.must("status")) as unknown as Status;
const readBack = async () => readAccount(await project.open(), { versions: false });
const portOf = ({ url }: { url: string }) => Number(new URL(url).port);

beforeAll(async () => {
  project = await Project.create({ ocis: SANDBOX_OCIS }, { generated: false, name: "it's a project" });
});
afterAll(() => project.remove());

test("a dry run prints the plan and writes nothing", async () => {
  const { changes } = await project.must("recreate", "--dry-run");
  expect(new Set(changes.map(({ target }) => target))).toEqual(
    new Set(["output", "radicale", "ocis", "joplin", "mail", "server-config"]),
  );
  expect(changes).toContainEqual({
    target: "ocis",
    action: "create",
    item: "testdata/documents/scanned.pdf",
  });
  expect(await readdir(project.folder)).toEqual(["mcptest.yaml"]);
});

test("reset refuses an account that recreate has not recorded", async () => {
  const { code, stderr } = await project.run("reset");
  expect([code, stderr]).toEqual([3, expect.stringContaining("mcptest recreate")]);
});

test("recreate builds the account from nothing", async () => {
  first = await project.run("recreate", "--verbose");
  expect([first.code, first.stdout]).toEqual([0, expect.stringContaining('The account "mcptest" is ready')]);
  seeded = await readBack();
  expect(await project.must("verify", "--deep")).toMatchObject({ ok: true, changes: [], warnings: [] });
});

test("a second recreate changes nothing and says so", async () => {
  const skip = /^\.mcptest\/sandbox\/(joplin|ocis|radicale\/(data|mcptest-server\.log))/;
  const before = await readTree(project.folder, { exact: true, skip });
  expect((await project.run("recreate")).stdout).toContain("Nothing changed.");
  expect(await project.must("recreate")).toMatchObject({ format: 1, ok: true, changes: [], warnings: [] });
  expect(await readTree(project.folder, { exact: true, skip })).toEqual(before);
});

test("config.json has an entry for each backend, the OAuth client and the addresses", async () => {
  const { radicale, ocis, joplin, mail, serverConfig } = await connection();
  expect(JSON.parse(await readFile(serverConfig!, "utf8"))).toEqual({
    radicale_users: { mcptest: radicale.password },
    ocis_users: { mcptest: ocis.password },
    joplin_data_api: { mcptest: joplin },
    mail_roots: { mcptest: mail.root },
    calendar_paths: { mcptest: ["/mcptest/"] },
    addressbook_paths: { mcptest: ["/mcptest/"] },
    test: { token: expect.stringMatching(/^\S{32,}$/) },
    user_aliases: { test: "mcptest" },
    radicale_url: radicale.url,
    ocis_url: ocis.url,
  });
});

test("secrets are private, and appear in no output, log or argument", async () => {
  const modeOf = async (path: string) => ((await stat(project.path(path))).mode & 0o777).toString(8);
  const modes = await Promise.all(
    [".mcptest", ".mcptest/credentials.json", "output/config.json"].map(modeOf),
  );
  expect(modes).toEqual(["700", "600", "600"]);
  expect(await project.read(".mcptest/.gitignore")).toBe("*\n");

  const secrets = Object.values<string>(
    JSON.parse(await project.read(".mcptest/credentials.json")).accounts.mcptest,
  );
  const logs = Object.keys(await readTree(project.folder, { skip: /\/data$/ })).filter((path) =>
    path.endsWith(".log"),
  );
  expect(logs).toHaveLength(3);
  const shown = [
    first.stdout + first.stderr + JSON.stringify(await status()),
    execFileSync("ps", ["-axww", "-o", "args"], { encoding: "utf8" }),
    ...(await Promise.all(logs.map((log) => project.read(log)))),
  ].join();
  expect(new Set(secrets).size).toBe(secrets.length);
  expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
});

test("env gives the same values to a shell, in a .env file and as JSON", async () => {
  const { radicale, ocis, mail } = await connection();
  expect(radicale).toMatchObject({
    calendarUrl: `${radicale.url}/mcptest/calendar-test/`,
    addressbookPath: "/mcptest/contacts-test/",
  });
  const wanted = {
    MCPTEST_RADICALE_CALENDAR_URL: radicale.calendarUrl,
    MCPTEST_OCIS_WEBDAV_URL: ocis.webdavUrl,
    MCPTEST_MAIL_ROOT: mail.root,
  };
  const script = `${(await project.run("env")).stdout}\nexec "$0" -p 'JSON.stringify(process.env)'`;
  expect(
    JSON.parse(execFileSync("sh", ["-c", script, process.execPath], { encoding: "utf8" })),
  ).toMatchObject(wanted);
  expect(parseEnv((await project.run("env", "--dotenv")).stdout)).toMatchObject(wanted);
});

test("verify exits with 2 and lists what reset then changes, and neither it nor a dry run writes", async () => {
  const account = await project.open();
  const { radicale, ocis, joplin } = clientsOf(account);
  await radicale.must("PUT", "calendar-test/extra.ics", event("extra"));
  await ocis.must("PUT", "extra.txt", "extra");
  await joplin.must("POST", "tags", { title: "extra" });
  await project.write(".mcptest/sandbox/mail-mcptest/extra", "extra");
  const changes = ["delete calendar-test/extra.ics", "delete extra", "delete extra.txt", "delete tag extra"];

  const verified = await project.run("verify", "--json");
  expect([verified.code, verified.json.ok, changesOf(verified.json)]).toEqual([2, false, changes]);
  expect(changesOf(await project.must("reset", "--dry-run"))).toEqual(changes);
  expect(changesOf(await project.must("reset", "--only", "ocis,mail"))).toEqual([
    "delete extra",
    "delete extra.txt",
  ]);
  expect(changesOf(await project.must("reset"))).toEqual([
    "delete calendar-test/extra.ics",
    "delete tag extra",
  ]);
  expect(await readBack()).toEqual(seeded);
});

test("stop ends the servers, and reset starts them again on their ports", async () => {
  const before = await connection();
  const ports = [before.radicale, before.ocis, before.joplin].map(portOf);
  expect((await project.must("stop")).changes).toHaveLength(3);
  expect(await Promise.all(ports.map((port) => isListening(port)))).toEqual([false, false, false]);
  expect((await status()).targets.map(({ running }) => running)).toEqual([false, false, false, null, null]);
  expect((await project.run("verify")).code).toBe(4);

  expect((await project.must("reset")).changes).toEqual([]);
  expect(await connection()).toEqual(before);
  expect(await readBack()).toEqual(seeded);
});

test("a server whose port was taken meanwhile moves, and sends the newcomer nothing", async () => {
  const before = await connection();
  await project.must("stop", "--only", "radicale,joplin");
  let connections = 0;
  const squatters = [before.radicale, before.joplin].map((backend) =>
    createServer((socket) => void (connections++, socket.destroy())).listen(portOf(backend), "127.0.0.1"),
  );
  try {
    await Promise.all(squatters.map((server) => once(server, "listening")));
    await project.must("reset");
  } finally {
    for (const server of squatters) server.close();
  }
  const { radicale, joplin } = await connection();
  expect([radicale.url === before.radicale.url, joplin.url === before.joplin.url, connections]).toEqual([
    false,
    false,
    0,
  ]);
  expect(JSON.parse(await project.read("output/config.json"))).toMatchObject({
    radicale_url: radicale.url,
    joplin_data_api: { mcptest: joplin },
  });
  expect(await readBack()).toEqual(seeded);
});

test("reset brings a deleted output folder back, and touches no account for it", async () => {
  const before = await readTree(project.path("output/fixtures"));
  await rm(project.path("output"), { recursive: true });
  const { changes } = await project.must("reset");
  expect(new Set(changes.map(({ target }) => target))).toEqual(new Set(["output", "server-config"]));
  expect(Object.keys(await readTree(project.path("output/fixtures")))).toEqual(Object.keys(before));
});

test("another date moves the calendar and nothing else in the account", async () => {
  const { changes } = await project.must("recreate", "--date", "2027-03-01");
  expect(changes).toContainEqual({
    target: "radicale",
    action: "update",
    item: "calendar-test/timed-event@mcptest.example.ics",
  });
  expect(new Set(changes.map(({ target }) => target))).toEqual(new Set(["output", "radicale"]));
});

test("the servers end by themselves when the state is deleted", async () => {
  const pids = (await status()).targets.flatMap(({ pid }) => pid ?? []);
  expect(pids).toHaveLength(3);
  await rm(project.path(".mcptest"), { recursive: true, maxRetries: 5 });
  await eventually(async () => !(await Promise.all(pids.map(identify))).some(Boolean));
});
