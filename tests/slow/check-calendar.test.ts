// What check says of a server that reaches another account or gives wrong times, and the nightly run.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accountConnector } from "../check/account-connector.js";
import { check } from "../check/support.js";
import { ALL_OFF, CHECKOUT, Project } from "../support/project.js";

const BACKENDS = { ...ALL_OFF, radicale: {} };
const EVENTS = { "events.list": { tool: "events", args: { start: "{start}", end: "{end}" } } };
const PRIVATE = "Confidential";
const caseOf = (tool: string) => ({ tool, readOnly: true, expect: { text: "Done" } });
let project: Project;

beforeAll(async () => {
  project = await Project.create(BACKENDS);
  await project.must("recreate");
});
afterAll(() => project.remove());

async function use(env: object, keys: object = {}): Promise<void> {
  await project.write("trace", "");
  const calendar = {
    command: [process.execPath, join(CHECKOUT, "tests/check/calendar-server.mjs")],
    env: {
      CALENDAR_URL: "{radicale.calendarUrl}",
      PASSWORD: "{radicale.password}",
      MANIFEST: "{manifest}",
      TRACE: project.path("trace"),
      ...env,
    },
    ops: EVENTS,
    ...keys,
  };
  await project.configure({ ...BACKENDS, connectors: { calendar } });
}

/** Everything that a run prints or writes. */
async function allOutputOf(...args: string[]): Promise<string> {
  await rm(project.path("check.log"), { force: true });
  const files = [
    "--junit",
    "check.xml",
    "--log",
    "check.log",
    "--html",
    "check.html",
    "--markdown",
    "check.md",
  ];
  const { code, stdout, stderr } = await project.run("check", "--verbose", "--json", ...files, ...args);
  expect(code).toBe(2);
  const written = await Promise.all(
    ["xml", "log", "html", "md"].map((type) => project.read(`check.${type}`)),
  );
  return [stdout, stderr, ...written].join("\n");
}

describe("a connector that reaches another account", () => {
  test.each(["reply", "refusal", "protocol-error", "invalid", "crash"])(
    "is stopped after one read, and its %s is not quoted",
    async (STRANGER) => {
      await use({ STRANGER }, { cases: { one: caseOf("events") }, knownFailures: { "read/*": "No excuse" } });
      const output = await allOutputOf("--update");
      expect(output).toContain("failed read/events");
      expect(output).toContain("--quote-unproven");
      expect(output).not.toContain(PRIVATE);
      expect(await project.read("trace")).toBe("events\n");
      expect(existsSync(project.path("mcptest-snapshots"))).toBe(false);
    },
  );

  test.each([["--id=case/one"], ["--id=stdout"], ["--layer=edge"]])("is not quoted with %s", async (flag) => {
    await use({ STRANGER: "refusal" }, { cases: { one: caseOf("events") } });
    expect(await allOutputOf(flag)).not.toContain(PRIVATE);
  });

  test("is not quoted for one kind on the strength of another, or of a name that anybody may have", async () => {
    await use({ STRANGER: "contacts" }, { ops: { ...EVENTS, "contacts.list": { tool: "contacts" } } });
    const output = await allOutputOf();
    expect(output).toContain("failed read/contacts");
    expect(output).not.toContain(PRIVATE);
  });

  test("is not quoted where it has only cases, and its data stay out of the snapshot", async () => {
    await use(
      { STRANGER: "reply" },
      { ops: undefined, cases: { one: caseOf("events") }, snapshot: "s.json" },
    );
    expect(await allOutputOf("--update")).not.toContain(PRIVATE);
    expect(JSON.parse(await project.read("s.json"))).toMatchObject({ tools: { events: {} } });
    expect(await project.read("s.json")).not.toContain(PRIVATE);
    expect((await check(project)).having("passed")).toHaveProperty("snapshot");
    await use({}, { ops: undefined, snapshot: "s.json" });
    expect((await check(project)).having("failed").snapshot).toMatch(
      /^resources: .* was renamed or removed/m,
    );
  });

  test("is quoted on request", async () => {
    await use({ STRANGER: "refusal" });
    expect(await allOutputOf("--quote-unproven")).toMatch(/reply +\[isError\] Therapy.*\n +stderr +Loaded/);
  });
});

test("does not call a destructive tool on the word of a case", async () => {
  await use({}, { cases: { purge: caseOf("purge"), wipe: caseOf("wipe") } });
  const { code, having } = await check(project, "--layer", "smoke,functional", "--id", "case/*");
  const refused = expect.stringContaining("as destructive");
  expect(having("failed")).toEqual({ "case/purge": refused, "case/wipe": refused });
  expect(await project.read("trace")).not.toMatch(/purge|wipe/);
  expect(code).toBe(2);
});

