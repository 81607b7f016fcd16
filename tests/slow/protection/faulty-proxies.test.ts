// The shared machine behind proxies that fail. Anna is checked after every test.
import { readdir } from "node:fs/promises";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { resultOf, type Project } from "../../support/project.js";
import { startProxy, type Fault } from "../../support/scripted-proxy.js";
import { readAccount, type Snapshot } from "../../support/read-back.js";
import { eventually } from "../../support/servers.js";
import { startSharedMachine, type SharedMachine } from "../../support/shared-machine.js";

/** A request is sent five times at most, and timing decides which request gets which roll. */
const MOST_FAULTS_A_REQUEST = 4;

let machine: SharedMachine;
let project: Project;
let seeded: Snapshot;

const readBack = async () => readAccount(await project.open(), { versions: false });

beforeAll(async () => {
  machine = await startSharedMachine();
  project = machine.project;
  await project.must("recreate");
  seeded = await readBack();
});
afterEach(async () => {
  await project.configure(machine.config);
  await machine.expectAnnaUnharmed();
});
afterAll(() => machine[Symbol.asyncDispose]());

async function behindProxies(timeout: number) {
  const [radicale, ocis] = [
    await startProxy(machine.config.radicale.url),
    await startProxy(machine.config.ocis.url),
  ];
  const { config } = machine;
  await project.configure({
    ...config,
    timeout,
    radicale: { ...config.radicale, url: radicale.url },
    ocis: { ...config.ocis, url: ocis.url },
  });
  return {
    radicale,
    ocis,
    [Symbol.asyncDispose]: async () =>
      void (await Promise.all([radicale, ocis].map((proxy) => proxy[Symbol.asyncDispose]()))),
  };
}

test("behind proxies that drop, stall and answer 429 and 5xx, the account comes out whole", async () => {
  await project.must("destroy", "--yes");
  await using proxies = await behindProxies(15);
  const FAULTS: Fault[] = [
    { loseReply: true },
    { status: 429, retryAfter: 0 },
    { status: 500 },
    { status: 502 },
    { loseReply: true },
    { status: 503 },
  ];
  const HANG = { hang: true };
  const injected = new Set<Fault>();
  for (const proxy of [proxies.radicale, proxies.ocis]) {
    const rolls = fc.sample(fc.noBias(fc.nat(FAULTS.length * 4)), { seed: 7, numRuns: 2000 });
    const faults = new Map<string, number>();
    let stalls = 1;
    proxy.fault = (request) => {
      const count = faults.get(request) ?? 0;
      // A POST is not repeated, and the next test is about that.
      if (request.startsWith("POST") || count === MOST_FAULTS_A_REQUEST) return undefined;
      const fault = request.startsWith("PUT") && stalls-- > 0 ? HANG : FAULTS[rolls.pop()!];
      if (!fault) return undefined;
      injected.add(fault);
      faults.set(request, count + 1);
      return fault;
    };
  }
  await project.must("recreate");
  expect(injected).toEqual(new Set([...FAULTS, HANG]));
  proxies.radicale.fault = proxies.ocis.fault = () => undefined;
  expect(await readBack()).toEqual(seeded);
});

test("a POST whose answer is lost is not repeated, and the report says which targets finished", async () => {
  await project.must("destroy", "--yes");
  await using proxies = await behindProxies(20);
  const makesUser = (request: string) => /^POST .*users$/.test(request);
  proxies.ocis.fault = (request) => (makesUser(request) ? { loseReply: true } : undefined);
  const { code, json, stderr } = await project.run("recreate", "--json");
  expect([code, json.targets.map(({ status }) => status)]).toEqual([
    4,
    ["finished", "failed", "finished", "finished", "finished"],
  ]);
  expect(stderr).toContain("Failed: oCIS. Finished: Radicale, Joplin, Maildir, Server config.");
  expect(proxies.ocis.requests.filter(makesUser)).toHaveLength(1);
  await project.must("recreate");
  expect(await readBack()).toEqual(seeded);
});

test.each<[string, Fault, number, string]>([
  ["never answers", { hang: true }, 4, "did not answer"],
  ["stays down", { status: 503 }, 4, "503"],
  [
    "shows a login page",
    { status: 200, headers: { "content-type": "text/html" }, body: "<h1>Log in</h1>" },
    1,
    "login page",
  ],
])("a proxy that %s fails the run before any write", async (_, fault, exitCode, cause) => {
  await using proxies = await behindProxies(0.5);
  proxies.radicale.fault = proxies.ocis.fault = () => fault;
  const { code, json } = await project.run("recreate", "--json");
  expect([code, json.changes]).toEqual([exitCode, []]);
  for (const { error } of json.targets.slice(0, 2)) expect(error?.message).toContain(cause);
});

test("Ctrl-C ends a run that is waiting for a server, and leaves no lock", async () => {
  await using proxies = await behindProxies(3600);
  proxies.ocis.fault = () => ({ hang: true });
  const child = project.spawn(["recreate", "--json"]);
  const result = resultOf(child);
  await eventually(async () => proxies.ocis.requests.length === 1);
  child.kill("SIGINT");
  expect([(await result).code, (await result).json.error?.code]).toEqual([130, "interrupted"]);
  expect((await readdir(project.path(".mcptest"))).filter((name) => name.endsWith(".lock"))).toEqual([]);
});
