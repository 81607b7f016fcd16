import { stat } from "node:fs/promises";
import { connect } from "node:net";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { openAccount, type Account, type Fault } from "../../dist/index.js";
import { accountConnector } from "../check/account-connector.js";
import { Client, ocisClient } from "../support/clients.js";
import { ALL_OFF, Project, SANDBOX_OCIS } from "../support/project.js";
import { eventually } from "../support/servers.js";

const CONFIG = {
  ...ALL_OFF,
  radicale: {},
  ocis: SANDBOX_OCIS,
  serverConfig: {},
  presets: [],
  people: ["bob"],
};

let project: Project;
let account: Account;
let drive: Client;

const calendarOf = ({ user, connection: { radicale } }: Pick<Account, "user" | "connection">) =>
  new Client(radicale.calendarUrl, { user, password: radicale.password });
const statusOf = async (client: Client) =>
  (await client.send("PROPFIND", "", undefined, { depth: "0" })).status;
const fileNames = async () => (await account.stored("file")).map(({ path }) => path);
const logged = (count: number) => eventually(async () => (await account.requests()).length === count);
const serverConfig = async () => JSON.parse(await project.read("output/config.json"));

beforeAll(async () => {
  project = await Project.create({ ...CONFIG, faults: true }, { generated: false });
  await project.must("recreate");
  account = await project.open();
  drive = ocisClient(account.user, account.connection.ocis);
});
beforeEach(async () => void (await account.reset()));
afterAll(() => project.remove());

test("a client's requests are in the log as soon as it has the answer, and mcptest's own never", async () => {
  const before = Date.now();
  const file = await account.add.file("a ä.txt", "12345");
  const moved = account.urlOf({ ...file, path: "b.txt" });
  await account.fetch("ocis", file.url, { method: "COPY", headers: { destination: moved } });
  await Promise.all([account.changes(), account.verify(), account.fetch("radicale")]);
  await account.prove("event", async () => (await account.stored("event")).map(({ expect }) => expect));
  expect(await account.requests()).toEqual([]);

  await drive.must("GET", "a%20%C3%A4.txt?token=hidden");
  const [request] = await account.requests();
  expect(request).toEqual({
    backend: "ocis",
    method: "GET",
    path: new URL(file.url).pathname,
    status: 200,
    bytes: 5,
    startedAt: expect.toSatisfy((time: number) => time >= before && time <= Date.now()),
    durationMs: expect.any(Number),
    fault: null,
  });
  expect(await fileNames()).toEqual(["a ä.txt", "b.txt"]);
});

test("a move works in both backends, and oCIS's own address for the drive leads through the proxy", async () => {
  const event = await account.add.event();
  await calendarOf(account).move(event.path.split("/").at(-1)!, "moved.ics");
  await drive.must("PUT", "a.txt", "a");
  await drive.move("a.txt", "b.txt");
  expect([(await account.stored("event"))[0]!.path, await fileNames()]).toEqual([
    "calendar-test/moved.ics",
    ["b.txt"],
  ]);
  const { root } = (await drive.at("/graph/v1.0/").must("GET", "me/drive")).json;
  expect(new URL(root.webDavUrl).origin).toBe(account.connection.ocis.url);
});

test("a status hits the requests that match, so many times, and the backend sees none of them", async () => {
  await account.fault({
    backend: "ocis",
    method: "put",
    path: "/ä*.txt",
    status: 429,
    retryAfter: 7,
    times: 2,
  });
  const put = async (name: string) => {
    const { status, headers } = await drive.send("PUT", encodeURIComponent(name), "x");
    return `${status} ${headers["retry-after"] ?? ""}`.trim();
  };
  expect([await put("b.txt"), await put("ä1.txt"), await statusOf(drive), await put("ä2.txt")]).toEqual([
    "201",
    "429 7",
    207,
    "429 7",
  ]);
  expect(await put("ä3.txt")).toBe("201");
  expect(await fileNames()).toEqual(["b.txt", "ä3.txt"]);
  expect(await account.faults()).toMatchObject([{ method: "PUT", hits: 2 }]);
  expect((await account.requests()).map(({ fault }) => fault)).toEqual([
    null,
    "status",
    null,
    "status",
    null,
  ]);
});

test("a dropped write does not happen, and one whose reply is lost does", async () => {
  await account.fault({ backend: "ocis", drop: true, times: 1 });
  await account.fault({ backend: "ocis", loseReply: true });
  for (const name of ["dropped", "lost"]) await expect(drive.send("PUT", name, "x")).rejects.toThrow();
  expect(await fileNames()).toEqual(["lost"]);
  expect(await account.requests()).toMatchObject([
    { status: null, fault: "drop" },
    { status: null, fault: "lose-reply" },
  ]);
});

