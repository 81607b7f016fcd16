import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { afterAll, beforeAll, expect, test } from "vitest";
import { accountConnector } from "../check/account-connector.js";
import { check } from "../check/support.js";
import { ALL_OFF, Project } from "../support/project.js";

const BACKENDS = { ...ALL_OFF, mail: {} };
const { ops } = accountConnector("mail");
let project: Project;
const use = (mail: object, more = {}) => project.configure({ ...BACKENDS, ...more, connectors: { mail } });

beforeAll(async () => {
  project = await Project.create(BACKENDS);
  await project.must("recreate");
});
afterAll(() => project.remove());

test("exits with 4 for an HTTP server that is down", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
  await once(server.close(), "close");
  await use({ url, ops });
  const { code, having } = await check(project);
  expect(having("failed")).toEqual({ connect: expect.stringMatching(/cannot be reached.*ECONNREFUSED/) });
  expect(having("passed")).toEqual({});
  expect(code).toBe(4);
});

test("asks for --allow-load for a url that is not on loopback, before it connects", async () => {
  const plan = (...more: string[]) =>
    project.run("check", "--layer", "stress", "--dry-run", ...more).then(({ code }) => code);
  await use({ url: "http://host.invalid/mcp", ops });
  const { code, report } = await check(project, "--layer", "stress");
  expect(report).toMatchObject({ results: [], error: { hint: expect.stringContaining("--allow-load") } });
  expect(code).toBe(3);
  expect(await plan("--allow-load")).toBe(0);

  await use({ url: "${SERVER}/mcp", ops });
  project.env = { SERVER: "http://127.0.0.1:1" };
  expect(await plan()).toBe(0);
  project.env = { SERVER: "http://127.0.0.1.host.invalid" };
  expect(await plan()).toBe(3);
});

test("fails a server that blocks in the middle of the load", async () => {
  await use(accountConnector("mail", { FAULT: "blocks" }));
  const { having } = await check(project, "--layer", "stress", "--timeout", "15", "--id", "load/mail.read");
  expect(having("failed")).toEqual({ "load/mail.read": expect.stringContaining("The server blocks") });
});

test.each([
  ["", "passed"],
  ["overflows", "failed"],
])("judges a huge limit, with the fault '%s'", async (FAULT, status) => {
  const args = { account: "{account}", folder: "{folder}", limit: "{limit}" };
  await use(accountConnector("mail", { FAULT }, { "mail.list": { args } }));
  const { having } = await check(project, "--layer", "edge", "--id", "*/huge-limit");
  expect(having(status)).toHaveProperty(["mail.list/huge-limit"]);
});

test("the smoke layer only reads, resets nothing, and appends to its log", async () => {
  const extra = ".mcptest/sandbox/mail-mcptest/extra";
  await project.write(extra, "Left by a test");
  await project.write("smoke.log", "Earlier\n");
  await use(accountConnector("mail", { TRACE: project.path("smoke.trace") }));
  expect((await check(project, "--log", "smoke.log")).code).toBe(0);
  expect(await project.read("smoke.trace")).toMatch(/^mail\.(list|search|read)\nno_such_tool_\w+\n$/);
  expect(await project.read("smoke.log")).toMatch(/^Earlier\n[^]*OK: \d+ passed/);
  expect(await project.read(extra)).toBe("Left by a test");
});

test("the API writes the files, and a config that cannot be read shows in them", async () => {
  await use({ ...accountConnector("mail"), budget: 10 });
  const report = await (await project.open()).check({ markdown: project.path("api.md") });
  expect(report.connectors).toMatchObject([{ name: "mail", costliestCalls: [{ id: "read/mail" }] }]);
  expect(await project.read("api.md")).toMatch(/^### 1\. mail\.\w+ answers with more characters/m);

  await use({ ops });
  expect((await project.run("check", "--html", "broken.html")).code).toBe(1);
  expect(await project.read("broken.html")).toContain("needs `command` or `url`");
});

test("--bail runs nothing after the first failure", async () => {
  await use(accountConnector("mail", { FAULT: "finds-none" }));
  const { code, report } = await check(project, "--layer", "functional", "--bail");
  const rest = report.results.slice(report.results.findIndex(({ status }) => status === "failed") + 1);
  expect(new Set(rest.map(({ detail }) => detail))).toEqual(new Set(["Not run: --bail."]));
  expect(code).toBe(2);
});

test("an unknown tool has to be refused, which ordinary text does only where errorText says so", async () => {
  const connector = accountConnector("mail", { FAULT: "errors-as-text" });
  await use(connector);
  expect(Object.keys((await check(project)).having("failed"))).toEqual(["unknown-tool"]);
  await use({ ...connector, errorText: "is not a function$" });
  expect((await check(project)).having("passed")["unknown-tool"]).toBe("Refused with errorText.");
});

test("fails a run that has nothing to check", async () => {
  await project.configure(BACKENDS);
  expect(await project.run("check")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no `connectors`"),
  });
  const cases = { one: { tool: "mail.list", readOnly: true, expect: { refusal: "isError" } } };
  await use({ ...accountConnector("mail"), ops: undefined, cases });
  expect(await project.run("check", "--layer", "edge")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no check for the connector "mail"'),
  });
});

test("writes to no backend that --only keeps from its reset", async () => {
  await use(accountConnector("mail", { TRACE: project.path("trace") }));
  const { code, stderr } = await project.run("check", "--layer", "functional", "--only", "radicale");
  expect(stderr).toContain("--only leaves out Maildir");
  expect(existsSync(project.path("trace"))).toBe(false);
  expect(code).toBe(1);
});

test("warns of a mistyped known failure, and not of one for a preset that is not seeded", async () => {
  const knownFailures = { "mail.read/invoice-mial": "A typo", "mail.read/huge-html-body": "Too long" };
  await use({ ...accountConnector("mail"), knownFailures });
  const { report } = await check(project);
  expect(report.warnings).toEqual([expect.stringContaining('Did you mean "mail.read/invoice-mail"')]);
});

test("checks the large preset alone, as the options say, and names the presets that are not seeded", async () => {
  const counts = { events: 0, calendars: 0, contacts: 0, folders: 0, mails: 10, notes: 0 };
  await use(accountConnector("mail", { FAULT: "finds-none" }), { presets: ["base"], counts });
  const ids = ["--id", "*/large-oldest-mail"];
  const { report, having } = await check(
    project,
    "--layer",
    "edge",
    "--preset",
    "large",
    "--scale",
    "2",
    ...ids,
  );
  expect(report.warnings).toEqual([expect.stringContaining("not checked: base and quirks")]);
  expect(having("passed")).toHaveProperty(["mail.read/large-oldest-mail"]);
  expect(report.results.find(({ id }) => id === "mail.search/large-oldest-mail")).toMatchObject({
    status: "failed",
    rerun: expect.stringContaining("--preset large --scale 2"),
  });
  const { manifest } = await project.open();
  expect([manifest.presets, manifest.ofKind("mail").length]).toEqual([["large"], 20]);
});
