import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { driveIdOf, setProperty } from "../../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { readDrive } from "../../support/read-back.js";
import { REAL_PASSWORD, linkTo, shareFolder, sharedBy, startOcis } from "../../support/servers.js";

let server: Awaited<ReturnType<typeof startOcis>>;
beforeAll(async () => {
  server = await startOcis();
});
afterAll(() => server[Symbol.asyncDispose]());

/** With config.json, from which an adoption learns the user's password. */
async function projectFor(user: string, url = server.config.url): Promise<Project> {
  const serverConfig = { file: "config.json" };
  const project = await Project.create({ ...ALL_OFF, user, ocis: { ...server.config, url }, serverConfig });
  await project.write("config.json", JSON.stringify({ ocis_users: { [user]: REAL_PASSWORD } }));
  return project;
}

test("the copy has each old version, the favourites and the shares, which end before any file goes", async () => {
  const drive = await server.addUser("berta");
  await drive.must("MKCOL", "team");
  for (const [day, text] of ["first", "", "third", "current"].entries())
    await drive.must("PUT", "team/plan.txt", text, { "x-oc-mtime": String(1767225600 + day * 86400) });
  await setProperty(drive, "team/plan.txt", '<favorite xmlns="http://owncloud.org/ns">1</favorite>');
  await linkTo(drive, "team/plan.txt");
  await shareFolder(drive, "team", await server.addUser("anna"));
  await using proxy = await startProxy(server.config.url);
  await using project = await projectFor("berta", proxy.url);

  const ended = ["delete link to plan.txt", "delete share of team"];
  for (const options of [["--dry-run"], []]) {
    const report = await project.must("recreate", "--adopt", "berta", ...options);
    expect(changesOf(report).filter((change) => /link|share/.test(change))).toEqual(ended);
  }
  expect(await sharedBy(drive)).toEqual([]);
  const writes = proxy.requests.filter(
    (request) => !/^(GET|PROPFIND|REPORT|POST .(signin|konnect))/.test(request),
  );
  expect(writes.slice(0, 3).map((request) => request.split("/").at(-2))).toEqual([
    "permissions",
    "permissions",
    "users",
  ]);

  const [copy = ""] = await project.adoptedCopies();
  const read = (...path: string[]) => readFile(join(copy, ...path), "utf8");
  const versions = (await readdir(join(copy, "ocis-versions/team/plan.txt"))).sort();
  expect(versions[0]).toBe("2026-01-01T00:00:00Z");
  expect(await Promise.all(versions.map((name) => read("ocis-versions/team/plan.txt", name)))).toEqual([
    "first",
    "",
    "third",
  ]);
  expect(await read("ocis/team/plan.txt")).toBe("current");
  expect(await read("index.json")).toContain('"favorite": "1"');
  expect(await read("logins/ocis-shares.json")).toContain("Real anna");
});

test("a trash that is not empty stops the adoption before any write, and the error says how to go on", async () => {
  const drive = await server.addUser("carla");
  for (const name of ["kept.txt", "regretted.txt"]) await drive.must("PUT", name, name);
  await drive.must("DELETE", "regretted.txt");
  await linkTo(drive, "kept.txt");
  const before = await readDrive(drive);
  await using project = await projectFor("carla");

  const trash = `/remote.php/dav/spaces/trash-bin/${driveIdOf(drive)}`;
  for (const options of [["--dry-run"], []]) {
    const { code, stderr } = await project.run("recreate", "--adopt", "carla", ...options);
    expect([code, stderr]).toEqual([3, expect.stringContaining('holds "regretted.txt"')]);
    expect(stderr).toContain(trash);
  }
  expect([await readDrive(drive), await sharedBy(drive)]).toEqual([before, ["kept.txt"]]);

  await drive.at(trash).must("DELETE", "");
  expect(changesOf(await project.must("recreate", "--adopt", "carla"))).toContain("delete kept.txt");
});

test("a trash that shows only after a new password stops it too, and a disabled user stays disabled", async () => {
  const drive = await server.addUser("dora");
  await drive.must("PUT", "regretted.txt", "x");
  await drive.must("DELETE", "regretted.txt");
  await server.admin.must("PATCH", "users/dora", { accountEnabled: false });
  await using project = await projectFor("dora");

  const { code, stderr } = await project.run("recreate", "--adopt", "dora");
  expect([code, stderr]).toEqual([3, expect.stringContaining('holds "regretted.txt"')]);
  expect((await server.admin.must("GET", "users/dora")).json).toMatchObject({
    displayName: "Real dora",
    accountEnabled: false,
  });
  await server.admin.must("PATCH", "users/dora", { accountEnabled: true });
  expect(await readDrive(drive)).toEqual({ trash: 1 });
});
