import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { DOMParser } from "@xmldom/xmldom";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ALL_OFF, Project, resultOf } from "../support/project.js";
import { NOTES_OPS, NOTES_SERVER, check, notesConnector } from "../check/support.js";

const BACKENDS = { ...ALL_OFF, joplin: {}, serverConfig: {} };
let project: Project;
const use = (notes: object) => project.configure({ ...BACKENDS, connectors: { notes } });

beforeAll(async () => {
  project = await Project.create(BACKENDS);
  await project.must("recreate");
});
afterAll(() => project.remove());

async function serveHttp(fault: string): Promise<string> {
  const { url, token } = (await project.open()).connection.joplin;
  const secret = JSON.parse(await project.read("output/config.json")).test.token;
  const env = { FAULT: fault, JOPLIN_URL: url, JOPLIN_TOKEN: token, CLIENT_SECRET: secret };
  const server = spawn(process.execPath, [NOTES_SERVER], { env });
  onTestFinished(() => void server.kill());
  return String((await once(server.stdout, "data"))[0]);
}

test("passes a correct server behind OAuth, and fails one that checks no token", async () => {
  await use({ url: await serveHttp(""), oauth: true, ops: NOTES_OPS });
  const good = await check(project, "--layer", "smoke,functional,edge");
  expect(good.having("failed")).toEqual({});
  expect(Object.keys(good.having("passed"))).toEqual(
    expect.arrayContaining([
      "read/notes",
      "notes.update/scratch",
      "notes.create/unicode",
      "login/wrong-secret",
    ]),
  );
  expect(Object.keys(good.having("unchecked"))).toEqual(["notes.list", "notes.search"]);
  expect(good.code).toBe(0);

  await use({ url: await serveHttp("open"), oauth: true, ops: NOTES_OPS });
  const open = await check(project, "--layer", "functional", "--id", "login/*");
  expect(Object.keys(open.having("failed"))).toEqual(["login/no-token", "login/wrong-token"]);
});

test.each([
  ["empty", "smoke", "read/notes", /lacks "plain-note"/],
  ["echo", "smoke", "read/notes", /lacks "plain-note"/],
  ["crash", "smoke", "read/notes", /exited with 7/],
  ["chatty", "smoke", "stdout", /Stray output on stdout: "Listening on stdio"/],
  ["trailing", "smoke", "stdout", /Stray output on stdout: "Done"/],
  ["any-version", "functional", "protocol-versions", /made-up version/],
  ["damages", "functional", "notes.update/scratch", /now has title: ""/],
  ["cuts-body", "edge", "notes.create/huge-body", /now has body/],
  ["escapes", "edge", "notes.create/special-characters", /now has body.*&lt;/],
  ["poisoned", "edge", "notes.create/huge-body", /Afterwards an ordinary read fails/],
  ["loses-writes", "stress", "load/notes.create", /10 were lost/],
  ["one-kind-at-once", "stress", "load/mixed", /of 50 calls failed/],
])("fails a server with the fault %s", async (fault, layer, id, detail) => {
  await use(notesConnector(fault));
  const { code, having } = await check(project, "--layer", layer, "--id", id);
  expect(having("failed")).toEqual({ [id]: expect.stringMatching(detail) });
  expect(code).toBe(2);
});

test("reports percentiles beside the bare backend's, and fails a server that the load wears out", async () => {
  const load = ["--layer", "stress", "--id", "load/notes.read,load/afterwards"];
  await use(notesConnector());
  const { latency } = (await check(project, ...load)).report.results.find((one) => one.latency)!;
  for (const { calls, p50Ms, p95Ms, maxMs } of [latency!.connector, latency!.backend!]) {
    expect(calls).toBe(50);
    expect(0 < p50Ms && p50Ms <= p95Ms && p95Ms <= maxMs).toBe(true);
  }

  await use(notesConnector("wears-out"));
  const { stdout } = await project.run("check", ...load);
  expect(stdout).toMatch(/connector p50 \d+ ms, p95 \d+ ms, max \d+ ms\n +backend +p50 \d+ ms/);
  expect(stdout.slice(stdout.indexOf("failed load/afterwards")).split("\n").slice(1, 5)).toEqual([
    expect.stringMatching(/^ +call +read \{"id":"\w{32}"\}$/),
    expect.stringMatching(/^ +expected +An answer$/),
    expect.stringMatching(/^ +reply .*The pool is closed/),
    expect.stringMatching(/^ +stderr +The pool is closed$/),
  ]);
});

