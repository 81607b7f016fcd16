import { writeFileSync } from "node:fs";
import { readFile, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hashPassword } from "../../../provisioners/radicale/password-hash.js";
import { event } from "../../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { clientsOf, readTree } from "../../support/read-back.js";
import { REAL_PASSWORD, loginLine, startRadicale } from "../../support/servers.js";
import { oldRadicale, pinnedRadicale } from "../../support/tools.js";

type Server = Awaited<ReturnType<typeof startRadicale>>;

const TIMED = "calendar-test/timed-event@mcptest.example.ics";
const NO_DELETE = { permit_delete_collection: "False" };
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

test.for([
  ["the pinned Radicale with autodetect", pinnedRadicale, "autodetect"],
  ["Radicale 3.1.8 with md5", oldRadicale, "md5"],
] as const)("%s, started on an empty htpasswd, needs no restart", async ([, find, htpasswd_encryption]) => {
  await using server = await startRadicale({
    program: await find(),
    htpasswd: "",
    settings: { auth: { htpasswd_encryption } },
  });
  await using project = await projectOn(server.config);
  await project.must("recreate", "--only", "radicale", "--workers", "2");
  expect((await project.must("recreate", "--only", "radicale", "--workers", "2")).changes).toEqual([]);
  await project.must("destroy", "--yes");
  expect(await htpasswdOf(server)).toBe("");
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

test("reset refuses an account that has lost its mark, although our state records it", async () => {
  await using server = await startRadicale();
  await using project = await projectOn(server.config);
  await project.must("recreate");
  await writeFile(server.config.htpasswd, (await htpasswdOf(server)).replace(/^#.*\n/m, ""));
  await clientsOf(await project.open()).radicale.must("MKCALENDAR", "private/");
  const stored = await storedBy(server, "mcptest");
  expect((await project.run("reset")).code).toBe(3);
  expect(await storedBy(server, "mcptest")).toEqual(stored);
});

test("a mark that outlived its login does not vouch for the name's next owner", async () => {
  await using server = await startRadicale();
  await using project = await projectOn(server.config);
  await project.must("recreate", "--only", "radicale");
  await rm(project.path(".mcptest"), { recursive: true });
  await writeFile(
    server.config.htpasswd,
    (await htpasswdOf(server)).replace(/^mcptest:.*/m, () => loginLine("mcptest")),
  );
  await expectRefusal(project, server, "not marked");
});

test("with our state, a login that was changed in place or deleted is repaired", async () => {
  await using server = await startRadicale();
  await using project = await projectOn(server.config);
  await project.must("recreate");
  for (const line of [`${loginLine("mcptest")}\n`, ""]) {
    await writeFile(
      server.config.htpasswd,
      (await htpasswdOf(server)).replace(/^mcptest:.*\n/m, () => line),
    );
    expect(changesOf(await project.must("recreate"))).toEqual([
      `${line ? "update" : "create"} login mcptest`,
    ]);
  }
});

test("destroy fails while the data stays of a login that was deleted with its mark", async () => {
  await using server = await startRadicale();
  await using project = await projectOn(server.config);
  const before = await htpasswdOf(server);
  await project.must("recreate");
  await writeFile(server.config.htpasswd, before);
  const { code, stderr } = await project.run("destroy", "--yes");
  expect([code, stderr]).toEqual([1, expect.stringContaining("its data stays")]);
  await rm(server.storageOf("mcptest"), { recursive: true });
  await project.must("destroy", "--yes");
  expect([await htpasswdOf(server), await readdir(server.storageOf(""))]).toEqual([before, []]);
});

async function linkAnnasInPlaceOfOurs(server: Server): Promise<void> {
  const ours = join(server.storageOf("mcptest"), "calendar-test");
  await rm(ours, { recursive: true });
  await symlink(join(server.storageOf("anna"), "private"), ours);
}

test.each([
  ["is replaced", {}, 0],
  ["is refused where it cannot be replaced", { ...NO_DELETE, permit_overwrite_collection: "False" }, 3],
])(
  "an empty calendar that is linked in the place of ours %s, and not written to",
  async (_, rights, code) => {
    await using server = await startRadicale({ settings: { rights } });
    await using project = await projectOn(server.config);
    await server.as("anna").must("MKCALENDAR", "private/");
    const stored = await storedBy(server, "anna");
    await project.must("recreate");
    await linkAnnasInPlaceOfOurs(server);
    expect((await project.run("reset")).code).toBe(code);
    expect(await storedBy(server, "anna")).toEqual(stored);
  },
);

test("a linked calendar keeps its events when its owner writes between the look and the repair", async () => {
  await using server = await startRadicale({ settings: { rights: NO_DELETE } });
  await using proxy = await startProxy(server.config.url);
  await using project = await projectOn({ ...server.config, url: proxy.url });
  await addCalendar(server, "anna");
  await project.must("recreate");
  await linkAnnasInPlaceOfOurs(server);
  const annas = join(server.storageOf("anna"), "private");
  proxy.fault = (request) => {
    if (request.startsWith("DELETE")) writeFileSync(join(annas, "new.ics"), event("new"));
    return undefined;
  };
  await project.must("reset");
  expect((await readdir(annas)).filter((name) => name.endsWith(".ics"))).toEqual(["dentist.ics", "new.ics"]);
  expect((await project.must("verify", "--deep")).changes).toEqual([]);
});

test("an adoption that fails gives the old password back", async () => {
  await using server = await startRadicale({ htpasswd: `${loginLine("mcptest")}\n` });
  await using proxy = await startProxy(server.config.url);
  await using project = await projectOn({ ...server.config, url: proxy.url });
  await addCalendar(server, "mcptest");
  const before = await htpasswdOf(server);
  proxy.fault = (request) => (request.startsWith("GET") ? { status: 404 } : undefined);
  expect((await project.run("recreate", "--adopt", "mcptest")).code).toBe(1);
  expect(await htpasswdOf(server)).toBe(before);
});

test("a worker's name with stored data stops the run before the main account is made", async () => {
  await using server = await startRadicale({ htpasswd: loginLine("mcptest-w2") });
  await using project = await projectOn(server.config);
  await addCalendar(server, "mcptest-w2");
  await writeFile(server.config.htpasswd, loginLine("anna"));
  const before = await htpasswdOf(server);
  expect([(await project.run("recreate", "--workers", "2")).code, await htpasswdOf(server)]).toEqual([
    3,
    before,
  ]);
});
