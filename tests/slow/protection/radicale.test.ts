import { readFile, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hashPassword } from "../../../provisioners/radicale/password-hash.js";
import { event } from "../../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { startProxy } from "../../support/proxy.js";
import { clientsOf, readRadicale, readTree } from "../../support/read-back.js";
import { REAL_PASSWORD, loginLine, startRadicale } from "../../support/servers.js";
import { oldRadicale, pinnedRadicale } from "../../support/tools.js";

type Server = Awaited<ReturnType<typeof startRadicale>>;

const TIMED = "calendar-test/timed-event@mcptest.example.ics";
const projectOn = (radicale: object) => Project.create({ ...ALL_OFF, radicale, mail: { root: "maildir" } });
const htpasswdOf = (server: Server) => readFile(server.config.htpasswd, "utf8");
const storedBy = (server: Server, user: string) =>
  readTree(server.storageOf(user), { exact: true, skip: /\.Radicale\.cache/ });

async function addCalendar(server: Server, user: string): Promise<void> {
  await server.as(user).must("MKCALENDAR", "private/");
  await server.as(user).must("PUT", "private/dentist.ics", event("dentist"));
}

async function expectRefusal(project: Project, server: Server, cause: string): Promise<void> {
  const before = await htpasswdOf(server);
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([3, expect.stringContaining(cause)]);
  expect(await htpasswdOf(server)).toBe(before);
  expect(await readdir(project.folder)).not.toContain("maildir");
}

describe.each([
  ["the pinned Radicale", pinnedRadicale],
  ["Radicale 3.1.8", oldRadicale],
])("on %s", (_, find) => {
  test("a login without our mark is refused even when it holds nothing", async () => {
    await using server = await startRadicale({ program: await find(), htpasswd: loginLine("mcptest") });
    await using project = await projectOn(server.config);
    await expectRefusal(project, server, "--adopt mcptest");
    expect((await project.run("destroy", "--yes")).code).toBe(3);
    await server.as("mcptest").list("");
  });

  test("a name with stored data and no login is refused, be it only an empty calendar", async () => {
    await using server = await startRadicale({ program: await find(), htpasswd: loginLine("mcptest") });
    await using project = await projectOn(server.config);
    await server.as("mcptest").must("MKCALENDAR", "private/");
    await writeFile(server.config.htpasswd, loginLine("anna"));
    const stored = await storedBy(server, "mcptest");
    await expectRefusal(project, server, "has stored data");
    expect(await storedBy(server, "mcptest")).toEqual(stored);
  });

  test("a calendar that is linked into the home loses the link and none of its events", async () => {
    await using server = await startRadicale({ program: await find() });
    await using project = await projectOn(server.config);
    await addCalendar(server, "anna");
    const stored = await storedBy(server, "anna");
    await project.must("recreate");
    await rm(join(server.storageOf("mcptest"), "calendar-test"), { recursive: true });
    const link = (name: string) =>
      symlink(join(server.storageOf("anna"), "private"), join(server.storageOf("mcptest"), name));
    await Promise.all(["from-anna", "calendar-test"].map(link));
    await project.must("reset");
    await link("from-anna");
    await project.must("destroy", "--yes");
    expect(await storedBy(server, "anna")).toEqual(stored);
  });

  test("a server that uses md5 gets an md5 line, and the neighbour still logs in", async () => {
    const htpasswd = `anna:${await hashPassword(REAL_PASSWORD, "md5")}`;
    await using server = await startRadicale({
      program: await find(),
      htpasswd,
      settings: { auth: { htpasswd_encryption: "md5" } },
    });
    await using project = await projectOn(server.config);
    await project.must("recreate");
    expect(await htpasswdOf(server)).toMatch(/\nmcptest:\$apr1\$/);
    await server.as("anna").list("");
  });
});

test.each(["sha256", "sha512", "plain"] as const)("a server that uses %s accepts our line", async (kind) => {
  const htpasswd = `anna:${await hashPassword(REAL_PASSWORD, kind)}\n`;
  await using server = await startRadicale({ htpasswd, settings: { auth: { htpasswd_encryption: kind } } });
  await using project = await projectOn(server.config);
  expect(changesOf(await project.must("recreate"))).toContain(`create ${TIMED}`);
});

test("a server that accepts any password is refused, although the address is localhost", async () => {
  await using server = await startRadicale({ settings: { auth: { type: "none" } } });
  await using project = await projectOn(server.config);
  await expectRefusal(project, server, "accepts any password");
});

