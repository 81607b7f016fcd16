import { rm } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { driveIdOf, type Client } from "../support/clients.js";
import { ALL_OFF, Project, changesOf } from "../support/project.js";
import { startProxy } from "../support/scripted-proxy.js";
import { clientsOf } from "../support/read-back.js";
import { eventually, linkTo, shareFolder, sharedBy, startOcis } from "../support/servers.js";

const CSV = "testdata/text/messwerte.csv";
const ENDED = ["delete link to messwerte.csv", "delete share of text"];

let server: Awaited<ReturnType<typeof startOcis>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;
let project: Project;
let drive: Client;
let anna: Client;

async function recreate(): Promise<void> {
  await project.must("recreate");
  drive = clientsOf(await project.open()).ocis;
}

beforeAll(async () => {
  server = await startOcis();
  proxy = await startProxy(server.config.url);
  project = await Project.create({ ...ALL_OFF, ocis: { ...server.config, url: proxy.url } });
  anna = await server.addUser("anna");
  await recreate();
});
afterAll(async () => {
  for (const resource of [project, proxy, server]) await resource[Symbol.asyncDispose]();
});

/** Gives a wait for the moment when Anna has lost the folder. */
async function shareAndLink(): Promise<() => Promise<void>> {
  await linkTo(drive, CSV);
  const shares = await shareFolder(drive, "testdata/text", anna);
  return () => eventually(async () => (await shares.send("GET", "text/messwerte.csv")).status === 404);
}

const deletions = () => proxy.requests.filter((request) => request.startsWith("DELETE"));

/** The changes of a reset that gets this list of shares, which the tested servers cannot be brought to give. */
async function resetWithListed(value: object[]): Promise<string[]> {
  proxy.requests.length = 0;
  proxy.fault = (request) => {
    if (request.endsWith("sharedByMe")) return { status: 200, body: JSON.stringify({ value }) };
    return request.startsWith("DELETE") ? { status: 204 } : undefined;
  };
  return changesOf(await project.must("reset").finally(() => (proxy.fault = () => undefined)));
}

test("a link to an unchanged file, which moves no ETag, is a difference", async () => {
  await linkTo(drive, CSV);
  const { code, json } = await project.run("verify", "--json");
  expect([code, changesOf(json), await sharedBy(drive)]).toEqual([2, [ENDED[0]], ["messwerte.csv"]]);
  expect([changesOf(await project.must("reset")), await sharedBy(drive)]).toEqual([[ENDED[0]], []]);
});

test.each(["reset", "recreate"])("%s ends shares and links, and changes no file for it", async (command) => {
  const untilLost = await shareAndLink();
  expect([changesOf(await project.must(command)), await sharedBy(drive)]).toEqual([ENDED, []]);
  await untilLost();
  const account = await project.open();
  await account.verify();
  proxy.requests.length = 0;
  expect([(await account.verify()).changes, proxy.requests.length]).toEqual([[], 3]);
});

test("the questions for shares and favourites are sent without waiting for the home's listing", async () => {
  const account = await project.open();
  await account.verify();
  proxy.requests.length = 0;
  proxy.fault = () => ({ hang: true });
  const stop = new AbortController();
  const verified = account.verify({ signal: stop.signal });
  await eventually(() => proxy.requests.length === 3);
  stop.abort();
  proxy.fault = () => undefined;
  await expect(verified).rejects.toMatchObject({ code: "interrupted" });
});

test("a link to the drive's root ends too", async () => {
  const id = driveIdOf(drive);
  const root = `${id}!${id.split("$")[1]}`;
  expect(await resetWithListed([{ id: root, name: ".", permissions: [{ id: "p", link: {} }] }])).toEqual([
    "delete link to the whole drive",
  ]);
  expect(deletions()).toEqual([`DELETE /graph/v1beta1/drives/${id}/items/${root}/permissions/p`]);
});

test("what is shared from another drive is left alone, although the user could end it", async () => {
  const permissions = [{ id: "p", link: {} }, { id: "q" }];
  const drives = ["storage$project", driveIdOf(anna), `${driveIdOf(drive)}0`];
  expect(await resetWithListed(drives.map((id) => ({ id: `${id}!item`, permissions })))).toEqual([]);
  expect(deletions()).toEqual([]);
});

test("a server that does not list shares fails the run, since there may be some", async () => {
  proxy.fault = (request) => (request.endsWith("sharedByMe") ? { status: 404 } : undefined);
  const { code, stderr } = await project.run("verify");
  proxy.fault = () => undefined;
  expect([code, stderr]).toEqual([1, expect.stringContaining("did not list the test user's shares")]);
});

test("a user that has lost its mark keeps its links", async () => {
  const { displayName } = (await server.admin.must("GET", "users/mcptest")).json;
  await linkTo(drive, CSV);
  await server.admin.must("PATCH", "users/mcptest", { displayName: "Max Peter Test" });
  expect([(await project.run("reset")).code, await sharedBy(drive)]).toEqual([3, ["messwerte.csv"]]);
  await server.admin.must("PATCH", "users/mcptest", { displayName });
  await project.must("reset");
});

test("destroy ends the user's shares before it deletes the user, and none of Anna's", async () => {
  await anna.must("MKCOL", "team");
  await anna.must("PUT", "letter.txt", "Liebe Grüße");
  await shareFolder(anna, "team", drive);
  await linkTo(anna, "letter.txt");
  const untilLost = await shareAndLink();
  expect(changesOf(await project.must("reset", "--dry-run"))).toEqual(ENDED);
  expect(changesOf(await project.must("destroy", "--yes"))).toEqual([
    ...ENDED,
    "delete user mcptest and its files",
  ]);
  await untilLost();
  expect(await sharedBy(anna)).toContain("letter.txt");
});

test("destroy ends them also when the user's password is lost", async () => {
  await recreate();
  await shareAndLink();
  await rm((await project.open()).connection.credentials);
  proxy.requests.length = 0;
  await project.must("destroy", "--yes");
  expect(deletions().map((request) => request.split("/").at(-2))).toEqual([
    "permissions",
    "permissions",
    "users",
  ]);
});

test("destroy deletes again where the server has kept the user for a retention time", async () => {
  await recreate();
  const kept = [{ status: 204 }];
  proxy.fault = (request) => (request.startsWith("DELETE") ? kept.shift() : undefined);
  await project.must("destroy", "--yes");
  expect((await server.admin.send("GET", "users/mcptest")).status).toBe(404);
});
