import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Link } from "../../dist/checks/client/link.js";
import { TokenSource } from "../../dist/checks/client/oauth.js";
import { Secrets } from "../../dist/core/support/secrets.js";
import { check } from "../check/support.js";
import { recordingTask } from "../core/support.js";
import { ALL_OFF, CHECKOUT, Project } from "../support/project.js";

const SERVER = join(CHECKOUT, "tests/check/sdk-server.mjs");
const BACKENDS = { ...ALL_OFF, mail: {}, serverConfig: {} };
const add = (args: object, expect: object) => ({ tool: "add", args, readOnly: true, expect });
const cases = {
  sum: add({ a: 1, b: 2 }, { structuredContent: { sum: 3, terms: [1, 2] } }),
  "no-number": add({ a: "x" }, { refusal: "isError" }),
  guide: { resource: "docs://guide", expect: { text: "How to add" } },
  "no-page": { resource: "docs://none", expect: { refusal: "protocolError" } },
  greets: { prompt: "greet", args: { name: "Ada" }, expect: { text: "Hello Ada" } },
  "no-name": { prompt: "greet", expect: { refusal: true } },
};
let project: Project;
let SECRET: string;

beforeAll(async () => {
  project = await Project.create(BACKENDS);
  await project.must("recreate");
  SECRET = JSON.parse(await project.read("output/config.json")).test.token;
});
afterAll(() => project.remove());

const onStdio = (env: object = {}) => ({ command: [process.execPath, SERVER], env });

async function onHttp(env: object): Promise<{ url: string }> {
  const server = spawn(process.execPath, [SERVER], { env: { SECRET, ...env } });
  onTestFinished(() => void server.kill());
  return { url: String((await once(server.stdout, "data"))[0]) };
}

async function run(connector: object, ...args: string[]) {
  await project.configure({ ...BACKENDS, connectors: { sums: { cases, ...connector } } });
  return check(project, ...args);
}

test("holds cases and a snapshot against tools, resources and prompts", async () => {
  const good = await run({ ...onStdio(), snapshot: "sums.json" }, "--update");
  expect(good.having("failed")).toEqual({});
  expect(Object.values(good.having("passed")).filter((one) => one === "As expected.")).toHaveLength(6);

  const bad = await run({ ...onStdio({ FAULT: "wrong" }), snapshot: "sums.json" });
  expect(bad.having("failed")).toEqual({
    "case/sum": "structuredContent differs.",
    "case/guide": "The server answered with protocolError.",
    "case/no-page": "The server accepted the call.",
    "case/greets": "The reply lacks some of the text.",
    "case/no-name": "The server accepted the call.",
    snapshot: expect.stringMatching(
      /"docs:\/\/guide" was renamed.*\nresourceTemplates: "sha256:\w+" was renamed.*\nprompts: "greet" has changed/,
    ),
  });

  const same = await run({ ...onStdio({ FAULT: "reordered" }), snapshot: "sums.json" });
  expect(same.having("passed").snapshot).toBe("Nothing was renamed, removed or changed.");
});

test.each(["stdio", "HTTP"])("measures 2026-07-28 on %s, with and without older versions", async (way) => {
  const serve = async (env: object) =>
    way === "stdio" ? onStdio(env) : { ...(await onHttp({ LOGIN: "bearer", ...env })), bearer: SECRET };
  const protocolVersions = ["2026-07-28", "2025-11-25"];
  const both = await run({ ...(await serve({})), protocolVersions });
  expect(both.having("failed")).toEqual({});
  expect(both.having("passed")["protocol-versions"]).toMatch(/^It speaks 2026-07-28, 2025-11-25/);

  const newest = await run({ ...(await serve({ LEGACY: "reject" })), protocolVersions });
  expect(newest.having("failed")).toEqual({ "protocol-versions": "It speaks 2026-07-28." });
  expect(newest.having("passed")).toMatchObject({
    connect: "Protocol 2026-07-28.",
    "case/sum": "As expected.",
  });
});

