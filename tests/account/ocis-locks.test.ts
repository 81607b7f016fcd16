// A WebDAV lock never ends by itself, and moves no ETag.
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../dist/index.js";
import type { Client } from "../support/clients.js";
import { ALL_OFF, changesOf, Project, SANDBOX_OCIS } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";
import { shareFolder } from "../support/servers.js";

const CSV = "testdata/text/messwerte.csv";
const ZIP = "testdata/archives";
const LOCK =
  '<lockinfo xmlns="DAV:"><lockscope><exclusive/></lockscope><locktype><write/></locktype></lockinfo>';
let project: Project;
let account: Account;
let drive: Client;

const lock = (path: string, client = drive) => client.must("LOCK", path, LOCK);
const isLocked = async (path: string) =>
  (
    await drive.must("PROPFIND", path, '<propfind xmlns="DAV:"><prop><lockdiscovery/></prop></propfind>', {
      depth: "0",
    })
  ).text.includes("locktoken");
const idOf = async (path: string) =>
  /fileid>([^<]+)</.exec((await drive.must("PROPFIND", path, undefined, { depth: "0" })).text)![1]!;
const run = async (...command: string[]) => changesOf(await project.must(...command), "ocis");

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, ocis: SANDBOX_OCIS, people: ["colleague"] });
  account = await project.open();
  await account.recreate();
  drive = clientsOf(account).ocis;
});
afterAll(() => project.remove());

test("locks on a changed file and on a new folder are ended, and then every other too", async () => {
  await drive.must("PUT", CSV, "changed");
  await drive.must("MKCOL", "new");
  await drive.must("PUT", "new/inner.txt", "x");
  for (const path of [CSV, "new", "new/inner.txt", ZIP, ""]) await lock(path);
  const ended = ["new", ZIP, CSV, "the drive"].map((path) => `delete lock on ${path}`);
  expect(await run("reset")).toEqual([...ended, "delete new/", `update ${CSV}`]);
  expect([await run("verify", "--deep"), await isLocked(ZIP), await isLocked("")]).toEqual([
    [],
    false,
    false,
  ]);
});

test("a lock beside a change leads to those in folders that have not changed", async () => {
  const far = account.manifest.get("text-pdf").path;
  await drive.must("PUT", "testdata/text/new.txt", "x");
  for (const path of [CSV, far]) await lock(path);
  expect(await run("reset")).toEqual([
    `delete lock on ${far}`,
    `delete lock on ${CSV}`,
    "delete testdata/text/new.txt",
  ]);
});

test.each<[string, () => Promise<unknown>, string[]]>([
  ["recreate", () => lock(CSV), ["recreate"]],
  ["reset --deep", () => lock(CSV), ["reset", "--deep"]],
  [
    "a reset after a failed test",
    () => account.beginTest().then(async (turn) => (await lock(CSV), turn.end({ failed: true }))),
    ["reset"],
  ],
  [
    "a reset after a test that was killed",
    async () => {
      await project.run("exec", "--", "sh", "-c", "kill -KILL $PPID");
      await lock(CSV);
    },
    ["reset"],
  ],
])("%s unlocks a file that is as seeded, and leaves the file", async (_, locking, command) => {
  await locking();
  const { etag } = (await drive.must("GET", CSV)).headers;
  expect(await run(...command)).toEqual([`delete lock on ${CSV}`]);
  expect([await isLocked(CSV), (await drive.must("GET", CSV)).headers.etag]).toEqual([false, etag]);
});

test("once a process has met a lock, it looks for them before every test", async () => {
  for (const failed of [true, false, false]) {
    const turn = await account.beginTest();
    expect(await isLocked(CSV)).toBe(false);
    await lock(CSV);
    await turn.end({ failed });
  }
  expect(changesOf(await account.reset())).toEqual([`delete lock on ${CSV}`]);
});

test("another user's lock goes with its folder, which is seeded anew", async () => {
  const theirs = clientsOf(account.person("colleague") as never).ocis;
  await shareFolder(drive, "testdata/text", theirs);
  // oCIS takes no lock through Shares/.
  await lock("messwerte.csv", theirs.at(`/dav/spaces/${await idOf("testdata/text")}/`));
  expect(await run("reset")).toEqual([`delete lock on ${CSV}`, "delete share of text"]);
  expect([await isLocked(CSV), await run("verify", "--deep")]).toEqual([false, []]);
});
