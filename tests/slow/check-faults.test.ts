import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { check } from "../check/support.js";
import { ALL_OFF, CHECKOUT, Project } from "../support/project.js";

const BACKENDS = { ...ALL_OFF, radicale: {}, faults: true };
const SERVER = join(CHECKOUT, "tests/check/flaky-backend-server.mjs");
const OPS = {
  "contacts.list": { tool: "list" },
  "contacts.read": { tool: "read", args: { name: "{item.name}" } },
  "contacts.create": { tool: "create", args: { fullName: "{name}" } },
  "contacts.update": { tool: "update", args: { name: "{item.name}", note: "{note}" } },
  "contacts.delete": { tool: "remove", args: { name: "{item.name}" } },
};
let project: Project;

beforeAll(async () => {
  project = await Project.create(BACKENDS);
  await project.must("recreate");
});
afterAll(() => project.remove());

function use(own: object, keys: object = {}, config: object = {}): Promise<void> {
  const env = { BOOK: "{radicale.addressbookUrl}", USER: "{user}", PASSWORD: "{radicale.password}", ...own };
  const contacts = { command: [process.execPath, SERVER], env, ops: OPS, ...keys };
  return project.configure({ ...BACKENDS, connectors: { contacts }, ...config });
}

const checkFaults = (ids: string, ...more: string[]) =>
  check(project, "--layer=faults", `--id=${ids.replace(/^|(?<=,)/g, "fault/")}`, ...more);

test("passes a server that tries again, and leaves no fault and no item behind", async () => {
  await use({});
  const { code, having } = await checkFaults(
    "*/5*,*/4*,*/drop,*/truncate,*/lose-reply,*/first-call,*.list/retry-after,*.create/retry-after",
  );
  expect(having("failed")).toEqual({});
  expect(having("unchecked")).toEqual({
    "fault/contacts.create/truncate": "No answer to this call has a body.",
  });
  expect(having("passed")).toMatchObject({
    "fault/contacts.list/503": "2 errors, and then it answers as before.",
    "fault/contacts.list/retry-after": expect.stringMatching(/^1 true answer/),
    "fault/contacts.create/lose-reply": expect.stringMatching(/^1 true answer/),
  });
  expect(code).toBe(0);
  expect(await (await project.open()).faults()).toEqual([]);
  expect((await project.run("verify")).code).toBe(0);
});

test("passes a server that tries until the outage is over, and one that gives up on a hang", async () => {
  await use({ FAULTS: "never-tires", PATIENCE_MS: "5000" });
  expect((await checkFaults("contacts.create/500,contacts/hang")).having("passed")).toMatchObject({
    "fault/contacts.create/500": expect.stringMatching(/^1 true answer/),
    "fault/contacts/hang": expect.stringMatching(
      /contacts.list answers after .* contacts.create answers after/,
    ),
  });
});

/** A run takes seconds, so each has as many faults as keep out of each other's way. */
const RUNS: { timeout?: number; breaks: [fault: string, id: string, detail: RegExp][] }[] = [
  {
    breaks: [
      ["hides-503-in-list", "contacts.list/503", /^REPORT \S+ got a 503\. .* none of the items/],
      ["hides-401-in-list", "contacts.list/401", /none of the items/],
      ["hides-500-in-create", "contacts.create/500", /no error, and the item is not in/],
      ["hides-drop-in-remove", "contacts.delete/drop", /no error, and the item is still in/],
      ["deletes-first", "contacts.update/503", /The item is gone/],
      ["takes-a-part", "contacts.read/truncate", /was cut short/],
      ["new-id-each-try", "contacts.create/lose-reply", /left 2 items/],
      ["impatient", "contacts.create/retry-after", /Retry-After: 3, and the server was back after/],
      ["remembers-failed-login", "contacts.list/first-call", /The fault is over, and the next call fails/],
    ],
  },
  {
    breaks: [
      ["hides-429-in-update", "contacts.update/429", /no error, and the item is as it was/],
      ["stays-broken", "contacts.read/drop", /The fault is over, and the next call fails/],
      ["leaks", "contacts.read/401", /password or a token/],
    ],
  },
  {
    timeout: 6,
    breaks: [
      ["crashes", "contacts.read/drop", /exited with 7/],
      ["waits-for-ever", "contacts/hang", /contacts.list was still waiting after 15 s/],
    ],
  },
  { timeout: 15, breaks: [["one-at-a-time", "contacts/hang", /Meanwhile contacts.read got none/]] },
];

