import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { BIN } from "../support/project.js";
import { PRIVATE_SEEDS, expectExit, launch, linkPackages, mailProject, startVitest } from "./support.js";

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

test("a read-only test that writes fails, and spoils no other", async () => {
  const source = `
    const clean = ({ mcptest }) => expect(existsSync(trace(mcptest))).toBe(false);
    test("reads", readOnly, clean);
    describe("reading", readOnly, () => {
      test("lies", ({ mcptest }) => writeFileSync(trace(mcptest), ""));
      test("reads on", clean);
    });`;
  const output = await expectExit(1, await startVitest(await mailProject(), [source]));
  expect(output).toMatch(/> lies\nMcptestError: This test is marked read-only, .* delete trace in mail/);
  expect(output).toContain("1 failed | 2 passed");
});

test("no secret is in the output or the JUnit file, whole, cut or coloured", async () => {
  const project = await mailProject({ ocis: {} });
  await project.must("recreate");
  // As an adopted account may have it. Only the start of a turn can tell that this one is a secret.
  const adopted = "Corr3ct h0rse/battery+staple";
  const credentials = JSON.parse(await project.read(".mcptest/credentials.json"));
  credentials.accounts.mcptest.joplin = adopted;
  await project.write(".mcptest/credentials.json", JSON.stringify(credentials));
  const { password } = (await project.open()).connection.ocis;
  await project.write("secrets.json", JSON.stringify([password, adopted]));
  const source = `
    import { beforeAll } from "vitest";
    import secrets from "./secrets.json";
    describe("early", () => {
      beforeAll(() => { throw new Error(secrets[0]); });
      test("never", () => {});
    });
    test.for([0, 1])("fails", async (index, { annotate }) => {
      const url = "http://127.0.0.1/?token=" + encodeURIComponent(secrets[index]);
      console.log(url, btoa("mcptest:" + secrets[index]));
      await annotate(url);
      void Promise.reject(new Error(url));
      expect.soft(url).toBe(url.replace(/(?<=token=.*)(.{5})./g, "$1 ").slice(0, 33));
      expect.soft({ token: secrets[index] }).toEqual({});
      throw new Error("No", { cause: new Error(secrets[index]) });
    });`;
  const settings = { reporters: ["verbose", ["junit", { outputFile: "report.xml" }]], globalSetup: [] };
  const env = { NO_COLOR: undefined, FORCE_COLOR: "1", MCPTEST_CONFIG: project.path("mcptest.yaml") };
  const output = await expectExit(1, await startVitest(project, [source], settings, env));
  for (const text of [stripVTControlCharacters(output), await project.read("report.xml")]) {
    expect(text).toMatch(/token=(<secret>|&lt;secret&gt;)/);
    for (const secret of [password, adopted])
      for (const form of [secret, encodeURIComponent(secret), btoa(`mcptest:${secret}`)])
        expect(text).not.toContain(form.slice(0, 12));
  }
});

test("the global set-up blanks secrets also in a file that does not use our `test`", async () => {
  const project = await mailProject({ ocis: {} });
  await project.must("recreate");
  const credentials = JSON.parse(await project.read(".mcptest/credentials.json"));
  credentials.accounts.mcptest.joplin = "Adopted-token-42";
  await project.write(".mcptest/credentials.json", JSON.stringify(credentials));
  const source = `
    import credentials from "./.mcptest/credentials.json";
    plain("fails", () => expect(credentials).toEqual({}));`;
  const output = await expectExit(1, await startVitest(project, [source]));
  expect(output).toContain('"joplin": "<secret>"');
  expect(output).not.toContain("Mt1-");
});

test("each warning is shown once, and all processes keep loopback from the proxy", async () => {
  const project = await mailProject({ exclude: ["no-such-item"] });
  const source = `
    const atStart = process.env.NO_PROXY;
    test.for([1, 2])("warns", async (_, { mcptest }) => {
      await mcptest.verify({ only: ["mail", "joplin"] });
      expect([atStart, process.env.no_proxy]).toEqual(Array(2).fill("intra.example,localhost,127.0.0.1,::1"));
    });`;
  const env = { NO_PROXY: "intra.example", no_proxy: "" };
  const output = await expectExit(0, await startVitest(project, [source, source], { maxWorkers: 2 }, env));
  expect(output.match(/turns off joplin|fits no item/g)).toEqual(["fits no item", "turns off joplin"]);
});

test("what a test gives to openAccount reaches no later test and no other worker", async () => {
  const innocent = `
    test.for([1, 2])("finds the config's data", async (_, { mcptest }) => {
      expect(mcptest.manifest.get("welcome-mail").id).toBe("welcome-mail");
      expect(() => mcptest.manifest.get("own")).toThrow();
      expect((await mcptest.verify({ deep: true })).changes).toEqual([]);
    });`;
  const guilty = `
    import { openAccount } from "mcptest";
    test("has data of its own", async ({ mcptest }) => {
      await (await openAccount(${PRIVATE_SEEDS})).reset();
      expect((await mcptest.verify()).changes.map(({ action }) => action).sort()).toEqual(["create", "delete"]);
    });`;
  const vitest = await startVitest(await mailProject(), [guilty + innocent, innocent], { maxWorkers: 2 });
  expect(await expectExit(0, vitest)).toContain("5 passed");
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

test("every form of `test` takes a turn, in any suite, and keeps its options", async () => {
  const source = `
    const inTurn = () => expect(process.env).toHaveProperty("MCPTEST_LEASE");
    describe("first", () => test("plain", inTurn));
    test("outside", inTurn);
    describe("each", () => test.each([1])("%i", inTurn));
    describe("conditions", () => test.skipIf(false).runIf(true).sequential("chained", inTurn));
    describe("late", async () => {
      await sleep(1);
      test.extend({ n: 1 }).override({ n: 2 })("overridden", ({ n }) => (inTurn(), expect(n).toBe(2)));
    });
    describe("options", { timeout: 54321 }, () => {
      test("inherited", ({ task }) => expect(task.timeout).toBe(54321));
      test.fails("fails", () => expect(process.env).not.toHaveProperty("MCPTEST_LEASE"));
      test.todo("todo");
    });`;
  const vitest = await startVitest(await mailProject(), [source, source], { maxWorkers: 1, isolate: false });
  expect(await expectExit(0, vitest)).toContain("12 passed | 2 expected fail | 2 todo");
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
  expect(await expectExit(0, node)).toBe("only,readOnly,setup,test,withItems\n");
  expect(existsSync(project.path(".mcptest"))).toBe(false);
});
