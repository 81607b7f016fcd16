import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account } from "../../../dist/index.js";
import { searchNotes, type Client } from "../../support/clients.js";
import { ALL_OFF, changesOf, Project } from "../../support/project.js";
import { clientsOf } from "../../support/read-back.js";
import { eventually } from "../../support/servers.js";
import { readerPython } from "../../support/tools.js";
import { killAfter, NO_COUNTS, watch } from "./watching.js";

/** Three pages to read, and six batches to write. */
const NOTES = 1100;
const [READ, WRITE] = [/^Joplin: GET \/(mcptest\/)?notes/, /Joplin: (PUT|POST|DELETE) \/(mcptest\/)?notes/];

let project: Project;
let account: Account;
let joplin: Client;

const configure = (notes: number) =>
  project.configure({ ...ALL_OFF, joplin: {}, presets: ["large"], counts: { ...NO_COUNTS, notes } });
const middle = () => account.manifest.get("large-middle-note", "note");

async function countFound(query: string): Promise<number> {
  const found = new Set<string>();
  for (let page = 1, more = true; more; page++) {
    const { json } = await joplin.must("GET", `search?query=${query}&fields=id&order_by=id&page=${page}`);
    for (const { id } of json.items) found.add(id);
    more = json.has_more;
  }
  return found.size;
}

beforeAll(async () => {
  project = await Project.create({}, { generated: false });
  await configure(NOTES);
});
afterAll(() => project.remove());

test("a killed seeding goes on where it was, and every note is found when it returns", async () => {
  await killAfter(project, "recreate", WRITE, 2);
  account = await project.open();
  const { report, count, progress } = await watch((options) => account.recreate(options));
  const created = changesOf(report).filter((change) => /^create .*[^/]$/.test(change)).length;
  expect([created, count(WRITE)]).toEqual([NOTES - 400, 4]);
  expect(progress).toContainEqual(expect.stringMatching(/^Joplin: changes \d+ of \d+, about .+ left$/));
  joplin = clientsOf(account).joplin;
  expect(await countFound("Gartenchronik")).toBe(NOTES);
});

test("a client sees the seeded times, and the notes among the events", async () => {
  const { items } = (await joplin.must("GET", "notes?order_by=updated_time&fields=id,created_time&limit=1"))
    .json;
  const oldest = account.manifest.get("large-oldest-note", "note");
  expect(items).toMatchObject([{ id: oldest.uid, created_time: Date.parse(oldest.created) }]);
  expect((await joplin.must("GET", "events?cursor=0")).json.items).toHaveLength(100);
});

test("with nothing changed, a reset sends one request", async () => {
  expect((await watch((options) => account.reset(options))).count(/^Joplin/)).toBe(1);
});

test.each<[string, () => Promise<unknown>]>([
  ["an edited note", () => joplin.must("PUT", `notes/${middle().uid}`, { body: "damaged" })],
  ["a deleted note", () => joplin.must("DELETE", `notes/${middle().uid}?permanent=1`)],
  ["an added note", () => joplin.must("POST", "notes", { body: "damaged", parent_id: middle().notebookUid })],
])("%s is repaired without reading the others", async (_, damage) => {
  await damage();
  const { report, count } = await watch((options) => account.reset(options));
  expect([report.changes.length, count(READ), count(WRITE)]).toEqual([1, 2, 1]);
  expect([await searchNotes(joplin, middle().marker!), await searchNotes(joplin, "damaged")]).toEqual([
    [middle().uid],
    [],
  ]);
  const deep = await watch((options) => account.verify({ ...options, deep: true }));
  expect([deep.report.changes, deep.count(READ)]).toEqual([[], 3]);
});

test("the removal of a tag that many notes have tells how far it has come", async () => {
  const { id } = (await joplin.must("POST", "tags", { title: "extra" })).json;
  for (const { uid } of account.manifest.ofKind("note").slice(0, 30))
    await joplin.must("POST", `tags/${id}/notes`, { id: uid });
  const { progress } = await watch((options) => account.reset(options));
  expect(progress).toContainEqual(expect.stringMatching(/^Joplin: untagged notes \d+ of 30, about .+ left$/));
});

test("a write by another process, which the journal misses, is found too", async () => {
  const script = "import sqlite3, sys\nwith sqlite3.connect(sys.argv[1]) as db: db.execute(sys.argv[2])";
  const database = project.path(".mcptest/sandbox/joplin-mcptest/database.sqlite");
  const edit = `UPDATE notes SET body = 'damaged' WHERE id = '${middle().uid}'`;
  execFileSync(await readerPython(), ["-c", script, database, edit]);
  expect(changesOf(await account.reset())).toEqual([`update ${middle().path}`]);
});

test("surplus notes go in bulk, and notes that a killed Joplin had not indexed are found", async () => {
  await configure(500);
  account = await project.open();
  const { report, count } = await watch((options) => account.reset(options));
  expect([changesOf(report, "joplin").length, count(WRITE), await countFound("Gartenchronik")]).toEqual([
    600, 3, 500,
  ]);

  await configure(NOTES);
  await killAfter(project, "reset", WRITE, 1);
  process.kill((await account.status()).targets[0]!.pid!, "SIGKILL");
  await eventually(async () => (await account.status()).targets[0]!.running === false);
  expect(changesOf(await project.must("reset"), "joplin")).toHaveLength(400);
  expect(await countFound("Gartenchronik")).toBe(NOTES);
});