test("gives a server up, with exit code 4, when three checks in a row get no answer", async () => {
  const reading = { tool: "read", args: { id: "x" }, readOnly: true, expect: { refusal: "isError" } };
  const cases = { first: reading, second: reading, third: reading, fourth: reading };
  await use({ url: await serveHttp("hangs-on-x"), oauth: true, ops: NOTES_OPS, cases });
  const { code, having } = await check(project, "--timeout", "5");
  expect(Object.keys(having("failed"))).toEqual(["case/first", "case/second", "case/third"]);
  expect(having("unchecked")["case/fourth"]).toBe("Not run: 3 checks in a row got no answer.");
  expect(code).toBe(4);
});

test("stops a connector that reaches another account before any write, and shows none of its data", async () => {
  await use(notesConnector("other-account", project.path("other.trace")));
  const { code, stdout, having } = await check(project, "--layer", "functional", "--id", "notes.delete/*");
  expect(Object.keys(having("failed"))).toEqual(["account/notes"]);
  expect(await project.read("other.trace")).toBe("call read\n");
  expect(stdout).not.toContain("A private note");
  expect(code).toBe(3);
});

test.each(["time limit", "SIGINT", "SIGKILL"] as const)(
  "leaves no process behind after a %s",
  async (end) => {
    await project.write("hang.trace", "");
    await use(notesConnector("hang", project.path("hang.trace")));
    const child = project.spawn(["check", "--bail", "--timeout", end === "time limit" ? "15" : "60"]);
    const result = resultOf(child);
    await expect.poll(() => project.read("hang.trace"), { timeout: 60_000 }).toContain("call read");
    if (end !== "time limit") child.kill(end);
    expect((await result).code).toBe({ "time limit": 2, SIGINT: 130, SIGKILL: null }[end]);
    const pids = (await project.read("hang.trace")).match(/\d+/g) ?? [];
    const isRunning = (pid: string) =>
      /^\s*[^Z\s]/.test(String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout));
    expect(pids).toHaveLength(2);
    await expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  },
);

test("holds the claimed versions, the snapshot, own cases and known failures against the server", async () => {
  const refused = (refusal: string) => ({
    tool: "read",
    args: { id: "x" },
    readOnly: true,
    expect: { refusal },
  });
  await use(notesConnector());
  expect((await check(project, "--update")).code).toBe(0);
  await use({
    ...notesConnector("renamed"),
    snapshot: "mcptest-snapshots/notes.json",
    protocolVersions: ["2025-06-18", "2025-11-25"],
    cases: { right: refused("isError"), wrong: refused("protocolError") },
    knownFailures: { "case/wrong": "An old fault", "unknown-tool": "Mended since" },
  });
  const { having } = await check(project);
  expect(having("failed")).toEqual({
    "protocol-versions": "It speaks 2025-06-18.",
    snapshot: 'tools: "total" was renamed or removed.',
    "unknown-tool": expect.stringContaining("It passes now"),
  });
  expect(having("known")).toEqual({ "case/wrong": "An old fault (The server answered with isError.)" });
  expect(having("passed")).toHaveProperty(["case/right"]);
});

