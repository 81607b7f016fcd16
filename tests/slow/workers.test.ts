import { appendFile, readdir, rm } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isListening } from "../../core/support/port.js";
import { openAccount, type Account } from "../../dist/index.js";
import { Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";
import { loginLine } from "../support/servers.js";
import { startSharedMachine, type SharedMachine } from "../support/shared-machine.js";

const openWorker = (project: Project, worker: number) =>
  openAccount({ config: project.path("mcptest.yaml"), worker });
const joplinPort = ({ connection }: Account) => Number(new URL(connection.joplin.url).port);

test("in a cold sandbox, workers that begin at once each get an account of their own", async () => {
  await using project = await Project.create({ ocis: SANDBOX_OCIS }, { generated: false });
  const workers = await Promise.all([1, 2, 3].map((worker) => openWorker(project, worker)));
  const turns = await Promise.all(workers.map((account) => account.beginTest()));
  await Promise.all(turns.map((turn) => turn.end()));

  const distinct = (pick: (account: Account) => unknown) => new Set(workers.map(pick)).size;
  expect(workers.map(({ user }) => user)).toEqual(["mcptest-w1", "mcptest-w2", "mcptest-w3"]);
  expect([distinct((a) => a.connection.radicale.url), distinct((a) => a.connection.ocis.url)]).toEqual([
    1, 1,
  ]);
  expect([distinct(joplinPort), distinct((a) => a.connection.mail.root)]).toEqual([3, 3]);
  expect(turns.filter(({ report }) => report.changes.some(({ target }) => target === "output"))).toHaveLength(
    1,
  );

  const config = JSON.parse(await project.read("output/config.json"));
  for (const [index, { user, connection }] of workers.entries()) {
    const client = `test-w${index + 1}`;
    expect([config.user_aliases[client], config.joplin_data_api[user]]).toEqual([user, connection.joplin]);
    expect(config[client].token).toMatch(/^\S{32,}$/);
  }

  await clientsOf(workers[0]!).radicale.must("DELETE", "calendar-test/");
  expect(await Promise.all(workers.map(async (account) => (await account.verify()).ok))).toEqual([
    false,
    true,
    true,
  ]);

  await project.must("stop");
  expect(await Promise.all(workers.map((account) => isListening(joplinPort(account))))).toEqual([
    false,
    false,
    false,
  ]);
  await project.must("destroy", "--yes");
  expect(await readdir(project.path(".mcptest/sandbox/radicale/data/collection-root"))).toEqual([]);
  expect(await readdir(project.path("output"))).not.toContain("config.json");
});

test.each([
  [0, "mcptest"],
  [2, "mcptest-w1"],
])("with `workers: %i`, the third worker uses %s", async (workers, user) => {
  await using project = await Project.create({ workers }, { generated: false });
  expect((await openWorker(project, 3)).user).toBe(user);
});

describe("on existing servers", () => {
  let machine: SharedMachine;
  beforeAll(async () => {
    machine = await startSharedMachine();
  });
  afterAll(() => machine[Symbol.asyncDispose]());

  test("no account is made on demand", async () => {
    const account = await openWorker(machine.project, 1);
    expect(account.user).toBe("mcptest");
    await expect(account.beginTest()).rejects.toMatchObject({ code: "refused" });
    expect(await machine.readShared()).toEqual(machine.original);
  });

  test("a worker's name that is somebody else's stops the run before the main account is made", async () => {
    await machine.project.write("mail/mcptest-w2/letter", "Liebe Anna");
    const { code, json } = await machine.project.run("recreate", "--workers", "2", "--json");
    expect([code, json.targets]).toMatchObject([3, [{ name: "mail", worker: 2 }]]);
    expect(await machine.readShared()).toEqual(machine.original);
    await rm(machine.project.path("mail/mcptest-w2"), { recursive: true });
  });

  test("recreate --workers makes them, and workers past that number share them", async () => {
    const { project } = machine;
    await project.must("recreate", "--workers", "2");
    const accounts = await Promise.all([1, 2, 3].map((worker) => openWorker(project, worker)));
    expect(accounts.map(({ user }) => user)).toEqual(["mcptest-w1", "mcptest-w2", "mcptest-w1"]);
    expect((await accounts[1]!.verify({ deep: true })).ok).toBe(true);
    expect(await project.read("common.py")).toContain('"test-w2": "mcptest-w2"');
    expect((await project.must("recreate", "--workers", "2")).changes).toEqual([]);
    expect((await project.must("stop")).changes).toHaveLength(3);
    await machine.expectAnnaUnharmed();
  });

  test("destroy finds them after our state is lost, and leaves the shared files as they were", async () => {
    const { project } = machine;
    await rm(project.path(".mcptest"), { recursive: true });
    await project.must("destroy", "--yes");
    expect(await machine.readShared()).toEqual(machine.original);
    expect([await readdir(project.path("mail")), await readdir(project.path("profiles"))]).toEqual([
      ["anna"],
      ["anna"],
    ]);
    await machine.expectAnnaUnharmed();
  });

  test("destroy leaves a person alone whose name looks like a worker's", async () => {
    await appendFile(machine.radicale.config.htpasswd, `\r\n${loginLine("mcptest-w1")}`);
    await machine.project.must("destroy", "--yes");
    expect((await machine.radicale.as("mcptest-w1").list("")).size).toBe(0);
  });
});
