// Writes that show in nothing but the ETags of the folders above.
import { readFile, readdir, rm, stat } from "node:fs/promises";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import { setProperty, type Client } from "../support/clients.js";
import { ALL_OFF, Project, SANDBOX_OCIS, changesOf } from "../support/project.js";
import { clientsOf, readDrive, type Snapshot } from "../support/read-back.js";
import { expectRepair } from "../support/repair.js";

const PRIVATE = "Kontostand 4711,08 bei der Hausbank";
const FILES = ["top.txt", "own/a.txt", "own/b.txt", "own/inner/c.txt", "own/inner/deepest/d.txt"];
const NOTE = '<note xmlns="urn:test">left by a test</note>';

let project: Project;
let account: Account;
let drive: Client;
let seeded: Snapshot;

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, ocis: SANDBOX_OCIS, include: "data" });
  for (const path of FILES) await project.write(`data/files/${path}`, `${PRIVATE} ${path}`);
  account = await project.open();
  await account.recreate();
  drive = clientsOf(account).ocis;
  seeded = await readDrive(drive);
});
afterAll(() => project.remove());

const expectBackAsSeeded = (changes: string[]) =>
  expectRepair(account, changes, () => readDrive(drive), seeded);

async function propertiesOf(path: string, properties: string): Promise<string> {
  const query = `<propfind xmlns="DAV:"><prop>${properties}</prop></propfind>`;
  return (await drive.must("PROPFIND", path, query, { depth: "0" })).text;
}
const hasNote = async (path: string) =>
  (await propertiesOf(path, '<note xmlns="urn:test"/>')).includes("left by a test");

async function overwriteWithItself(path: string): Promise<void> {
  const file = account.manifest.ofKind("file").find((item) => item.path === path)!;
  const headers = { "x-oc-mtime": String(Math.floor(Date.parse(file.modified) / 1000)) };
  await drive.must("PUT", path, "something else");
  await drive.must("PUT", path, await account.manifest.read(file), headers);
}

/** Sends half of a file, as a seeding does that is killed. */
async function breakOffUpload(path: string): Promise<void> {
  const { user, ocis } = account.connection;
  const half = PRIVATE.repeat(300_000);
  const request = (ocis.caFile ? https : http).request(drive.base + path, {
    method: "PUT",
    auth: `${user}:${ocis.password}`,
    ca: ocis.caFile ? await readFile(ocis.caFile) : undefined,
    headers: { "content-length": 2 * half.length },
  });
  // More than the sockets hold, so the server has begun to store it.
  await new Promise((written) => request.on("error", written).write(half, written));
  request.destroy();
}

test.each(["top.txt", "own/a.txt"])(
  "an old version of %s goes, and no neighbour is touched",
  async (path) => {
    await overwriteWithItself(path);
    await expectBackAsSeeded([`update ${path}`]);
  },
);

test.each([
  ["own/inner/deepest/d.txt", ["own/inner/deepest/d.txt"]],
  ["own/b.txt", ["own/a.txt", "own/b.txt", "own/inner/"]],
  ["own/inner/deepest", ["own/inner/c.txt", "own/inner/deepest/"]],
  ["own", ["top.txt", "own/", "testdata/"]],
])("a custom property of %s goes, since all in its folder is made anew", async (path, renewed) => {
  await setProperty(drive, path, NOTE);
  expect(await hasNote(path)).toBe(true);
  await expectBackAsSeeded(renewed.map((item) => `update ${item}`));
  expect(await hasNote(path)).toBe(false);
});

test("what is in a renewed folder is moved over, not uploaded again", async () => {
  const idOf = () => propertiesOf("own/inner/c.txt", '<fileid xmlns="http://owncloud.org/ns"/>');
  const before = await idOf();
  await setProperty(drive, "own", NOTE);
  await account.reset();
  expect([await hasNote("own"), await idOf()]).toEqual([false, before]);
});

test("a change in the folder above hides no custom property, and --deep finds it too", async () => {
  await setProperty(drive, "own/inner/deepest/d.txt", NOTE);
  await drive.must("PUT", "own/extra.txt", "x");
  expect(changesOf(await account.reset({ deep: true }))).toEqual([
    "delete own/extra.txt",
    "update own/inner/deepest/d.txt",
  ]);
  expect(await hasNote("own/inner/deepest/d.txt")).toBe(false);
});

test("with no record of any ETag, every file is checked for versions", async () => {
  await overwriteWithItself("own/a.txt");
  await rm(project.path(".mcptest/accounts"), { recursive: true });
  expect(changesOf(await account.recreate())).toEqual(["update own/a.txt"]);
});

test("the sandbox's storage is closed to other users, and after destroy holds nothing of an included file", async () => {
  const sandbox = project.path(".mcptest/sandbox");
  const holders = async (): Promise<string[]> => {
    const found: string[] = [];
    for (const path of await readdir(sandbox, { recursive: true })) {
      const bytes = await readFile(join(sandbox, path)).catch(() => undefined);
      if (bytes?.includes(PRIVATE)) found.push(path);
    }
    return found;
  };
  await overwriteWithItself("own/a.txt");
  await drive.must("DELETE", "own/inner");
  await breakOffUpload("own/large.bin");
  const paths = await holders();
  expect(paths.length).toBeGreaterThanOrEqual(FILES.length);
  for (const path of paths) expect((await stat(join(sandbox, path.split("/")[0]!))).mode & 0o077).toBe(0);

  await account.destroy();
  expect(await holders()).toEqual([]);
});
