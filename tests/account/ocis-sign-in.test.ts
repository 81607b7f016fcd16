// How mcptest logs in to oCIS. The stand-in runs in this process, since each test sets it up in its own way.
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { startStandIn, type StandInOptions } from "../../sandbox/ocis-stand-in/server.js";
import { asAdmin, ADMIN_PASSWORD, temporaryFolder } from "../ocis-stand-in/support.js";
import { Client } from "../support/clients.js";
import { ALL_OFF, changesOf, Project } from "../support/project.js";
import { startProxy } from "../support/scripted-proxy.js";
import { readTree } from "../support/read-back.js";

const FEW_ITEMS = { presets: [], seeds: "seeds.mjs" };
const SEEDS = 'import { file } from "mcptest/seeds"; export default [file("a", "folder/a.txt")];';

afterEach(() => vi.useRealTimers());

async function behindProxy(settings: Partial<StandInOptions> = {}, password = ADMIN_PASSWORD) {
  const options = { folder: await temporaryFolder(), port: 0, adminPassword: ADMIN_PASSWORD, ...settings };
  let server = await startStandIn(options);
  const proxy = await startProxy(server.url);
  const config = { ...ALL_OFF, ...FEW_ITEMS, ocis: { url: proxy.url, admin: { password } } };
  const project = await Project.create(config, { generated: false });
  await project.write("seeds.mjs", SEEDS);
  onTestFinished(
    async () => void (await Promise.all([project.remove(), proxy[Symbol.asyncDispose](), server.close()])),
  );
  return {
    project,
    proxy,
    admin: (method: string, path: string, body?: object) => asAdmin(server, method, `v1.0/${path}`, body),
    /** Ends every token. */
    async restart(changed: Partial<StandInOptions> = {}) {
      await server.close();
      server = await startStandIn({ ...options, ...changed, port: Number(new URL(server.url).port) });
    },
    /** How each request of the work has logged in, where a sign-in counts once. */
    async loginsOf(work: () => Promise<unknown>): Promise<string[]> {
      proxy.requests.length = proxy.logins.length = 0;
      await work();
      return proxy.requests.flatMap((request, index) => {
        const step = /logon$|openid-configuration$/.exec(request)?.[0];
        return step ?? proxy.logins[index]?.split(" ")[0] ?? [];
      });
    },
  };
}

const THREE_WITH = (scheme: string) => Array(3).fill(scheme);

test("each process signs in once, and neither it nor a reset asks what the server offers", async () => {
  const { project, proxy, loginsOf } = await behindProxy();
  const first = await loginsOf(() => project.must("recreate"));
  // The admin and the user sign in. The one Basic request shows that clients can log in.
  expect(first.filter((login) => login !== "Bearer")).toEqual([
    "openid-configuration",
    "logon",
    "logon",
    "Basic",
  ]);
  const tokens = proxy.logins.flatMap((login) => /^Bearer (.*)/.exec(login ?? "")?.[1] ?? []);
  expect(await loginsOf(() => project.must("reset"))).toEqual(["logon", ...THREE_WITH("Bearer")]);

  await using account = await project.open();
  expect(await loginsOf(() => account.reset())).toEqual(["logon", ...THREE_WITH("Bearer")]);
  expect(await loginsOf(() => account.reset())).toEqual(THREE_WITH("Bearer"));
  const files = Object.keys(await readTree(project.folder)).filter((path) => !path.endsWith("/"));
  const stored = (await Promise.all(files.map((path) => project.read(path)))).join();
  expect(tokens.filter((token) => stored.includes(token))).toEqual([]);
});

test("a token is renewed before it ends, once on a 401, and stays out of messages", async () => {
  const { project, proxy, loginsOf, restart } = await behindProxy();
  await using account = await project.open();
  await account.recreate();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 250_000 });
  expect(await loginsOf(() => account.reset())).toEqual(["logon", ...THREE_WITH("Bearer")]);
  await restart();
  const renewed = await loginsOf(() => account.reset());
  expect([renewed.filter((login) => login === "logon"), renewed.length]).toEqual([["logon"], 7]);

  proxy.fault = (request) => (request.startsWith("PROPFIND") ? { status: 401 } : undefined);
  await loginsOf(() => expect(account.reset()).rejects.toMatchObject({ code: "login" }));
  expect(proxy.requests.filter((request) => request.startsWith("PROPFIND"))).toHaveLength(2);

  const echo = () => JSON.stringify({ error: { message: `bad token ${proxy.logins.at(-1)!.slice(7)}` } });
  proxy.fault = (request) => (request.includes("/users/") ? { status: 400, body: echo() } : undefined);
  await expect(account.recreate()).rejects.toThrow("bad token ***");
});