test.each([
  ["bearer", { bearer: "{client.token}" }, "any-token", "login/wrong-token"],
  ["header", { headers: { "X-Api-Key": "{client.token}" } }, "any-token", "login/wrong-token"],
  ["oauth", { oauth: true }, "any-secret", "login/wrong-secret"],
])("logs in by %s, and finds a server that checks too little", async (LOGIN, access, FAULT, id) => {
  const chosen = ["--layer", "smoke,functional", "--id", "login/*", "--id", "case/sum"];
  const good = await run({ ...(await onHttp({ LOGIN })), ...access }, ...chosen);
  expect(good.having("failed")).toEqual({});
  expect(Object.keys(good.having("passed"))).toEqual(
    expect.arrayContaining(["case/sum", "login/no-token", id]),
  );

  const lax = await run({ ...(await onHttp({ LOGIN, FAULT })), ...access }, ...chosen);
  expect(lax.having("failed")).toEqual({ [id]: "The server lets the client in." });

  const locked = await run({ ...(await onHttp({ LOGIN, SECRET: "another" })), ...access });
  expect(locked.having("failed")).toEqual({ connect: expect.stringContaining("401") });
  expect(locked.stdout).not.toContain(SECRET);
  expect(locked.code).toBe(2);
});

test("sends the secret to another origin only when tokenUrl names it", async () => {
  const { origin } = new URL((await onHttp({ LOGIN: "oauth", TRACE: project.path("issuer") })).url);
  const server = await onHttp({ LOGIN: "oauth", ISSUER: `${origin}/login` });
  const unasked = await run({ ...server, oauth: true });
  expect(unasked.having("failed")).toEqual({ connect: expect.stringContaining("set `oauth.tokenUrl`") });
  expect(existsSync(project.path("issuer"))).toBe(false);
  expect((await run({ ...server, oauth: { tokenUrl: `${origin}/login/grant` } })).code).toBe(0);
});

test("asks for a token again after the token endpoint has failed once", async () => {
  const { url } = await onHttp({ LOGIN: "oauth", FAULT: "stumbles" });
  const source = new TokenSource(
    new URL(url),
    { clientId: "test", clientSecret: SECRET },
    { ...recordingTask(), timeoutMs: 30_000, secrets: new Secrets() },
  );
  await expect(source.token()).rejects.toThrow("no token (500)");
  expect(await source.token()).toBe("granted-token");
});

test("warns of a known failure that names no check of any layer", async () => {
  const knownFailures = { "case/smu": "A typo", connect: "A gate", "protocol-*": "In another layer" };
  const { report } = await run({ ...onStdio(), knownFailures });
  expect(report.warnings).toEqual([
    expect.stringMatching(/connectors.sums.knownFailures.*"case\/smu".*Did you mean "case\/sum"/),
    expect.stringContaining('"connect"'),
  ]);
});

test("fails a smoke run whose only cases expect a refusal", async () => {
  const { having } = await run({ ...onStdio(), cases: { "no-page": cases["no-page"] } });
  expect(having("failed")).toEqual({ read: "Nothing reads from the server." });
});

test("does not blame a server for closing an idle socket while a reply was judged", async () => {
  const { url } = await onHttp({ LOGIN: "bearer" });
  const limits = { signal: new AbortController().signal, timeoutMs: 60_000 };
  const link = await Link.open({ url: new URL(url), headers: { authorization: `Bearer ${SECRET}` } }, limits);
  const sum = () =>
    link.send((client) => client.callTool({ name: "add", arguments: { a: 1, b: 2 } }), limits);
  await Promise.all([sum(), sum(), sum()]);
  await sum();
  // Past the six seconds for which Node's server keeps it.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 7500);
  expect((await sum()).structuredContent).toMatchObject({ sum: 3 });
  await link.close();
});