test.each([0, 3])("a body that is truncated to %i bytes breaks off there", async (truncate) => {
  const { url } = await account.add.file("a.txt", "0123456789");
  await account.fault({ backend: "ocis", truncate });
  const { port, pathname } = new URL(url);
  const login = btoa(`${account.user}:${account.connection.ocis.password}`);
  const socket = connect(Number(port), "127.0.0.1");
  socket.write(`GET ${pathname} HTTP/1.1\r\nHost: x\r\nAuthorization: Basic ${login}\r\n\r\n`);
  const [head, body] = (await socket.toArray()).join("").split("\r\n\r\n");
  expect([head, body]).toEqual([expect.stringMatching(/content-length: 10/i), "012".slice(0, truncate)]);
});

test("a delayed request arrives late, unless a reset comes first", async () => {
  await account.fault({ backend: "ocis", delay: 150, times: 1 });
  await account.fault({ backend: "ocis", delay: 600_000 });
  await drive.must("PUT", "late", "x");
  expect((await account.requests())[0]!.durationMs).toBeGreaterThan(140);
  const held = expect(drive.send("PUT", "never", "x")).rejects.toThrow(/hang up|ECONNRESET/);
  await logged(2);
  await account.reset();
  await held;
  expect(await fileNames()).toEqual([]);
});

test.each(["clearFaults", "reset", "the end of a read-only test"] as const)(
  "a hung request shows in the log until %s ends it",
  async (end) => {
    await using turn = await account.beginTest({ readOnly: true });
    await account.fault({ backend: "radicale", hang: true });
    const hung = expect(statusOf(calendarOf(account))).rejects.toThrow(/hang up|ECONNRESET/);
    await logged(1);
    expect(await account.requests()).toMatchObject([{ status: null, fault: "hang" }]);
    expect(await statusOf(drive)).toBe(207);
    await (end === "clearFaults" || end === "reset" ? account[end]() : turn.end());
    await hung;
    expect([await account.faults(), (await account.requests()).length]).toEqual([
      [],
      end === "reset" ? 0 : 2,
    ]);
    expect(await statusOf(calendarOf(account))).toBe(207);
  },
);

test.each<[object, string]>([
  [{ backend: "joplin", drop: true }, 'no backend "joplin"'],
  [{ backend: "mail", drop: true }, 'no backend "mail"'],
  [{ backend: undefined, drop: true }, "names no `backend`"],
  [{ hang: false }, "does not say what goes wrong"],
  [{ status: 500, hang: true }, "has status and hang"],
  [{ status: 99 }, "`status` is 99"],
  [{ delay: 2 ** 31 }, "`delay` is"],
  [{ drop: true, times: 0 }, "`times` is 0"],
  [{ drop: true, retryAfter: 1 }, "needs a status"],
  [{ drop: true, method: "FETCH" }, 'HTTP has no "FETCH"'],
  [{ drop: true, path: "/notes?page=2" }, "without the host and the query"],
  [{ truncate: 1, method: "head" }, "no body"],
  [{ drop: true, count: 1 }, "no `count`"],
])("%j is a usage error", async (fault, cause) => {
  await expect(account.fault({ backend: "ocis", ...fault } as Fault)).rejects.toMatchObject({
    code: "usage",
    message: expect.stringContaining(cause),
  });
  expect(await account.faults()).toEqual([]);
});

test("the command line adds, lists and clears faults, and prints the log without a secret", async () => {
  await project.must("fault", "add", "ocis", "--method", "GET", "--status", "503", "--retry-after", "2");
  await drive.send("GET", account.connection.ocis.password);
  expect(await project.must("fault", "list")).toEqual({
    format: 1,
    faults: [{ backend: "ocis", method: "GET", status: 503, retryAfter: 2, hits: 1 }],
  });
  expect((await project.run("fault", "list")).stdout).toContain("--status 503 --retry-after 2  1 hit");
  expect(await project.must("fault", "clear")).toMatchObject({ faults: [] });
  expect((await project.run("requests")).stdout).toMatch(
    /ocis +GET +503 .*\/\*\*\* \(fault: status\)\n1 request/,
  );
  const { code, stderr } = await project.run("fault", "add", "ocis", "--delay", "soon");
  expect([code, stderr]).toEqual([1, expect.stringContaining('`delay` is "soon"')]);
});

