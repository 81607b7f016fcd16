import { chmod, readdir, stat } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account, ItemOf } from "../../dist/index.js";
import { searchNotes, uploadResource, type Client } from "../support/clients.js";
import { ALL_OFF, Project } from "../support/project.js";
import { checksum, clientsOf, readJoplin, type Snapshot } from "../support/read-back.js";
import { expectRepair } from "../support/repair.js";
import { eventually } from "../support/servers.js";

const [A, B] = ["a".repeat(32), "b".repeat(32)];
const PROFILE = ".mcptest/sandbox/joplin-mcptest";

let project: Project;
let account: Account;
let joplin: Client;
let seeded: Snapshot;
let note: ItemOf<"note">;
let found: string[][];

const notes = () => account.manifest.ofKind("note");
const read = () => readJoplin(joplin, [note.marker!, "damaged"]);
const untagged = () => notes().find(({ tags }) => tags.length === 0)!;
const linksOf = ({ tags, path }: ItemOf<"note">) => tags.map(({ title }) => `create tag ${title} on ${path}`);

beforeAll(async () => {
  // The name shows that the path stays text on its way through the shell and NODE_OPTIONS.
  project = await Project.create({ ...ALL_OFF, joplin: {} }, { name: `it's "a" $HOME 100% größe` });
  account = await project.open();
  await account.recreate();
  joplin = clientsOf(account).joplin;
  found = await Promise.all(notes().map(({ marker }) => searchNotes(joplin, marker!)));
  note = notes().find(({ attachments, tags }) => attachments.length > 0 && tags.length > 0)!;
  seeded = await read();
});
afterAll(() => project.remove());

test("search finds every note as soon as recreate returns", () => {
  expect(found).toEqual(notes().map(({ uid }) => [uid]));
});

test("the profile holds the manifest's notes, tags and attachments", async () => {
  const live = (seeded.notes as Record<string, string>[]).map((row) => [
    row.id,
    row.title,
    row.parent_id,
    checksum(row.body!),
    Boolean(row.is_todo),
  ]);
  expect(live).toEqual(
    notes()
      .map((item) => [item.uid, item.title, item.notebookUid, item.sha256, Boolean(item.todo)])
      .sort(),
  );
  expect((seeded.notebooks as { title: string }[]).map(({ title }) => title).sort()).toEqual([
    "Inbox",
    "MCP Test",
  ]);
  const [{ uid, title, sha256, mediaType }] = note.attachments as [(typeof note.attachments)[0]];
  expect(seeded[`resource ${uid}`]).toMatchObject({ title, sha256, mime: mediaType });
  expect(await searchNotes(joplin, `tag:${note.tags[0]!.title}`)).toContain(note.uid);
  expect(JSON.parse(await project.read(`${PROFILE}/settings.json`))).toMatchObject({
    "sync.target": 0,
  });
});

test("search follows each write at once", async () => {
  await joplin.must("POST", "notes", { id: A, title: "New", body: "firstword", parent_id: note.notebookUid });
  expect(await searchNotes(joplin, "firstword")).toEqual([A]);
  await joplin.must("PUT", `notes/${A}`, { body: "secondword" });
  expect([await searchNotes(joplin, "firstword"), await searchNotes(joplin, "secondword")]).toEqual([
    [],
    [A],
  ]);
  await expectRepair(account, ["delete note New"], read, seeded);
});

