// What Vitest adds to the calls on items. The calls themselves are tested in tests/items.
import { expect, test } from "vitest";
import { BIN } from "../support/project.js";
import { expectExit, failuresIn, mailProject, startVitest } from "./support.js";

const REPORTERS = {
  reporters: ["default", "junit", "json"],
  outputFile: { junit: "report.xml", json: "report.json" },
};

test("options hold together, on a test and on a suite, in every form of `test`", async () => {
  const source = `
    const has = (ids, { isReadOnly = false, isNarrow = false } = {}) => async (mcptest) => {
      const found = (await mcptest.stored("mail")).map(({ id }) => id);
      expect(found.sort()).toEqual(ids ?? mcptest.manifest.ofKind("mail").map(({ id }) => id).sort());
      const outcome = (call) => call.then(() => "done", ({ message }) => message);
      expect(await outcome(mcptest.add.mail())).toMatch(isReadOnly ? "marked read-only" : "done");
      expect(await outcome(mcptest.stored("task"))).toMatch(isNarrow ? "asked only for mail" : "done");
    };
    const on = (check) => ({ mcptest }) => check(mcptest);
    const all = { ...withItems(["welcome-*"]), ...only("mail"), ...readOnly };
    const hasAll = has(["welcome-mail"], { isReadOnly: true, isNarrow: true });
    const extended = test.extend({ account: ({ mcptest }, use) => use(mcptest) });
    const current = async () => (await import("mcptest")).openAccount();

    test("empty", withItems([]), on(has([])));
    test("whole again", on(has()));
    test("spread", all, on(hasAll));
    test("beside others", { ...all, timeout: 54321, meta: { own: 1 } }, async ({ mcptest, task }) => {
      expect([task.timeout, task.meta.own]).toEqual([54321, 1]);
      await hasAll(mcptest);
    });
    test.for([1])("for", all, (_, { mcptest }) => hasAll(mcptest));
    test.each([1])("each", all, async () => expect(await (await current()).stored("mail")).toHaveLength(1));
    extended.concurrent("extend", all, ({ account }) => hasAll(account));
    describe("suite", all, () => {
      test("inherits", on(hasAll));
      test("keeps its limit", ({ mcptest, task }) => (expect(task.timeout).toBe(54321), hasAll(mcptest)), 54321);
      extended.for([1])("for", (_, { account }) => hasAll(account));
      test("overrides", withItems([]), on(has([], { isReadOnly: true, isNarrow: true })));
      describe.for([1])("inner", () => test("inherits", on(hasAll)));
    });
    describe("outer", only("mail"), () => {
      describe("inner", { ...withItems(["welcome-mail"]), ...readOnly }, () => test("adds up", on(hasAll)));
      test("is spared", on(has(undefined, { isNarrow: true })));
    });
    test("unknown item", withItems(["welcom-mail"]), () => {});
    test("unknown backend", only("mails"), () => {});`;
  const output = await expectExit(1, await startVitest(await mailProject({ radicale: {} }), [source]));
  expect(output).toMatch(/> unknown item\n.*welcom-mail/);
  expect(output).toMatch(/> unknown backend\n.*mails/);
  expect(output).toContain("2 failed | 14 passed");
});