test("a changed password shows in a new process, with --deep, at a renewal and after a failed test", async () => {
  const { project, admin, loginsOf } = await behindProxy();
  await using account = await project.open();
  const ways = {
    "a new process": async () =>
      expect((await project.run("reset", "--json")).json.error?.code).toBe("login"),
    deep: () => expect(account.reset({ deep: true })).rejects.toMatchObject({ code: "login" }),
    async renewal() {
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 250_000 });
      await expect(account.reset()).rejects.toMatchObject({ code: "login" });
    },
    async "a failed test"() {
      await (await account.beginTest()).end({ failed: true });
      await expect(account.beginTest()).rejects.toMatchObject({ code: "login" });
    },
  };
  for (const [name, way] of Object.entries(ways)) {
    await account.recreate();
    await admin("PATCH", "users/mcptest", { passwordProfile: { password: "Another-1" } });
    await (await account.beginTest()).end();
    expect(
      (await loginsOf(way)).filter((login) => login !== "Bearer"),
      name,
    ).toEqual(["logon"]);
  }
});

test.each([
  ["a real user", "Anna"],
  ["another project's test user", "Test account (managed by mcptest)"],
])("a token does not count for %s who has been given the name", async (_, displayName) => {
  const { project, proxy, admin } = await behindProxy();
  await using account = await project.open();
  await account.recreate();
  await account.beginTest();
  await admin("DELETE", "users/mcptest");
  await admin("POST", "users", {
    onPremisesSamAccountName: "mcptest",
    displayName,
    passwordProfile: { password: "Theirs-1" },
  });
  const theirs = new Client(`${proxy.url}/remote.php/webdav/`, { user: "mcptest", password: "Theirs-1" });
  await theirs.must("PUT", "diary.txt", "private");

  const deleting = () => account.fetch("ocis", "/remote.php/webdav/diary.txt", { method: "DELETE" });
  for (const work of [deleting, () => account.add.file(), () => account.changes(), () => account.reset()])
    await expect(work()).rejects.toMatchObject({ code: "login" });
  expect([...(await theirs.list("")).keys()].sort()).toEqual(["Shares/", "diary.txt"]);
});

test("with Basic auth off all works, and recreate names the setting that clients need", async () => {
  const { project } = await behindProxy({ basicAuth: false });
  expect((await project.must("recreate")).warnings).toEqual([
    expect.stringContaining("PROXY_ENABLE_BASIC_AUTH=true"),
  ]);
  await using account = await project.open();
  expect((await account.fetch("ocis", "/graph/v1.0/me")).status).toBe(200);
  expect((await account.fetch("ocis", "folder/a.txt", { method: "DELETE" })).status).toBe(204);
  expect(changesOf(await project.must("reset"))).toEqual([
    "create folder/a.txt",
    "delete trash: folder/a.txt",
  ]);
  expect(changesOf(await project.must("destroy", "--yes"), "ocis")).toEqual([
    "delete user mcptest and its files",
  ]);
});

test("Basic auth is used where the server has no sign-in, and each gives way to the other", async () => {
  const { project, loginsOf, restart } = await behindProxy({ tokenSeconds: undefined });
  expect((await project.must("recreate")).warnings).toEqual([]);
  expect(await loginsOf(() => project.must("reset"))).toEqual(THREE_WITH("Basic"));
  await restart({ tokenSeconds: 300, basicAuth: false });
  await project.must("reset");
  expect(await loginsOf(() => project.must("reset"))).toEqual(["logon", ...THREE_WITH("Bearer")]);
  await restart();
  await project.must("reset");
  expect(await loginsOf(() => project.must("reset"))).toEqual(THREE_WITH("Basic"));
});

