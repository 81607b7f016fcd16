// Each test leaves the account set up or removed, and Anna is checked after every one.
import { readdir, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { changesOf, resultOf, type Project } from "../../support/project.js";
import { clientsOf, readAccount, readTree, type Snapshot } from "../../support/read-back.js";
import { startSharedMachine, type SharedMachine } from "../../support/shared-machine.js";

const KILLER = fileURLToPath(new URL("../../support/kill-at-step.cjs", import.meta.url));

let machine: SharedMachine;
let project: Project;
let seeded: Snapshot;
/** How many lines each command prints with --verbose, which is about one for each request. */
const steps = { recreate: 0, reset: 0, destroy: 0 };

const readBack = async () => readAccount(await project.open(), { versions: false });

async function damage(): Promise<void> {
  const { radicale, ocis, joplin } = clientsOf(await project.open());
  await radicale.must("DELETE", "contacts-test/");
  await ocis.must("DELETE", "testdata/images");
  const [notebook] = (await joplin.must("GET", "folders?order_by=id")).json.items;
  await joplin.must("DELETE", `folders/${notebook.id}?permanent=1`);
  await rm(project.path("mail/mcptest/mcp-test-mail"), { recursive: true });
}

async function counted(command: keyof typeof steps, ...args: string[]): Promise<void> {
  const { code, stderr } = await project.run(command, ...args, "--verbose");
  expect(code, stderr).toBe(0);
  steps[command] = stderr.split("\n").length;
}

beforeAll(async () => {
  machine = await startSharedMachine();
  project = machine.project;
});
afterEach(() => machine.expectAnnaUnharmed());
afterAll(() => machine[Symbol.asyncDispose]());

test("a dry run before anything exists writes nothing", async () => {
  const before = await readTree(project.folder, { exact: true, skip: /^profiles\/anna$/ });
  expect(changesOf(await project.must("recreate", "--dry-run"))).toEqual(
    expect.arrayContaining(["create login mcptest", "create user mcptest", "create profile"]),
  );
  expect(await readTree(project.folder, { exact: true, skip: /^profiles\/anna$/ })).toEqual(before);
  expect(await machine.readShared()).toEqual(machine.original);
});

test("recreate adds our entries and keeps the existing token", async () => {
  await counted("recreate");
  seeded = await readBack();
  const [, json, python] = await machine.readShared();
  expect([
    json!.match(/"token": "kept-token"/g),
    json!.includes("radicale_url"),
    /[^\r]\n/.test(json!),
  ]).toEqual([['"token": "kept-token"'], false, false]);
  expect(python).toContain('    "test": "mcptest",');
});

test.each([
  "recreate",
  "verify --deep",
  "reset --deep",
  "generate",
  "env",
  "status",
  "setup",
  "stop",
  "reset",
])("%s on a whole account changes no shared file", async (command) => {
  const before = await machine.readShared();
  await project.must(...command.split(" "));
  expect(await machine.readShared()).toEqual(before);
});

test("reset repairs every backend", async () => {
  await damage();
  await counted("reset");
  expect(await readBack()).toEqual(seeded);
});

test("the account is recognised and repaired after the output and all state are gone", async () => {
  const [shared, { connection }] = [await machine.readShared(), await project.open()];
  await damage();
  for (const folder of ["output", ".mcptest"]) await rm(project.path(folder), { recursive: true });
  expect((await project.run("reset")).code).toBe(3);
  await project.must("recreate");
  expect([await readBack(), await machine.readShared(), (await project.open()).connection]).toEqual([
    seeded,
    shared,
    connection,
  ]);
});

test("destroy leaves the shared files as they were, also without our state", async () => {
  await rm(project.path(".mcptest"), { recursive: true });
  await counted("destroy", "--yes");
  expect(await machine.readShared()).toEqual(machine.original);
  const left = await Promise.all(
    [machine.radicale.storageOf(""), project.path("profiles"), project.path("mail")].map((folder) =>
      readdir(folder),
    ),
  );
  expect(left).toEqual([["anna"], ["anna"], ["anna"]]);
  expect((await machine.ocis.admin.send("GET", "users/mcptest")).status).toBe(404);
  expect((await project.must("destroy", "--yes")).changes).toEqual([]);
});

test("runs that start at once take turns", async () => {
  const reports = await Promise.all([1, 2, 3].map(() => project.must("recreate")));
  expect(reports.filter(({ changes }) => changes.length > 0)).toHaveLength(1);
  expect(await readBack()).toEqual(seeded);
});

async function killDuring(command: keyof typeof steps, share: number, requests: number): Promise<void> {
  const KILL_AFTER = JSON.stringify([Math.floor(steps[command] * share), requests]);
  const env = { KILL_AFTER, NODE_OPTIONS: `--require ${JSON.stringify(KILLER)}` };
  const child = project.spawn([command, "--verbose", ...(command === "destroy" ? ["--yes"] : [])], { env });
  const { stderr } = await resultOf(child);
  expect(child.signalCode, `${command} after ${KILL_AFTER}:\n${stderr}`).toBe("SIGKILL");
}

test("after a SIGKILL at any of 24 seeded points, the next run converges", async () => {
  const points = fc.sample(fc.noBias(fc.tuple(fc.nat(850), fc.nat(12))), { seed: 20261207, numRuns: 24 });
  /** Takes and gives the share of the command's steps that is still to do. */
  const kill = async (command: keyof typeof steps, left = 1): Promise<number> => {
    const [thousandths, requests] = points.pop()!;
    // Squared, since the early steps are those that write logins and shared files.
    const share = left * (thousandths / 1000) ** 2;
    await killDuring(command, share, requests);
    await machine.expectAnnaUnharmed();
    return left - share;
  };
  while (points.length > 0) {
    await damage();
    await kill("reset");
    await project.must("reset");
    expect(await readBack()).toEqual(seeded);

    await kill("destroy");
    await project.must("destroy", "--yes");
    expect(await machine.readShared()).toEqual(machine.original);

    await kill("recreate", await kill("recreate"));
    await project.must("recreate");
    expect(await readBack()).toEqual(seeded);
  }
});
