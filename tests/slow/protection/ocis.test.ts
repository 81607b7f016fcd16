import { rm } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { setProperty } from "../../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { clientsOf, readDrive } from "../../support/read-back.js";
import { REAL_PASSWORD, shareFolder, startOcis } from "../../support/servers.js";

let server: Awaited<ReturnType<typeof startOcis>>;
beforeAll(async () => {
  server = await startOcis();
});
afterAll(() => server[Symbol.asyncDispose]());

const projectFor = (user: string, ocis: object = {}) =>
  Project.create({ ...ALL_OFF, user, ocis: { ...server.config, ...ocis } });
const exists = async (user: string) => (await server.admin.send("GET", `users/${user}`)).status === 200;

test("a user without our mark keeps its files and its password, whatever the case of the name", async () => {
  const drive = await server.addUser("carla");
  await drive.must("PUT", "letter.txt", "Liebe Anna");
  const before = await readDrive(drive);
  await using project = await projectFor("Carla");
  for (const command of [["recreate"], ["reset"], ["destroy", "--yes"]])
    expect((await project.run(...command)).code).toBe(3);
  expect(await readDrive(drive)).toEqual(before);
});

test("the admin's name is refused, even with --adopt", async () => {
  await using project = await projectFor("Admin");
  const { code, stderr } = await project.run("recreate", "--adopt", "Admin");
  expect([code, stderr]).toEqual([3, expect.stringContaining("is the administrator")]);
  expect(await exists("admin")).toBe(true);
});

test("a wrong admin password gives a 401 that mentions Basic auth and app tokens", async () => {
  await using project = await projectFor("unborn", { admin: { password: "Wrong-pass-1!" } });
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/401[^]*app token[^]*PROXY_ENABLE_BASIC_AUTH/)]);
  expect(stderr).not.toContain("Wrong-pass-1!");
});

test("an admin without the role is found out before any target is written", async () => {
  await server.addUser("dora");
  const ocis = { ...server.config, admin: { user: "dora", password: REAL_PASSWORD } };
  await using project = await Project.create({ ...ALL_OFF, user: "unborn", ocis, mail: { root: "maildir" } });
  const { json } = await project.run("recreate", "--json");
  expect(json).toMatchObject({
    error: { message: expect.stringContaining("may not manage users") },
    changes: [],
  });
});

test("only recreate and destroy need the admin's password, and lost state is no obstacle", async () => {
  await using project = await projectFor("emil", { admin: { password: "${TEST_ADMIN_PASSWORD}" } });
  expect((await project.run("recreate")).stderr).toContain("TEST_ADMIN_PASSWORD is not set");
  project.env = { TEST_ADMIN_PASSWORD: server.config.admin.password };
  await project.must("recreate");
  await rm(project.path(".mcptest"), { recursive: true });
  expect(changesOf(await project.must("recreate"))).toEqual(["update user emil"]);

  project.env = {};
  await clientsOf(await project.open()).ocis.must("PUT", "extra.txt", "x");
  expect(changesOf(await project.must("reset"))).toEqual(["delete extra.txt"]);
});

test("a folder that a real user shares with the account survives reset, recreate and destroy", async () => {
  const owner = await server.addUser("frida");
  await owner.must("MKCOL", "team");
  await owner.must("PUT", "team/plan.txt", "Plan");
  const before = await readDrive(owner);
  await using project = await projectFor("gast");
  await project.must("recreate");
  const shares = await shareFolder(owner, "team", clientsOf(await project.open()).ocis);

  for (const command of [["reset"], ["reset", "--deep"], ["recreate"]])
    expect((await project.must(...command)).changes).toEqual([]);
  expect((await shares.must("GET", "team/plan.txt")).text).toBe("Plan");
  await project.must("destroy", "--yes");
  expect([await exists("gast"), await readDrive(owner)]).toEqual([false, before]);
});

test("a proxy that logs every request in as somebody else does not get their drive seeded", async () => {
  const { user, password } = server.config.admin;
  const adminDrive = await server.as(user, password);
  await adminDrive.must("PUT", "contract.txt", "Vertrag");
  const before = await readDrive(adminDrive);
  const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  await using proxy = await startProxy(server.config.url, { headers: { authorization } });
  await using project = await projectFor("hanna", { url: proxy.url });
  expect((await project.run("recreate")).code).toBe(3);
  expect(await readDrive(adminDrive)).toEqual(before);
});

test("an upload that is still being processed is waited for", async () => {
  await using proxy = await startProxy(server.config.url);
  await using project = await projectFor("ida", { url: proxy.url });
  await project.must("recreate");
  const early = (href: string, status: string) =>
    `<response><href>${href}</href><propstat><prop/><status>HTTP/1.1 ${status}</status></propstat></response>`;
  const answers = [
    { status: 425 },
    {
      status: 207,
      body: `<multistatus xmlns="DAV:">${early("/d/", "200 OK")}${early("/d/new.txt", "425 TOO EARLY")}</multistatus>`,
    },
  ];
  proxy.fault = (request) => (request.startsWith("PROPFIND") ? answers.shift() : undefined);
  expect([(await project.must("reset")).changes, answers]).toEqual([[], []]);
});

test("reset refuses a user that has lost its mark, although our state records it", async () => {
  await using project = await projectFor("jonas");
  await project.must("recreate");
  await server.admin.must("PATCH", "users/jonas", { displayName: "Jonas" });
  const drive = clientsOf(await project.open()).ocis;
  await drive.must("PUT", "letter.txt", "Liebe Anna");
  expect([(await project.run("reset")).code, (await drive.send("GET", "letter.txt")).text]).toEqual([
    3,
    "Liebe Anna",
  ]);
});

test("metadata that the server extracts by itself starts no new upload, which would only bring more", async () => {
  await using proxy = await startProxy(server.config.url);
  await using project = await projectFor("karl", { url: proxy.url });
  await project.must("recreate");
  const drive = clientsOf(await project.open()).ocis;
  await setProperty(drive, "testdata/video/zeitraffer.mp4", '<moves xmlns="urn:test">the ETags</moves>');
  const { text } = await drive.must("PROPFIND", "testdata/video");
  const body = text.replaceAll("<oc:name>", "<oc:image><oc:width>320</oc:width></oc:image><oc:name>");
  proxy.fault = (request) => (/^PROPFIND .*video$/.test(request) ? { status: 207, body } : undefined);
  expect((await project.must("reset")).changes).toEqual([]);
});

test("where the server will not move a folder, it is deleted and seeded again", async () => {
  await using proxy = await startProxy(server.config.url);
  await using project = await projectFor("lena", { url: proxy.url });
  await project.must("recreate");
  const drive = clientsOf(await project.open()).ocis;
  const seeded = await readDrive(drive);
  await setProperty(drive, "testdata", '<note xmlns="urn:test">left by a test</note>');
  proxy.fault = (request) => (request.startsWith("MOVE") ? { status: 502 } : undefined);
  expect(changesOf(await project.must("reset"))).toEqual(["update testdata/"]);
  expect(await readDrive(drive)).toEqual(seeded);
});