describe("times", () => {
  test("right ones pass, and what is not mapped is counted apart", async () => {
    await use({});
    const { code, stdout } = await project.run("check", "--layer", "smoke,functional");
    expect(stdout).toMatch(/^OK: \d+ passed, 5 not mapped\./m);
    expect(code).toBe(0);
  });

  test.each([
    ["late", /start is wrong/],
    ["none", /no date at all/],
    ["utc", /with no zone, which is the time in UTC/],
  ])("%s fails the smoke layer and the functional one, with the reply", async (TIMES, detail) => {
    await use({ TIMES });
    const { code, report } = await check(project, "--layer", "smoke,functional");
    for (const id of ["time/events.list", "events.list/timed-event"])
      expect(report.results.find((one) => one.id === id)).toMatchObject({
        status: "failed",
        detail: expect.stringMatching(detail),
        reply: expect.stringContaining("Zahnärztin"),
      });
    expect(code).toBe(2);
  });

  test.each([
    ["right", 0],
    ["late", 2],
    ["none", 2],
  ])("%s, where only a search is mapped, gives the exit code %i", async (TIMES, code) => {
    await use({ TIMES }, { ops: { "events.search": EVENTS["events.list"] } });
    expect((await check(project)).code).toBe(code);
  });

  test.each(["functional", "functional,edge"])(
    "with no offset the run of %s is incomplete",
    async (layers) => {
      await use({ TIMES: "bare" });
      const { code, stdout } = await project.run("check", "--layer", layers, "--junit", "check.xml");
      expect(stdout).toMatch(/incomplete events\.list: .*no offset.*\nINCOMPLETE: /);
      expect(await project.read("check.xml")).toMatch(/failures="1"[^]*name="events\.list"><failure/);
      expect(code).toBe(2);
    },
  );

  test("with no offset they pass in the connector's timeZone", async () => {
    await use({ TIMES: "bare" }, { timeZone: "Europe/Berlin" });
    expect((await check(project, "--layer", "smoke,functional")).code).toBe(0);
  });

  test.each(["events.list", "events.list/*"])("unless knownFailures has %s", async (id) => {
    await use({ TIMES: "bare" }, { knownFailures: { [id]: "It prints no offset" } });
    expect((await check(project)).code).toBe(0);
    const { code, report, having } = await check(project, "--layer", "functional");
    expect(having("known")["events.list/timed-event"]).toContain("It prints no offset");
    expect(report).toMatchObject({ ok: true, incomplete: [], warnings: [] });
    expect(code).toBe(0);
  });
});

test.each([
  ["--only=nonsense", '"nonsense" is not a target'],
  ["--preset=nonsense", '"nonsense" is not a preset'],
  ["--date=nonsense", "nonsense"],
  ["--only=ocis", "--only leaves out Radicale"],
  ["--preset=base,quirks", "Add --reset"],
  ["--date=2031-03-03", "Add --reset"],
  ["--at=03:00", "--at needs --systemd"],
])("refuses %s", async (flag, message) => {
  await use({});
  expect(await project.run("check", flag)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

describe("the nightly run", () => {
  const writeUnits = (...flags: string[]) => project.run("check", "--systemd", "units", ...flags);

  test("resets what a test has deleted, for which a plain smoke run blames the account", async () => {
    await project.configure({ ...BACKENDS, connectors: { contacts: accountConnector("contacts") } });
    const { connection, manifest } = await project.open();
    const { addressbookUrl, password } = connection.radicale;
    const url = new URL(`../${manifest.get("max-mustermann").path}`, addressbookUrl);
    await fetch(url, {
      method: "DELETE",
      headers: { authorization: `Basic ${btoa(`mcptest:${password}`)}` },
    });
    const { having } = await check(project);
    expect(having("failed")).toEqual({ "read/contacts": expect.stringMatching(/drifted .* in Radicale/) });

    await writeUnits("--log", "night.log");
    const line = /^ExecStart=(.*)/m.exec(await project.read("units/mcptest-check.service"))?.[1];
    expect(spawnSync("sh", ["-c", line ?? "false"]).status).toBe(0);
    expect(await project.read("night.log")).toContain("OK: ");
  });

  test("does not speak of drift where only the seeds have changed", async () => {
    await use({ STRANGER: "reply" });
    await project.write("mcptest.yaml", `${await project.read("mcptest.yaml")}\nexclude: [weekly-event]\n`);
    expect((await project.run("verify")).code).toBe(2);
    expect((await check(project)).having("failed")["read/events"]).not.toContain("drift");
  });

  test("takes a time of day and a unit for failures", async () => {
    await use({});
    expect((await writeUnits("--at", "3:30", "--on-failure", "notify@%n.service")).stderr).toBe("");
    expect(await project.read("units/mcptest-check.timer")).toContain("\nOnCalendar=*-*-* 03:30:00\n");
    expect(await project.read("units/mcptest-check.service")).toMatch(
      /\nOnFailure=notify@%n\.service\n\n\[Service\]/,
    );
    for (const flag of ["--at=25:00", "--only=mail", "--preset=quirks", "--on-failure=a.service\nUser=root"])
      expect((await writeUnits(flag)).code).toBe(1);
  });

  test("says what its user cannot open", async () => {
    await use({});
    await chmod(project.path("mcptest.yaml"), 0o600);
    const { stderr } = await writeUnits("--user", "nobody");
    expect(stderr).toMatch(/"nobody" cannot read \S+mcptest\.yaml/);
    expect((await writeUnits("--user", "no-such-user")).stderr).toContain('no user "no-such-user"');
  });
});
