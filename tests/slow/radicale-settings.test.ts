import { readFile, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { event } from "../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../support/project.js";
import { startProxy } from "../support/scripted-proxy.js";
import { clientsOf, readRadicale, readTree } from "../support/read-back.js";
import { startRadicale } from "../support/servers.js";

const TIMED = "calendar-test/timed-event@mcptest.example.ics";
const projectOn = (radicale: object) => Project.create({ ...ALL_OFF, radicale });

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

test("where collections may not be deleted, an extra one is emptied, and destroy fails until they are gone", async () => {
  await using server = await startRadicale({ settings: { rights: { permit_delete_collection: "False" } } });
  await using project = await projectOn(server.config);
  const account = await project.open();
  await account.recreate();
  const home = clientsOf(account).radicale;
  await home.must("MKCALENDAR", "extra/");
  await home.must("PUT", "extra/left.ics", event("left"));
  expect((await account.reset()).warnings).toEqual([expect.stringContaining("permit_delete_collection")]);
  expect([(await home.list("extra/")).size, (await account.reset()).changes]).toEqual([0, []]);

  const { code, stderr } = await project.run("destroy", "--yes");
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/the account stays:\s+calendar-test\s+contacts-test\s+extra/),
  ]);
  expect(
    Object.keys(await readTree(server.storageOf("mcptest"), { skip: /\.Radicale\.cache/ })).filter((path) =>
      /\.(ics|vcf)$/.test(path),
    ),
  ).toEqual([]);
  await rm(server.storageOf("mcptest"), { recursive: true });
  await project.must("destroy", "--yes");
  expect(await readFile(server.config.htpasswd, "utf8")).not.toContain("mcptest");
});

test("where collections may be neither deleted nor replaced, ours are known without any of our items", async () => {
  const rights = { permit_delete_collection: "False", permit_overwrite_collection: "False" };
  await using server = await startRadicale({ settings: { rights } });
  await using proxy = await startProxy(server.config.url);
  await using project = await projectOn({ ...server.config, url: proxy.url });
  proxy.fault = (request) => (request.startsWith("PROPPATCH") ? { status: 400 } : undefined);
  expect((await project.run("recreate")).code).toBe(1);
  proxy.fault = () => undefined;
  await project.must("recreate");

  const home = clientsOf(await project.open()).radicale;
  for (const name of await readdir(join(server.storageOf("mcptest"), "calendar-test")))
    if (name.endsWith(".ics")) await home.must("DELETE", `calendar-test/${name}`);
  await home.must("PUT", "calendar-test/extra.ics", event("extra"));
  expect(changesOf(await project.must("reset"))).toContain("delete calendar-test/extra.ics");
});