test("runs one copy of a stdio server at a time, so that its lock decides no verdict", async () => {
  const { token } = (await project.open()).connection.joplin;
  const { env, ...connector } = notesConnector("one-copy") as { env: object };
  await use({
    ...connector,
    env: { ...env, JOPLIN_TOKEN: token, IGNORED_TOKEN: "{joplin.token}" },
    protocolVersions: ["2025-06-18"],
  });
  const { having } = await check(project, "--layer", "smoke,functional", "--id", "protocol-*,login/*");
  expect(having("passed")["protocol-versions"]).toBe("It speaks 2025-06-18.");
  expect(having("failed")).toEqual({
    "login/wrong-secret": "The server gives the account's data to a wrong login.",
  });
});

test("refuses a report that it cannot write before the run, and shows the results where the disk fills up", async () => {
  await use(notesConnector("", project.path("unwritten.trace")));
  const early = await check(project, "--junit", "output");
  expect(early.report.error?.message).toMatch(/Cannot use .*output: it is a folder/);
  await expect(project.read("unwritten.trace")).rejects.toThrow("ENOENT");

  await use(notesConnector("empty"));
  const late = await check(project, "--junit", "/dev/full", "--log", "kept.log");
  expect(late.report.error?.message).toContain("the disk is full");
  expect(late.having("failed")).toHaveProperty(["read/notes"]);
  expect(await project.read("kept.log")).toContain("read/notes");
});

test("keeps secrets and control characters out of every report", async () => {
  await use(notesConnector("leak"));
  const { stdout } = await project.run(
    "check",
    "--junit",
    "out/junit.xml",
    "--log",
    "out/check.log",
    "--html",
    "out/check.html",
    "--markdown",
    "out/check.md",
  );
  const { token } = (await project.open()).connection.joplin;
  const xml = await project.read("out/junit.xml");
  const others = await Promise.all(["log", "html", "md"].map((type) => project.read(`out/check.${type}`)));
  for (const text of [stdout, xml, ...others]) {
    expect(text).toContain("--id read/notes");
    for (const banned of [token, btoa(`mcptest:${token}`), "\u001b", "\0"])
      expect(text).not.toContain(banned);
  }
  expect(
    new DOMParser().parseFromString(xml, "text/xml").getElementsByTagName("failure")[0]?.textContent,
  ).toContain("<b>");
});

test.each([
  [{ command: ["no-such-server"], ops: NOTES_OPS }, 4, /cannot be reached/],
  [{ command: "x", ops: { "notes.raed": {} } }, 1, /line \d+: .*Did you mean `notes.read`/],
  [{ command: "x", ops: { "notes.delete": { tool: "remove" } } }, 1, /does not name the item/],
  [{ ...notesConnector(), ops: { "notes.read": { tool: "get" } } }, 2, /The server offers: read, create/],
])("names what is wrong with a connector (%#)", async (connector, code, message) => {
  await use(connector);
  expect(await project.run("check", "--json")).toMatchObject({
    code,
    stdout: expect.stringMatching(message),
  });
});

test("writes a service and a timer in which a path stays text", async () => {
  await use(notesConnector());
  const flags = [
    "--log",
    "/logs/50% $a.log",
    "--id",
    "read/*",
    "--bail",
    "--junit",
    "/logs/junit.xml",
    "--html",
    "/logs/check.html",
  ];
  await project.must("check", "--systemd", "units", "--user", "nobody", ...flags);
  const service = await project.read("units/mcptest-check.service");
  expect(service).toContain("\nUser=nobody\n");
  expect(service).toContain("\nLogsDirectory=mcptest-check\n");
  expect(service).toContain('"--log" "/logs/50%% $$a.log"');
  expect(service).toContain(
    '"--id" "read/*" "--bail" "--junit" "/logs/junit.xml" "--html" "/logs/check.html"',
  );
  expect((await project.run("check", "--systemd", "units", "--update")).stderr).toContain(
    "Leave out --update",
  );
  expect(await project.read("units/mcptest-check.timer")).toContain("OnCalendar=*-*-* 05:00:00");
});
