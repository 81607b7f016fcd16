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
  ["loses-writes", "stress", "load/notes.create", /10 were lost/],
])("fails a server with the fault %s", async (fault, layer, id, detail) => {
  await use(notesConnector(fault));
  const { code, having } = await check(project, "--layer", layer, "--id", id);
  expect(having("failed")).toEqual({ [id]: expect.stringMatching(detail) });
  expect(code).toBe(2);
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
  expect(having("known")).toEqual({ "case/wrong": "An old fault (The server refused with isError.)" });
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
  const { stdout } = await project.run("check", "--junit", "out/junit.xml", "--log", "out/check.log");
  const { token } = (await project.open()).connection.joplin;
  const xml = await project.read("out/junit.xml");
  for (const text of [stdout, xml, await project.read("out/check.log")]) {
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
  const flags = ["--log", "/logs/50% $a.log", "--id", "read/*", "--bail", "--junit", "/logs/junit.xml"];
  await project.must("check", "--systemd", "units", "--user", "nobody", ...flags);
  const service = await project.read("units/mcptest-check.service");
  expect(service).toContain("\nUser=nobody\n");
  expect(service).toContain('"--log" "/logs/50%% $$a.log"');
  expect(service).toContain('"--id" "read/*" "--bail" "--junit" "/logs/junit.xml"');
  expect((await project.run("check", "--systemd", "units", "--update")).stderr).toContain(
    "Leave out --update",
  );
  expect(await project.read("units/mcptest-check.timer")).toContain("OnCalendar=*-*-* 05:00:00");
});