test("an htpasswd that the server does not read is put back as it was", async () => {
  await using server = await startRadicale();
  await using project = await projectOn({ ...server.config, htpasswd: "other-users" });
  await project.write("other-users", "bert:$2b$05$x");
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([1, expect.stringContaining("htpasswd_filename")]);
  expect(await project.read("other-users")).toBe("bert:$2b$05$x");
});

test("our record holds for one server only", async () => {
  await using first = await startRadicale();
  await using second = await startRadicale({ htpasswd: loginLine("mcptest") });
  await using project = await projectOn(first.config);
  await project.must("recreate");
  await project.configure({ ...ALL_OFF, radicale: second.config });
  expect([(await project.run("reset")).code, (await project.run("recreate")).code]).toEqual([3, 3]);
});

test("a calendar that another user maps into the home is left alone", async () => {
  const sharing = { type: "csv", collection_by_map: "True", permit_create_map: "True" };
  await using server = await startRadicale({ settings: { sharing } });
  await using project = await projectOn(server.config);
  await addCalendar(server, "anna");
  await project.must("recreate");
  const home = clientsOf(await project.open()).radicale;
  const share = { PathOrToken: "/mcptest/from-anna/", PathMapped: "/anna/private/", User: "mcptest" };
  await server
    .as("anna")
    .at("/.sharing/v1/map/")
    .must("POST", "create", { ...share, Permissions: "rw", Enabled: true, Hidden: false });
  for (const action of ["enable", "unhide"]) await home.at("/.sharing/v1/map/").must("POST", action, share);
  const stored = await storedBy(server, "anna");

  expect(await project.must("reset")).toMatchObject({ changes: [], warnings: [] });
  expect([...(await home.list("")).keys()]).toContain("from-anna/");
  await project.must("destroy", "--yes");
  expect(await storedBy(server, "anna")).toEqual(stored);
});

test.each([
  ["told of the prefix", { "x-script-name": "/dav/radicale" }],
  ["not told of it", {}],
])("it works below a path prefix, with the server %s", async (_, headers) => {
  await using server = await startRadicale();
  await using proxy = await startProxy(server.config.url, { prefix: "/dav/radicale", headers });
  await using project = await Project.create({
    ...ALL_OFF,
    radicale: { ...server.config, url: `${proxy.url}/` },
    serverConfig: {},
  });
  const account = await project.open();
  await account.recreate();
  await clientsOf(account).radicale.must("PUT", "calendar-test/extra.ics", event("extra"));
  expect(changesOf(await account.reset())).toEqual(["delete calendar-test/extra.ics"]);
  expect(account.connection.radicale.calendarPath).toBe("/dav/radicale/mcptest/calendar-test/");
  expect(JSON.parse(await project.read("output/config.json")).calendar_paths).toEqual({
    mcptest: ["/dav/radicale/mcptest/"],
  });
});

test.each([
  ["permit_overwrite_collection", { rights: { permit_overwrite_collection: "False" } }],
  ["strict_preconditions", { storage: { strict_preconditions: "True" } }],
  ["predefined_collections", { storage: { predefined_collections: '{"def": {"tag": "VCALENDAR"}}' } }],
])("recreate, reset and destroy work with %s", async (_, settings) => {
  await using server = await startRadicale({ settings });
  await using project = await projectOn(server.config);
  const account = await project.open();
  await account.recreate();
  const home = clientsOf(account).radicale;
  const seeded = await readRadicale(home);
  await home.must("DELETE", TIMED);
  await home.must("PUT", TIMED, event("timed-event@mcptest.example"));
  await home.must("MKCALENDAR", "extra/");
  await account.reset();
  expect(await readRadicale(home)).toEqual(seeded);
  await account.destroy();
  expect(await readdir(server.storageOf(""))).not.toContain("mcptest");
});

test("where collections may not be deleted, an extra one is emptied and named in a warning", async () => {
  await using server = await startRadicale({ settings: { rights: { permit_delete_collection: "False" } } });
  await using project = await projectOn(server.config);
  const account = await project.open();
  await account.recreate();
  const home = clientsOf(account).radicale;
  await home.must("MKCALENDAR", "extra/");
  await home.must("PUT", "extra/left.ics", event("left"));
  expect((await account.reset()).warnings).toEqual([expect.stringContaining("permit_delete_collection")]);
  expect([(await home.list("extra/")).size, (await account.reset()).changes]).toEqual([0, []]);

  expect((await account.destroy()).warnings).toHaveLength(3);
  expect(Object.keys(await storedBy(server, "mcptest")).filter((path) => /\.(ics|vcf)$/.test(path))).toEqual(
    [],
  );
});