test("a connector's proof in the middle of a test meets no fault, and is not in the log", async () => {
  await using _ = { [Symbol.asyncDispose]: () => project.configure({ ...CONFIG, faults: true }) };
  const tasks = accountConnector("tasks", { LATE: "${SET_BY_A_FIXTURE}" });
  await project.configure({ ...CONFIG, faults: true, connectors: { tasks } });
  await using proving = await project.open();
  await using turn = await proving.beginTest({ prove: "running" });
  await proving.fault({ backend: "radicale", status: 500 });
  expect(turn.unproven).toEqual(["tasks"]);
  vi.stubEnv("SET_BY_A_FIXTURE", "yes");
  await turn.proveConnectors();
  expect([turn.unproven, await proving.requests()]).toEqual([[], []]);
  expect(await statusOf(calendarOf(proving))).toBe(500);
});

test("the control channel does nothing without the secret, which only the owner can read", async () => {
  const path = ".mcptest/sandbox/faults-mcptest/settings.json";
  const { control } = JSON.parse(await project.read(path));
  for (const secret of [undefined, "", "wrong", control.secret]) {
    const socket = connect(control.port, "127.0.0.1");
    socket.write(`${JSON.stringify({ secret, name: "add", argument: { backend: "ocis", drop: true } })}\n`);
    await socket.toArray();
  }
  expect(await account.faults()).toHaveLength(1);
  expect((await stat(project.path(path))).mode & 0o077).toBe(0);
});

test("after a stop, a reset starts the proxy on the same ports", async () => {
  const running = async () => (await account.status()).targets.find(({ name }) => name === "faults")?.running;
  const connection = JSON.stringify(account.connection);
  expect(await running()).toBe(true);
  expect((await project.must("stop")).changes.map(({ target }) => target)).toContain("faults");
  expect(await running()).toBe(false);
  await expect(account.requests()).rejects.toMatchObject({ code: "unreachable" });
  await project.must("reset");
  expect(JSON.stringify((await project.open()).connection)).toBe(connection);
  expect(await statusOf(drive)).toBe(207);
});

test("the connection and config.json follow when `faults` is turned off and on", async () => {
  const proxied = account.connection.radicale.url;
  expect((await serverConfig()).radicale_url).toBe(proxied);
  await project.configure(CONFIG);
  const { targets } = await project.must("reset");
  const plain = await project.open();
  const direct = targets.find(({ name }) => name === "radicale")!.address;
  expect([plain.connection.radicale.url, (await serverConfig()).radicale_url]).toEqual([direct, direct]);
  await expect(plain.requests()).rejects.toMatchObject({ hint: expect.stringContaining("`faults: true`") });
  await project.configure({ ...CONFIG, faults: true });
  await project.must("reset");
  expect((await serverConfig()).radicale_url).toBe(proxied);
});

test("the account's people feel its faults, and a worker does not", async () => {
  await account.recreate({ workers: 1 });
  await using worker = await openAccount({ config: project.path("mcptest.yaml"), worker: 1 });
  await account.fault({ backend: "radicale", status: 500 });
  await worker.fault({ backend: "radicale", status: 503, times: 1 });
  const statuses = [];
  for (const one of [worker, worker, account, account.person("bob")])
    statuses.push(await statusOf(calendarOf(one)));
  expect(statuses).toEqual([503, 207, 500, 500]);
  expect([(await worker.requests()).length, (await account.requests()).length]).toEqual([2, 2]);
  const { changes, targets } = await account.reset();
  expect(changes).toEqual([]);
  // Both accounts read this key now.
  expect((await serverConfig()).radicale_url).toBe(targets.find(({ name }) => name === "radicale")!.address);
});

test("in a shared config.json, the account's own entries lead through the proxy, and nothing else", async () => {
  const anna = { url: "http://127.0.0.1:1", password: "hers" };
  await using shared = await Project.create(
    { ...ALL_OFF, radicale: {}, presets: [], faults: true, serverConfig: { file: "shared.json" } },
    { generated: false },
  );
  await shared.write("shared.json", JSON.stringify({ radicale_url: anna.url, radicale_users: { anna } }));
  await shared.must("recreate");
  const { url, password } = (await shared.open()).connection.radicale;
  expect(JSON.parse(await shared.read("shared.json"))).toMatchObject({
    radicale_url: anna.url,
    radicale_users: { anna, mcptest: { url, password } },
  });
  await shared.must("fault", "add", "radicale", "--status", "503");
  expect((await fetch(url)).status).toBe(503);
});

test("destroy ends the proxy", async () => {
  await project.must("destroy", "--yes");
  await expect(statusOf(drive)).rejects.toMatchObject({ code: "ECONNREFUSED" });
  expect((await account.status()).targets.filter(({ name, pid }) => name === "faults" && pid)).toEqual([]);
});
