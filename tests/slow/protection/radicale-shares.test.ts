import { readFile, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Client, event } from "../../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../../support/project.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { clientsOf, readTree } from "../../support/read-back.js";
import { eventually, loginLine, startRadicale } from "../../support/servers.js";

const SHARING = {
  type: "csv",
  collection_by_map: "True",
  permit_create_map: "True",
  collection_by_token: "True",
  permit_create_token: "True",
};
const OPEN = { Permissions: "rw", Enabled: true, Hidden: false };

const api = async (home: Client, path: string, fields: object = {}) =>
  (await home.at("/.sharing/v1/").must("POST", path, fields)).json;
const pathOf = (home: Client, name: string) => `${new URL(home.base).pathname}${name}/`;

function offer(owner: Client, name: string, receiver: Client, as: string) {
  const [PathOrToken, PathMapped] = [pathOf(receiver, as), pathOf(owner, name)];
  return api(owner, "map/create", { PathOrToken, PathMapped, User: PathOrToken.split("/")[1], ...OPEN });
}

async function accept(receiver: Client, name: string): Promise<void> {
  await api(receiver, "map/update", { PathOrToken: pathOf(receiver, name), Enabled: true, Hidden: false });
}

async function besideAnna(htpasswd = "") {
  const server = await startRadicale({
    htpasswd: `${loginLine("anna")}\n${htpasswd}`,
    settings: { sharing: SHARING },
  });
  const project = await Project.create({ ...ALL_OFF, radicale: server.config });
  const anna = server.as("anna");
  await anna.must("MKCALENDAR", "private/");
  await anna.must("PUT", "private/dentist.ics", event("dentist"));
  await offer(anna, "private", server.as("mcptest"), "from-anna");
  const annasFiles = () => readTree(server.storageOf("anna"), { exact: true, skip: /\.Radicale\.cache/ });
  const before = await annasFiles();
  return {
    server,
    project,
    anna,
    /** Shares the calendar with Anna and by a link, and accepts hers. Gives the proof that hers alone stays. */
    async shareEveryWay(home: Client, name: string): Promise<() => Promise<void>> {
      const { PathOrToken } = await api(home, "token/create", {
        PathMapped: pathOf(home, name),
        Enabled: true,
      });
      const link = new Client(server.config.url + PathOrToken);
      await offer(home, name, anna, "from-test");
      await accept(anna, "from-test");
      await accept(home, "from-anna");
      await Promise.all([
        link.must("GET", ""),
        anna.must("GET", "from-test/"),
        home.must("GET", "from-anna/"),
      ]);
      return async () => {
        expect((await link.send("GET", "")).status).toBeGreaterThan(400);
        expect((await api(anna, "all/list")).Content).toMatchObject([
          { PathMapped: "/anna/private/", EnabledByOwner: true, EnabledByUser: true },
        ]);
        expect(await annasFiles()).toEqual(before);
      };
    },
    async [Symbol.asyncDispose]() {
      for (const resource of [project, server]) await resource[Symbol.asyncDispose]();
    },
  };
}

const endingOf = (name: string) => [`delete link to /mcptest/${name}/`, `delete share of /mcptest/${name}/`];

test("verify shows the test user's shares and links, and reset, recreate and destroy end them", async () => {
  await using radicale = await besideAnna();
  const { project } = radicale;
  await project.must("recreate");
  const home = clientsOf(await project.open()).radicale;
  for (const command of [["reset"], ["recreate"], ["destroy", "--yes"]]) {
    expect((await project.must("verify")).changes).toEqual([]);
    const expectEnded = await radicale.shareEveryWay(home, "calendar-test");
    const { code, json } = await project.run("verify", "--json");
    expect([code, changesOf(json)]).toEqual([2, endingOf("calendar-test")]);
    expect(changesOf(await project.must(...command))).toEqual(expect.arrayContaining(changesOf(json)));
    await expectEnded();
  }
});

test("a reset deletes a calendar that a share kept from being deleted, and one mapped into its own home", async () => {
  await using radicale = await besideAnna();
  await radicale.project.must("recreate");
  const home = clientsOf(await radicale.project.open()).radicale;
  await home.must("MKCALENDAR", "extra/");
  const expectEnded = await radicale.shareEveryWay(home, "extra");
  await offer(home, "calendar-test", home, "twin");
  expect((await radicale.project.must("reset")).warnings).toEqual([]);
  await expectEnded();
  expect([...(await home.list("")).keys()].sort()).toEqual([
    "calendar-test/",
    "contacts-test/",
    "from-anna/",
  ]);
});

test("an adoption lists the shares in its copy, and ends them", async () => {
  await using radicale = await besideAnna(`${loginLine("mcptest")}\n`);
  const { project, server } = radicale;
  await server.as("mcptest").must("MKCALENDAR", "old/");
  const expectEnded = await radicale.shareEveryWay(server.as("mcptest"), "old");
  const report = await project.must("recreate", "--adopt", "mcptest");
  expect(changesOf(report)).toEqual(expect.arrayContaining(endingOf("old")));
  await expectEnded();
  const [copy] = await project.adoptedCopies();
  expect(JSON.parse(await readFile(join(copy!, "radicale-shares/shares.json"), "utf8"))).toHaveLength(3);
});

test("an offer that holds the name of a seeded calendar is refused, although no listing shows it", async () => {
  await using radicale = await besideAnna();
  const { project, anna } = radicale;
  await project.must("recreate");
  const home = clientsOf(await project.open()).radicale;
  await home.must("DELETE", "calendar-test/");
  await anna.must("MKCALENDAR", "work/");
  await offer(anna, "work", home, "calendar-test");
  const { code, stderr } = await project.run("reset");
  expect([code, stderr]).toEqual([3, expect.stringContaining("another user shares")]);
});

test.each([
  ["mcptest", "new"],
  ["mcptest-w1", "new"],
  ["mcptest-w1", "seeded"],
])("recreate meets such an offer to %s, a %s account, before its first write", async (user, age) => {
  await using radicale = await besideAnna();
  const { project, server, anna } = radicale;
  await project.configure({ ...ALL_OFF, radicale: server.config, mail: { root: "mail" }, workers: 1 });
  if (age === "seeded") {
    await project.must("recreate");
    for (const path of [join(server.storageOf(user), "calendar-test"), project.path("mail")])
      await rm(path, { recursive: true });
  }
  await anna.must("MKCALENDAR", "work/");
  await offer(anna, "work", server.as(user), "calendar-test");
  const logins = await readFile(server.config.htpasswd, "utf8");
  const { code, stderr } = await project.run("recreate");
  expect([code, stderr]).toEqual([3, expect.stringContaining("another user shares")]);
  expect(await readFile(server.config.htpasswd, "utf8")).toBe(logins);
  expect(await readdir(project.folder)).not.toContain("mail");
});

test("the question for shares does not wait for the listing, nor the listing for it", async () => {
  await using server = await startRadicale();
  await using proxy = await startProxy(server.config.url);
  await using project = await Project.create({ ...ALL_OFF, radicale: { ...server.config, url: proxy.url } });
  await project.must("recreate");
  proxy.requests.length = 0;
  proxy.fault = () => ({ hang: true });
  const child = project.spawn(["verify"], { stdio: "ignore" });
  await eventually(() => proxy.requests.length >= 2);
  child.kill("SIGKILL");
  expect(proxy.requests.toSorted()).toEqual(["POST /.sharing/v1/all/list", "PROPFIND /mcptest/"]);
});