test.each(RUNS)(
  "fails each fault of broken server %# in its own check, and no later one",
  async ({ timeout = 30, breaks }) => {
    await use({ FAULTS: breaks.map(([fault]) => fault).join() });
    const ids = [...breaks.map(([, id]) => id), "contacts.delete/500"];
    const { code, having } = await checkFaults(ids.join(), `--timeout=${timeout}`);
    expect(having("failed")).toEqual(
      Object.fromEntries(breaks.map(([, id, detail]) => [`fault/${id}`, expect.stringMatching(detail)])),
    );
    expect(having("passed")).toHaveProperty(["fault/contacts.delete/500"]);
    expect(code).toBe(2);
  },
);

test("gives no verdict on an answer from a cache, or on an error that is only text", async () => {
  await use({ FAULTS: "caches,errors-as-text" });
  const { report } = await checkFaults("contacts.read/503,contacts.list/503");
  expect(report.results.filter(({ id }) => id.startsWith("fault/"))).toMatchObject([
    { status: "unchecked", cause: expect.stringContaining("cache") },
    { status: "unchecked", cause: expect.stringContaining("errorText") },
  ]);
});

test("counts each call's requests in every report, and holds them to a budget", async () => {
  await use({}, { budget: { requests: 1 } });
  const files = ["html", "markdown", "junit"];
  const { report, having } = await check(
    project,
    ...["--layer=smoke,functional", "--id=contacts.update/*,contacts.delete/*"],
    ...files.map((name) => `--${name}=report.${name}`),
  );
  expect(Object.fromEntries(report.results.map(({ id, cost }) => [id, cost.requests]))).toMatchObject({
    tools: 0,
    "contacts.update/scratch": 2,
    "contacts.delete/scratch": 1,
  });
  expect(report.results.filter(({ cost }) => cost.requests === undefined)).toEqual([]);
  expect(having("failed")["contacts.update/scratch"]).toBe("The call sends 2 requests.");
  expect(having("passed")).toHaveProperty(["contacts.delete/scratch"]);
  expect(report.connectors[0]?.busiestCalls).toContainEqual(
    expect.objectContaining({ id: "contacts.update/scratch", requests: 2 }),
  );
  for (const name of files)
    expect(await project.read(`report.${name}`)).toMatch(/requests(\W|dt|dd|pre)+2\b/i);
});

test("a smoke run leaves a test's faults and log alone", async () => {
  await use({});
  const account = await project.open();
  await account.fault({ backend: "radicale", method: "PATCH", drop: true });
  expect((await project.run("check")).stdout).toContain(
    "costliest calls, in requests: read 2 (read/contacts)",
  );
  expect([(await account.faults()).length, (await account.requests()).length]).toEqual([1, 2]);
});

test("a connector that no fault reaches is unchecked, and the run incomplete", async () => {
  const expectUnchecked = async (cause: RegExp) => {
    const { code, report } = await check(project, "--layer=faults");
    const own = report.results.filter(({ id }) => id.startsWith("fault/"));
    expect(new Set(own.map(({ status }) => status))).toEqual(new Set(["unchecked"]));
    expect(report.incomplete).toMatchObject([{ operation: "faults", detail: expect.stringMatching(cause) }]);
    expect(code).toBe(2);
  };
  await use({}, { budget: { requests: 9 } }, { faults: false });
  expect((await project.run("check")).stderr).toContain("only the fault proxy can count");
  await use({}, {}, { faults: false });
  await expectUnchecked(/faults: true/);
  await use({ BOOK: (await project.open()).connection.radicale.addressbookUrl });
  await expectUnchecked(/\{radicale\.url\}/);
});