test.each([
  ["another identity provider", "/realms/home/protocol/openid-connect/auth"],
  ["oCIS's own", "/signin/v1/identifier/_/authorize"],
])("an issuer elsewhere that looks like %s gets no request", async (_, endpoint) => {
  const { project, proxy } = await behindProxy();
  await using elsewhere = await startProxy("http://127.0.0.1:1");
  const discovery = {
    issuer: elsewhere.url,
    authorization_endpoint: elsewhere.url + endpoint,
    token_endpoint: `${elsewhere.url}/token`,
  };
  proxy.fault = (request) =>
    request.includes("well-known") ? { status: 200, body: JSON.stringify(discovery) } : undefined;
  await project.must("recreate");
  expect([elsewhere.requests, proxy.logins.at(-1)?.split(" ")[0]]).toEqual([[], "Basic"]);
});

test("a wrong password of the admin is tried once, and an app token goes by Basic auth alone", async () => {
  const wrong = await behindProxy({}, "Wrong-pass-1!");
  const failing = async () =>
    expect((await wrong.project.run("recreate", "--json")).json.error?.code).toBe("login");
  expect(await wrong.loginsOf(failing)).toEqual(["openid-configuration", "logon"]);

  const appToken = "cold river apple stone seven lamp";
  const { project, loginsOf } = await behindProxy({ adminPassword: appToken }, appToken);
  expect((await loginsOf(() => project.must("recreate"))).filter((login) => login === "logon")).toHaveLength(
    1,
  );
  const passphrase = await behindProxy({ adminPassword: appToken, basicAuth: false }, appToken);
  await passphrase.project.must("recreate");
});

test("with soft deletion destroy purges the user, and fails if the server still has it", async () => {
  const { project, proxy, admin } = await behindProxy({ softDeletion: true });
  await project.must("recreate");
  let deletions = 0;
  proxy.fault = (request) =>
    /^DELETE .*\/users\//.test(request) && ++deletions > 1 ? { status: 204 } : undefined;
  expect((await project.run("destroy", "--yes")).stderr).toContain("still has the user and the files");
  expect((await admin("GET", "users/mcptest")).json).toMatchObject({ accountEnabled: false });
  proxy.fault = () => undefined;
  await project.must("destroy", "--yes");
  expect((await admin("GET", "users/mcptest")).status).toBe(404);
});

test("a name that the server keeps for itself is that one item's refusal", async () => {
  const { project } = await behindProxy();
  await project.write(
    "seeds.mjs",
    SEEDS.replace("[", '[file("lock", "folder/db.flock"), file("deep", ".Trash/b"), '),
  );
  const { json } = await project.run("recreate", "--json");
  expect(json.error?.message).toMatch(
    /lock.*\(403\)[^]*deep.*its folder "\.Trash"|deep.*its folder "\.Trash"[^]*lock.*\(403\)/,
  );
  await using account = await project.open();
  expect((await account.stored("file")).map(({ path }) => path)).toEqual(["folder/a.txt"]);
});

test("a favourite that moves no ETag is found and undone", async () => {
  const { project } = await behindProxy();
  await using account = await project.open();
  await account.recreate();
  const propertiesOf = async (path: string) =>
    (await account.fetch("ocis", path, { method: "PROPFIND", headers: { depth: "0" } })).text();
  for (const path of ["folder/a.txt", "folder"]) {
    const id = /fileid>([^<]+)</.exec(await propertiesOf(path))![1];
    await account.fetch("ocis", `/graph/v1.0/me/drive/items/${id}/follow`, { method: "POST" });
    expect(await propertiesOf(path)).toContain("favorite>1<");
    expect((await project.run("verify")).code).toBe(2);
    await account.reset();
    expect(await propertiesOf(path)).toContain("favorite>0<");
  }
  expect(changesOf(await account.reset())).toEqual([]);
});

test("add.file waits until the server has finished the upload", async () => {
  const { project, proxy } = await behindProxy();
  await using account = await project.open();
  await account.recreate();
  const status = "<propstat><prop><getetag/></prop><status>HTTP/1.1 425 TOO EARLY</status></propstat>";
  let unfinished = 2;
  proxy.fault = (request) => {
    const [method, href] = request.split(" ");
    if (method !== "PROPFIND" || !request.endsWith("late.txt") || unfinished-- <= 0) return undefined;
    return {
      status: 207,
      body: `<multistatus xmlns="DAV:"><response><href>${href}</href>${status}</response></multistatus>`,
    };
  };
  const { etag } = await account.add.file("late.txt");
  expect([unfinished, etag]).toEqual([-1, (await account.fetch("ocis", "late.txt")).headers.get("etag")]);
});