test("a failed test shows what it changed, in the output and the reports, and no secret", async () => {
  const project = await mailProject({ ocis: {}, people: ["colleague"] });
  const source = `
    const put = (who, path, body) => who.fetch("ocis", path, { method: "PUT", body });
    test("matches", async ({ mcptest }) => {
      const mail = await mcptest.add.mail();
      await expect(mcptest).toHaveChangedOnly();
      await put(mcptest, "a.txt", "Hello");
      await (await import("node:fs/promises")).rm(new URL(mcptest.urlOf(mail)));
      const file = { action: "created", path: "a.txt", fields: { text: { after: expect.stringMatching("^He") } } };
      await expect(mcptest).toHaveChangedOnly(mail, file);
      await expect(mcptest).not.toHaveChangedOnly(mail);
      await expect(mcptest.person("colleague")).toHaveChangedOnly();
      await expect(mcptest.changes()).resolves.toHaveChangedOnly([file, mail.id]);
      expect(await mcptest.changes()).toHaveChangedOnly("a.txt", mail);
      expect(() => expect([]).toHaveChangedOnly(mail)).toThrow("Expected, but not found");
      expect(() => expect(mcptest.changes()).toHaveChangedOnly()).toThrow("needs the account");
    });
    test("mismatch", async ({ mcptest }) => {
      await put(mcptest, "stray.txt", "Hello");
      await expect(mcptest).toHaveChangedOnly("plain-text");
    });
    test("not awaited", async ({ mcptest }) => {
      await put(mcptest, "overlooked.txt", "Hello");
      void expect(mcptest).toHaveChangedOnly();
    });
    test.for(["one", "two"])("%s", async (name, { mcptest }) => {
      await put(mcptest, name + ".txt", "Hello");
      expect(1).toBe(2);
    });
    let attempt = 0;
    test("retried", { retry: 1 }, async ({ mcptest }) => {
      await put(mcptest, "attempt-" + ++attempt + ".txt", "Hello");
      throw new Error("Attempt " + attempt);
    });
    test("idle", () => { throw "No error"; });
    test("lies", readOnly, ({ mcptest }) => put(mcptest, "lie.txt", "Hello"));
    test("hangs", { timeout: 3000 }, async ({ mcptest }) => {
      await put(mcptest, "before-the-hang.txt", "Hello");
      await new Promise(() => {});
    });
    test("leaks", async ({ mcptest }) => {
      for (const who of [mcptest, mcptest.person("colleague")]) {
        const { password } = who.connection.ocis;
        await put(who, "login.txt", password + " " + btoa(who.user + ":" + password));
      }
      throw new Error("No");
    });`;
  const output = await expectExit(1, await startVitest(project, [source], REPORTERS));
  expect(output).toContain("8 failed | 2 passed");
  expect(output).toMatch(/Unhandled Rejection[^]*not expected:\n +created file overlooked.txt/);
  const account = await project.open();
  const changed = (path: string, user = "mcptest"): string =>
    `The test changed this in the account ${user}:\n  created file ${path}\n    + text: "`;
  const [{ assertionResults }] = JSON.parse(await project.read("report.json")).testResults;
  const inJson = assertionResults.flatMap((one: { failureMessages: string[] }) => one.failureMessages);
  for (const text of [output, failuresIn(await project.read("report.xml")), inJson.join("\n")]) {
    expect(text).toMatch(
      /not expected:\n +created file stray.txt\n.*\nExpected, but not found:\n.*plain-text/,
    );
    for (const name of ["one", "two", "lie", "before-the-hang"])
      expect(text).toContain(changed(`${name}.txt`));
    for (const n of [1, 2]) expect(text).toContain(`Attempt ${n}\n\n${changed(`attempt-${n}.txt`)}`);
    expect(text).toContain("No error\n\nThe test changed nothing in the account mcptest.");
    for (const { user, connection } of [account, account.person("colleague")]) {
      expect(text).toContain(`${changed("login.txt", user)}<secret> `);
      expect(text).not.toContain(connection.ocis.password.slice(-11));
      expect(text).not.toContain(btoa(`${user}:${connection.ocis.password}`).slice(-20, -4));
    }
  }
});

test.for(["forks", "threads"])(
  "in %s, a worker has its own account and client, also in beforeAll",
  async (pool) => {
    const [project, other] = [await mailProject({ serverConfig: {} }), await mailProject()];
    const source = `
    import { readFileSync } from "node:fs";
    import { openAccount } from "mcptest";
    import { beforeAll } from "vitest";
    const [here, suffix] = [import.meta.dirname, "-w" + process.env.VITEST_POOL_ID];
    let early;
    beforeAll(async () => {
      early = await openAccount();
      const named = await openAccount({ config: here + "/mcptest.yaml" });
      const printed = spawnSync(process.execPath, ["${BIN}", "env", "--json"]).stdout;
      expect([early.user, named.user, JSON.parse(printed).user]).toEqual(Array(3).fill("mcptest" + suffix));
      expect((await openAccount({ cwd: "${other.folder}" })).user).toBe("mcptest");
    });
    test("logs in", async ({ mcptest }) => {
      const { MCPTEST_CLIENT_ID: id, MCPTEST_CLIENT_TOKEN: token, MCPTEST_SERVER_CONFIG: file } = process.env;
      const config = JSON.parse(readFileSync(file));
      expect([id, config.user_aliases[id], config[id].token]).toEqual(["test" + suffix, mcptest.user, token]);
      expect([mcptest.connection.client, early.connection.client]).toEqual(Array(2).fill({ id, token }));
      expect((await openAccount({ cwd: "${other.folder}" })).user).toBe("mcptest");
    });`;
    const vitest = await startVitest(project, [source, source], { maxWorkers: 2, pool }, {}, project.folder);
    expect(await expectExit(0, vitest)).toMatch(/Tests +2 passed/);
  },
);
