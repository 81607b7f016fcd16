// What a test arranges, and its second person, on servers that hold somebody's real data.
import { rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { event } from "../../support/clients.js";
import { ALL_OFF, changesOf, Project } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { clientsOf, readDrive, readRadicale, readTree } from "../../support/read-back.js";
import { loginLine, startOcis, startRadicale, withoutWaitsForUpload } from "../../support/servers.js";
import { debianRadicale, pinnedRadicale } from "../../support/tools.js";

const syncFrom = (home: ReturnType<typeof clientsOf>["radicale"], token: string) =>
  home.send(
    "REPORT",
    "calendar-test/",
    `<sync-collection xmlns="DAV:"><sync-token>${token}</sync-token><prop/></sync-collection>`,
  );

test("nothing is written through a link to a real user's calendar, even one made in the middle of a test", async () => {
  await using server = await startRadicale();
  await using project = await Project.create({ ...ALL_OFF, radicale: server.config });
  await server.as("anna").must("MKCALENDAR", "private/");
  await server.as("anna").must("PUT", "private/dentist.ics", event("dentist"));
  const annas = () => readTree(server.storageOf("anna"), { exact: true, skip: /\.Radicale\.cache/ });
  const before = await annas();
  await project.must("recreate");
  await using account = await project.open();
  await account.beginTest();
  await account.add.event();

  const ours = join(server.storageOf("mcptest"), "calendar-test");
  await rm(ours, { recursive: true });
  await symlink(join(server.storageOf("anna"), "private"), ours);
  const dentist = { kind: "event", path: "calendar-test/dentist.ics" } as const;
  const writes = [
    () => account.add.event(),
    () => account.change(dentist, { summary: "Gone" }),
    () => account.remove(dentist),
    () => account.expireSyncToken("calendar-test"),
  ];
  for (const write of writes) await expect(write()).rejects.toMatchObject({ code: "refused" });
  expect(await annas()).toEqual(before);
});

test.each([
  ["today's", pinnedRadicale, {}],
  ["Debian 12's", debianRadicale, {}],
  [
    "a strict",
    pinnedRadicale,
    { rights: { permit_overwrite_collection: "False" }, storage: { strict_preconditions: "True" } },
  ],
])("on %s Radicale of the user's, a token expires and all else stays", async (_, program, settings) => {
  await using server = await startRadicale({ program: await program(), settings });
  await using project = await Project.create({ ...ALL_OFF, radicale: server.config });
  await project.must("recreate");
  await using account = await project.open();
  await account.beginTest();
  const home = clientsOf(account).radicale;
  const added = await account.add.event({ start: "2027-07-01T10:00" });
  await account.change("timed-event", { summary: "a, b" });
  const [before, { text }] = [await readRadicale(home), await syncFrom(home, "")];
  await account.expireSyncToken(account.connection.radicale.calendarUrl);
  expect((await syncFrom(home, /sync-token>([^<]+)</.exec(text)![1]!)).status).toBeOneOf([403, 409]);
  expect([await readRadicale(home), await account.changes()]).toEqual([before, []]);
  expect(await account.read(added)).toMatchObject({ etag: added.etag, expect: added.expect });
});

test("an event with a real attendee is neither changed nor written anew, since the server may send mail", async () => {
  await using server = await startRadicale();
  await using project = await Project.create({ ...ALL_OFF, radicale: server.config });
  await project.must("recreate");
  await using account = await project.open();
  const [home, path] = [clientsOf(account).radicale, "calendar-test/real.ics"];
  await home.must("PUT", path, event("real").replace("SUMMARY", "ATTENDEE:mailto:anna@firm.de\r\n$&"));
  const before = await readRadicale(home);
  await expect(account.change({ kind: "event", path }, { summary: "x" })).rejects.toThrow("real address");
  await expect(account.expireSyncToken("calendar-test")).rejects.toThrow("real address");
  expect(await readRadicale(home)).toEqual(before);
});

test("a real user with a person's name stops recreate before any account is made, and outlasts destroy", async () => {
  await using radicale = await startRadicale({ htpasswd: `${loginLine("mcptest-colleague")}\n` });
  await using ocis = await startOcis();
  const real = await ocis.addUser("mcptest-colleague");
  await real.must("PUT", "diary.txt", "private");
  const state = async () => [
    await readDrive(real),
    await readTree(join(radicale.folder, "etc"), { skip: /^\./ }),
  ];
  const before = await state();
  await using project = await Project.create({
    ...ALL_OFF,
    radicale: radicale.config,
    ocis: ocis.config,
    people: ["colleague"],
  });
  for (const command of [["recreate"], ["recreate", "--adopt", "mcptest"], ["reset"], ["destroy", "--yes"]])
    expect((await project.run(...command)).code, command.join(" ")).toBe(3);
  expect(await state()).toEqual(before);
  expect((await ocis.admin.send("GET", "users/mcptest")).status).toBe(404);
});

test("on existing servers a person is made by recreate alone, and says what sharing needs", async () => {
  await using server = await startRadicale();
  const config = { ...ALL_OFF, radicale: server.config };
  await using project = await Project.create(config);
  await project.must("recreate");
  await project.configure({ ...config, people: ["colleague"] });
  await using account = await project.open();
  await expect(account.beginTest()).rejects.toMatchObject({
    code: "refused",
    hint: expect.stringContaining("recreate"),
  });
  await account.recreate();
  await account.beginTest();
  await expect(account.person("colleague").share({ calendar: "team" })).rejects.toMatchObject({
    hint: expect.stringContaining("permit_create_map"),
  });
});

test("changes() asks each server once where nothing has moved, and else reads only what has", async () => {
  await using radicale = await startRadicale();
  await using ocis = await startOcis();
  await using toRadicale = await startProxy(radicale.config.url);
  await using toOcis = await startProxy(ocis.config.url);
  await using project = await Project.create({
    ...ALL_OFF,
    radicale: { ...radicale.config, url: toRadicale.url },
    ocis: { ...ocis.config, url: toOcis.url },
  });
  await project.must("recreate");
  await using account = await project.open();
  await account.beginTest();
  const methodsOf = async (work: () => Promise<unknown>) => {
    for (const { requests } of [toRadicale, toOcis]) requests.length = 0;
    await work();
    return [toRadicale.requests, withoutWaitsForUpload(toOcis.requests)].map((requests) =>
      requests.map((request) => request.split(" ")[0]).join(),
    );
  };
  expect(await methodsOf(() => account.changes())).toEqual(["PROPFIND", "PROPFIND"]);
  await Promise.all([account.add.event(), account.add.file("a.txt")]);
  expect(await methodsOf(() => Promise.all([account.add.event(), account.add.file("b.txt")]))).toEqual([
    "PROPFIND,PUT",
    "PUT,PROPFIND",
  ]);
  await clientsOf(account).radicale.must("PUT", "calendar-test/new.ics", event("new"));
  await clientsOf(account).ocis.must("PUT", "testdata/text/new.txt", "new");
  await account.stored("file");
  expect(await methodsOf(() => account.changes())).toEqual([
    "PROPFIND,REPORT,GET",
    "PROPFIND,PROPFIND,PROPFIND,GET",
  ]);
  expect(changesOf(await account.verify())).toHaveLength(6);
});