test.each<[string, () => Promise<unknown>, () => string[]]>([
  [
    "an edited note",
    () => joplin.must("PUT", `notes/${note.uid}`, { body: "damaged" }),
    () => [`update ${note.path}`],
  ],
  ["a trashed note", () => joplin.must("DELETE", `notes/${note.uid}`), () => [`update ${note.path}`]],
  [
    "a deleted note",
    () => joplin.must("DELETE", `notes/${note.uid}?permanent=1`),
    () => [`create ${note.path}`, ...linksOf(note)],
  ],
  [
    "extra notes in the trash and in conflict",
    async () => {
      for (const id of [A, B])
        await joplin.must("POST", "notes", { id, title: id[0], parent_id: note.notebookUid });
      await joplin.must("DELETE", `notes/${A}`);
      await joplin.must("PUT", `notes/${B}`, { is_conflict: 1 });
    },
    () => ["delete note a", "delete note b"],
  ],
  [
    "a note moved into notebooks that lie inside each other",
    async () => {
      await joplin.must("POST", "folders", { id: A, title: "a", parent_id: B });
      await joplin.must("POST", "folders", { id: B, title: "b", parent_id: A });
      await joplin.must("PUT", `notes/${note.uid}`, { parent_id: A });
    },
    () => ["delete notebook a", "delete notebook b", `update ${note.path}`],
  ],
  [
    "a lost tag link and an extra tag",
    async () => {
      await joplin.must("POST", "tags", { id: A, title: "extra" });
      await joplin.must("POST", `tags/${A}/notes`, { id: note.uid });
      await joplin.must("DELETE", `tags/${note.tags[0]!.uid}/notes/${note.uid}`);
    },
    () => ["delete tag extra", linksOf(note)[0]!],
  ],
  [
    "a seeded tag on a note that has none",
    () => joplin.must("POST", `tags/${note.tags[0]!.uid}/notes`, { id: untagged().uid }),
    () => [`delete tag ${note.tags[0]!.title} on ${untagged().path}`],
  ],
  [
    "a tag whose title another has taken",
    async () => {
      await joplin.must("PUT", `tags/${note.tags[0]!.uid}`, { title: "renamed" });
      await joplin.must("POST", "tags", { title: note.tags[0]!.title });
    },
    () => [`delete tag ${note.tags[0]!.title}`, `update tag ${note.tags[0]!.title}`],
  ],
  [
    "an attachment that a failed upload has overwritten",
    async () => {
      expect((await uploadResource(joplin, note.attachments[0]!.uid, "damaged")).status).toBe(500);
      expect((await uploadResource(joplin, A, "extra")).status).toBe(200);
    },
    () => [`update attachment ${note.attachments[0]!.title}`, "delete attachment upload.txt"],
  ],
])("reset repairs %s", async (_, damage, changes) => {
  await damage();
  await expectRepair(account, changes(), read, seeded);
});

test.each(["", "?permanent=1"])("reset restores a notebook after DELETE%s", async (query) => {
  await joplin.must("DELETE", `folders/${note.notebookUid}${query}`);
  await account.reset();
  expect(await read()).toEqual(seeded);
});

test("no copy of an upload stays, whether Joplin takes it or not, and reset clears older ones", async () => {
  const uploads = () => readdir(project.path(PROFILE, "mcptest-tmp"));
  for (const status of [200, 500]) expect((await uploadResource(joplin, A, "extra")).status).toBe(status);
  expect(await uploads()).toEqual([]);
  await project.write(`${PROFILE}/mcptest-tmp/older.pdf`, "x");
  await account.reset();
  expect(await uploads()).toEqual([]);
});

test("the profile is closed to git and to other users, and reset closes it again", async () => {
  const [attachment] = await readdir(project.path(PROFILE, "resources"));
  const paths = ["", "database.sqlite", `resources/${attachment}`].map((path) => project.path(PROFILE, path));
  const modes = () => Promise.all(paths.map(async (path) => (await stat(path)).mode & 0o077));
  expect([await modes(), await project.read(`${PROFILE}/.gitignore`)]).toEqual([[0, 0, 0], "*\n"]);
  for (const path of paths) await chmod(path, 0o755);
  await expectRepair(account, ["update mode of profile"], read, seeded);
  expect(await modes()).toEqual([0, 0, 0]);
});

test("stop loses no write that Joplin has acknowledged", async () => {
  const write = () => joplin.must("POST", "notes", { title: "burst", parent_id: note.notebookUid });
  await Promise.all(Array.from({ length: 60 }, write));
  await account.stop();
  expect((await account.reset()).changes).toHaveLength(60);
});

test("after a kill, search holds nothing that a test wrote", async () => {
  await Promise.all(notes().map(({ uid }) => joplin.must("PUT", `notes/${uid}`, { body: "damaged" })));
  process.kill((await account.status()).targets[0]!.pid!, "SIGKILL");
  await eventually(async () => (await account.status()).targets[0]!.running === false);
  await account.reset();
  expect(await read()).toEqual(seeded);
});
