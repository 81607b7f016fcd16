import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, CHECKOUT, type Project } from "../support/project.js";
import { endedWithTest, expectExit, launch, mailProject } from "./support.js";

const IMPORTS = `
  import { spawnSync } from "node:child_process";
  import { existsSync, writeFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { readOnly, test } from "mcptest/vitest";
  import { describe, expect, test as plain } from "vitest";
  const trace = (account) => account.connection.mail.root + "/trace";`;

async function linkPackages(project: Project): Promise<void> {
  await mkdir(project.path("node_modules"));
  await symlink(CHECKOUT, project.path("node_modules/mcptest"));
  await symlink(join(CHECKOUT, "node_modules/vitest"), project.path("node_modules/vitest"));
}

/** It starts above the project, which is found through Vitest's root. */
async function startVitest(project: Project, files: string[], settings: object = {}): Promise<ChildProcess> {
  await linkPackages(project);
  const config = { test: { globalSetup: "mcptest/vitest", testTimeout: 60_000, ...settings } };
  await project.write("vitest.config.mjs", `export default ${JSON.stringify(config)};`);
  await project.write("../mcptest.yaml", "not: the config to use");
  for (const [index, source] of files.entries()) await project.write(`${index}.test.mjs`, IMPORTS + source);
  const vitest = project.path("node_modules/vitest/vitest.mjs");
  const command = [process.execPath, vitest, "run", "--root", project.folder];
  return endedWithTest(launch(project.path(".."), command));
}

test("a lone file uses the main account, which is reset before a test and never after", async () => {
  const project = await mailProject();
  const source = `
    test.for([1, 2])("damages", async (_, { mcptest }) => {
      expect([mcptest.user, process.env.MCPTEST_USER]).toEqual(["mcptest", "mcptest"]);
      expect(existsSync(trace(mcptest))).toBe(false);
      writeFileSync(trace(mcptest), "");
      expect(spawnSync(process.execPath, ["${BIN}", "verify"]).status).toBe(2);
    });
    plain("afterwards", () => expect(process.env).not.toHaveProperty("MCPTEST_LEASE"));`;
  expect(await expectExit(0, await startVitest(project, [source], { maxWorkers: 2 }))).toContain("3 passed");
  expect((await project.run("verify")).stdout).toContain("trace");
});

test.for([
  [{ maxWorkers: 2, pool: "threads" }, '"mcptest-w" + process.env.VITEST_POOL_ID'],
  [{ maxWorkers: 1, isolate: false }, '"mcptest"'],
  [{ fileParallelism: false }, '"mcptest"'],
] as const)("with %j the user is %s", async ([settings, user]) => {
  const source = `test("user", ({ mcptest }) => expect(mcptest.user).toBe(${user}));`;
  const vitest = await startVitest(await mailProject(), [source, source], settings);
  expect(await expectExit(0, vitest)).toMatch(/Tests +2 passed/);
});

test("only a read-only test after a read-only test goes without a reset", async () => {
  const source = `
    const traced = (wasReset) => ({ mcptest }) => {
      expect(existsSync(trace(mcptest))).toBe(!wasReset);
      writeFileSync(trace(mcptest), "");
    };
    test("writes", traced(true));
    test("reads", readOnly, traced(true));
    describe("reading", readOnly, () => test("reads on", traced(false)));
    test("writes again", traced(true));`;
  expect(await expectExit(0, await startVitest(await mailProject(), [source]))).toContain("4 passed");
});

test("concurrent tests take turns, also when there are more than Vitest has slots", async () => {
  const source = `
    let inside = 0;
    const extended = test.extend({ file: ({ mcptest }, use) => use(trace(mcptest)) });
    for (const name of "abc") describe.concurrent(name, () => {
      extended.concurrent.for([1, 2, 3])("alone", async (_, { file, mcptest, task }) => {
        expect([task.concurrent, existsSync(file), ++inside]).toEqual([true, false, 1]);
        writeFileSync(file, "");
        await sleep(200);
        expect((await mcptest.verify()).changes).toHaveLength(1);
        inside--;
      });
    });`;
  const vitest = await startVitest(await mailProject(), [source], { maxConcurrency: 2 });
  expect(await expectExit(0, vitest)).toContain("9 passed");
});

test("the wait for a turn is on no clock, and the test itself still is", async () => {
  const source = `
    import { openAccount } from "mcptest";
    const turn = await (await openAccount({ cwd: import.meta.dirname })).beginTest();
    void sleep(3000).then(turn.end);
    test("waits", ({ mcptest }) => expect(mcptest.user).toBe("mcptest"));
    test("hangs", ({ mcptest }) => new Promise(() => mcptest));
    test("follows", ({ mcptest }) => expect(mcptest.user).toBe("mcptest"));`;
  const vitest = await startVitest(await mailProject(), [source], { testTimeout: 1000, hookTimeout: 1000 });
  const output = await expectExit(1, vitest);
  expect(output).toMatch(/> hangs\nError: Test timed out in 1000ms/);
  expect(output).toContain("1 failed | 2 passed");
});

test("importing it outside Vitest does nothing", async () => {
  const project = await mailProject();
  await linkPackages(project);
  const script = 'console.log(Object.keys(await import("mcptest/vitest")).join())';
  const node = launch(project.folder, [process.execPath, "--input-type=module", "--eval", script]);
  expect(await expectExit(0, node)).toBe("readOnly,setup,test\n");
  expect(existsSync(project.path(".mcptest"))).toBe(false);
});
