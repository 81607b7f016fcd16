// Anna has made an `mcptest` account by hand, in every backend, and now hands it over.
import { appendFile, cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { event, joplinClient } from "../../support/clients.js";
import { changesOf, type Project } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { readDrive, readJoplin, readRadicale, readTree, type Snapshot } from "../../support/read-back.js";
import {
  REAL_PASSWORD,
  joplinCommand,
  loginLine,
  serveProfile,
  startHandMadeJoplin,
} from "../../support/servers.js";
import { startSharedMachine, type SharedMachine } from "../../support/shared-machine.js";

let machine: SharedMachine;
let project: Project;
let config: SharedMachine["config"];
let joplin: { port: number; token: string; notes: Snapshot };
let handMade: Snapshot;
let copy: string;

async function readHandMade(): Promise<Snapshot> {
  return {
    radicale: await readRadicale(machine.radicale.as("mcptest")),
    ocis: await readDrive(await machine.ocis.as("mcptest")),
    profile: await readTree(project.path("profiles/mcptest"), { exact: true }),
    mail: await readTree(project.path("mail/mcptest"), { exact: true }),
    shared: await machine.readShared(),
  };
}

beforeAll(async () => {
  machine = await startSharedMachine();
  project = machine.project;
  await appendFile(machine.radicale.config.htpasswd, `\r\n${loginLine("mcptest")}\r\n`);
  await machine.radicale.as("mcptest").must("MKCALENDAR", "old/");
  await machine.radicale.as("mcptest").must("PUT", "old/kept.ics", event("kept", "Made by hand"));
  const drive = await machine.ocis.addUser("mcptest");
  await drive.must("MKCOL", "old");
  await drive.must("PUT", "old/gr%C3%B6%C3%9Fe.txt", "Made by hand");
  await project.write("mail/mcptest/old/INBOX/cur/1:2,S", "Made by hand");
  {
    await using server = await startHandMadeJoplin(project.path("profiles/mcptest"));
    joplin = { port: server.port, token: server.token, notes: await readJoplin(server.client) };
  }
  const entry = `"mcptest": "${REAL_PASSWORD}", "anna":`;
  await project.write(
    "etc/config.json",
    (await project.read("etc/config.json")).replaceAll('"anna":', entry),
  );
  config = {
    ...machine.config,
    joplin: { ...machine.config.joplin, port: joplin.port, command: await joplinCommand() },
  };
  await project.configure(config);
  handMade = await readHandMade();
});
afterAll(() => machine[Symbol.asyncDispose]());

test("without --adopt, every target refuses and nothing changes", async () => {
  const { code, json } = await project.run("recreate", "--json");
  expect([code, json.targets.map(({ error }) => error?.code)]).toEqual([3, Array(5).fill("refused")]);
  expect(await readHandMade()).toEqual(handMade);
});

test("a dry run says what an adoption would remove", async () => {
  const report = await project.must("recreate", "--adopt", "mcptest", "--dry-run");
  for (const target of ["radicale", "ocis", "mail"])
    expect(changesOf(report, target)).toContain("delete old/");
  expect(await readHandMade()).toEqual(handMade);
});

test.each([
  ["cannot be made", [{ status: 404 }]],
  ["does not match a second reading", [{ status: 200, body: "Cut off" }]],
])("if the copy %s, nothing is marked or removed", async (_, faults) => {
  await using proxy = await startProxy(config.ocis.url);
  proxy.fault = (request) => (request.startsWith("GET /dav/") ? faults.shift() : undefined);
  await project.configure({ ...config, ocis: { ...config.ocis, url: proxy.url } });
  const { json } = await project.run("recreate", "--adopt", "mcptest", "--json");
  expect([json.ok, json.changes]).toEqual([false, []]);
  expect(await readHandMade()).toEqual(handMade);
  await project.configure(config);
  expect((await project.run("recreate")).code).toBe(3);
  await rm((await project.adoptedCopies())[0]!, { recursive: true });
});

test("an adoption keeps the passwords, says what it removes, and saves a copy first", async () => {
  const { code, stderr } = await project.run("recreate", "--adopt", "mcptest");
  expect(code, stderr).toBe(0);
  for (const removal of [
    "Radicale: removing old/",
    "oCIS: removing old/",
    "Joplin: removing note Tagebuch",
    "Maildir: removing old/",
  ]) {
    expect(stderr).toContain(removal);
  }
  const { connection } = await project.open();
  expect([connection.radicale.password, connection.ocis.password, connection.joplin.token]).toEqual([
    REAL_PASSWORD,
    REAL_PASSWORD,
    joplin.token,
  ]);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
  expect((await project.must("recreate")).changes).toEqual([]);

  copy = (await project.adoptedCopies())[0]!;
  expect(stderr).toContain(copy);
  for (const path of ["radicale/old/kept.ics", "ocis/old/größe.txt", "mail/old/INBOX/cur/1:2,S"]) {
    expect(await readFile(join(copy, path), "utf8")).toContain("Made by hand");
  }
  await machine.expectAnnaUnharmed();
});

test("the adopted profile is never opened by the pinned Joplin", async () => {
  await project.must("stop");
  await project.configure({ ...config, joplin: { ...config.joplin, command: undefined } });
  for (const command of ["reset", "recreate"]) {
    expect(await project.run(command)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("joplin.command"),
    });
  }
  await project.configure(config);
});

test("destroy keeps the copy, from which the profile can be put back", async () => {
  const saved = await readTree(copy);
  await project.must("destroy", "--yes");
  expect(await readTree(copy)).toEqual(saved);
  await machine.expectAnnaUnharmed();

  await cp(join(copy, "joplin"), project.path("profiles/mcptest"), { recursive: true });
  await using _server = await serveProfile(project.path("profiles/mcptest"), joplin.port);
  expect(
    await readJoplin(joplinClient({ url: `http://127.0.0.1:${joplin.port}`, token: joplin.token })),
  ).toEqual(joplin.notes);
});

test("stored data without a login is adopted through a new one", async () => {
  const users = await readFile(machine.radicale.config.htpasswd);
  await appendFile(machine.radicale.config.htpasswd, `${loginLine("orphan")}\n`);
  await machine.radicale
    .as("orphan")
    .must("PUT", "left/", event("left", "Left behind"), { "content-type": "text/calendar" });
  await writeFile(machine.radicale.config.htpasswd, users);
  await project.configure({ ...config, user: "orphan" });
  const { warnings } = await project.must("recreate", "--only", "radicale", "--adopt", "orphan");
  expect(
    await readFile(join(/in (\S+)\. No/.exec(warnings.join())![1]!, "radicale/left/left.ics"), "utf8"),
  ).toContain("Left behind");
});
