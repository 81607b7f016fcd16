// Each oddity of the note quirks, as a plain client sees it on a real Joplin.
import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Account, ExpectOf, ItemOf } from "../../../dist/index.js";
import { searchNotes, type Client } from "../../support/clients.js";
import { ALL_OFF, changesOf, Project } from "../../support/project.js";
import { checksum, clientsOf } from "../../support/read-back.js";
import { readerPython } from "../../support/tools.js";

type Note = ItemOf<"note"> & { expect: ExpectOf<"note"> };
type Row = Record<string, string>;

let project: Project;
let account: Account;
let joplin: Client;

beforeAll(async () => {
  project = await Project.create({ ...ALL_OFF, joplin: {}, presets: ["quirks"] }, { generated: false });
  account = await project.open();
  await account.recreate({ only: ["joplin"] });
  joplin = clientsOf(account).joplin;
});
afterAll(() => project.remove());

const get = async (path: string) => (await joplin.must("GET", path)).json;
const notes = () => account.manifest.ofKind("note") as Note[];
const bodyOf = async ({ uid }: Note): Promise<string> => (await get(`notes/${uid}?fields=body`)).body;
const idsOf = (rows: Row[]) => rows.map(({ id }) => id);

async function everyPage(path: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (let page = 1, more = true; more; page++) {
    const { items, has_more } = await get(`${path}${path.includes("?") ? "&" : "?"}page=${page}`);
    rows.push(...items);
    more = has_more;
  }
  return rows;
}

async function pdfText(input: Buffer): Promise<string> {
  const script =
    "import io, sys, pypdf; print(pypdf.PdfReader(io.BytesIO(sys.stdin.buffer.read())).pages[0].extract_text())";
  return execFileSync(await readerPython(), ["-c", script], { input, encoding: "utf8" });
}

/** Each is given the marked notes of its quirk, one at a time, and all of them. */
const PROBES: Record<string, (note: Note, family: Note[]) => Promise<void>> = {
  "more-than-one-page": async ({ uid, notebookUid, expect: { notebookSize } }) => {
    for (const field of ["id", "title", "updated_time", "user_created_time", "user_updated_time"]) {
      for (const direction of ["ASC", "DESC"]) {
        const ids = idsOf(
          await everyPage(`folders/${notebookUid}/notes?order_by=${field}&order_dir=${direction}`),
        );
        expect(new Set(ids).size).toBe(notebookSize);
        expect(ids.indexOf(uid), `${field} ${direction}`).toBeGreaterThanOrEqual(100);
      }
    }
  },
  "notebooks-share-name": async ({ uid, notebookUid, expect: { notebookNamesakes } }) => {
    const folders = new Map((await everyPage("folders")).map((row) => [row.id!, row]));
    const pathOf = ({ title, parent_id }: Row): string =>
      parent_id ? `${pathOf(folders.get(parent_id)!)}/${title}` : title!;
    const own = folders.get(notebookUid)!;
    const others = [...folders.values()].filter((row) => row !== own && row.title === own.title);
    expect(others).toHaveLength(1);
    expect(others.map(pathOf)).toEqual(notebookNamesakes);
    expect(others[0]!.parent_id).not.toBe(own.parent_id);
    expect(idsOf(await everyPage(`folders/${notebookUid}/notes`))).toEqual([uid]);
  },
  "notes-share-title": async ({ uid, title, notebookUid, expect: { namesakes } }) => {
    const rows = await everyPage(`folders/${notebookUid}/notes?fields=id,title,body`);
    const same = rows.filter((row) => row.title === title);
    const others = namesakes!.map((id) => account.manifest.get(id, "note").uid);
    expect(idsOf(same).sort()).toEqual([uid, ...others].sort());
    expect(new Set(same.map(({ body }) => body)).size).toBe(3);
  },
  "trashed-note": async (note, family) => {
    const { deleted_time, parent_id } = await get(`notes/${note.uid}?fields=deleted_time,parent_id`);
    const found = await searchNotes(joplin, note.marker!);
    expect([deleted_time, found]).toEqual(
      note.expect.unlisted ? [Date.parse(note.trashed!), []] : [0, [note.uid]],
    );
    const listed = family.filter(({ expect }) => !expect.unlisted).map(({ uid }) => uid);
    expect(listed).toHaveLength(family.length - 1);
    expect(idsOf(await everyPage(`folders/${parent_id}/notes`))).toEqual(listed);
    expect(idsOf(await everyPage("notes?include_deleted=1"))).toContain(note.uid);
  },
  "content-only-in-attachment": async (note) => {
    const [, id] = /^\[[^\]]+\]\(:\/(\w{32})\)$/.exec(await bodyOf(note))!;
    const { name, mediaType } = note.expect.attachments[0]!;
    expect(await everyPage(`notes/${note.uid}/resources?fields=id,title,mime`)).toMatchObject([
      { id, title: name, mime: mediaType },
    ]);
    const { body } = await joplin.must("GET", `resources/${id}/file`);
    for (const passage of note.expect.attachmentText!) {
      expect(await pdfText(body)).toContain(passage);
      expect(await searchNotes(joplin, `"${passage}"`)).toEqual([]);
    }
  },
  "dangling-resource-link": async (note) => {
    const linked = [...(await bodyOf(note)).matchAll(/\(:\/([0-9a-f]{32})\)/g)].map(([, id]) => id);
    expect(linked).toHaveLength(2);
    expect(linked).toEqual(note.expect.brokenLinks);
    for (const path of linked.flatMap((id) => [`notes/${id}`, `resources/${id}`, `folders/${id}`]))
      expect((await joplin.send("GET", path)).status).toBe(404);
  },
  "html-note": async ({ uid }) => {
    expect(await get(`notes/${uid}?fields=markup_language`)).toMatchObject({ markup_language: 2 });
  },
  "todo-zero-timestamps": async ({ uid, expect: { todo, absent } }) => {
    const row = await get(`notes/${uid}?fields=is_todo,todo_due,todo_completed`);
    expect(row).toMatchObject({ is_todo: 1, todo_due: 0, todo_completed: 0 });
    expect(todo).toEqual({ due: null, done: false });
    expect(absent).toContain(new Date(row.todo_due).toISOString().slice(0, 10));
  },
  "emoji-at-snippet-cut": async (note, family) => {
    const splits = (body: string, length: number) => /[\uD800-\uDBFF]$/.test(body.slice(0, length));
    const own = await bodyOf(note);
    expect([100, 101].map((length) => splits(own, length))).toEqual(
      [3001, 3000].map((length) => splits(own, length)),
    );
    const bodies = await Promise.all(family.map(bodyOf));
    for (let length = 20; length <= 2000; length++)
      expect(bodies.filter((body) => splits(body, length))).toHaveLength(1);
    expect(note.expect.wellFormedPreview).toBe(true);
  },
  "cjk-text-without-spaces": async (note) => {
    const [term] = note.expect.foundBy!;
    expect(await bodyOf(note)).toMatch(new RegExp(`[\\p{L}\\p{M}]${term}\\p{L}`, "u"));
    expect(await searchNotes(joplin, term!)).toEqual([note.uid]);
  },
};

test("every quirk among the notes has a probe, and a main note with its name", () => {
  const quirks = new Set(notes().map(({ quirk }) => quirk!));
  expect([...quirks].sort()).toEqual(Object.keys(PROBES).sort());
  for (const quirk of quirks) expect(account.manifest.get(quirk, "note")).toHaveProperty("marker");
});

test.each(Object.keys(PROBES))("Joplin shows the oddity of %s", async (name) => {
  const family = notes().filter(({ quirk, marker }) => quirk === name && marker);
  expect(family).not.toEqual([]);
  for (const note of family) {
    expect(await bodyOf(note)).toBe(note.expect.body);
    if (!note.expect.unlisted) expect(await searchNotes(joplin, note.marker!)).toEqual([note.uid]);
    await PROBES[name]!(note, family);
  }
});

test("the note stays in the trash when Joplin starts, although it has lain there for over 90 days", async () => {
  await account.stop();
  expect(changesOf(await account.reset({ only: ["joplin"] }))).toEqual([]);
});

test("a reset puts a restored note back into the trash, and tells namesakes apart", async () => {
  const [trashed, first, second, archived, other] = [
    "trashed-note",
    "notes-share-title",
    "notes-share-title-second",
    "notebooks-share-name",
    "notebooks-share-name-other",
  ].map((id) => account.manifest.get(id) as Note) as [Note, Note, Note, Note, Note];
  const read = async () =>
    checksum(
      JSON.stringify([
        await everyPage("notes?include_deleted=1&order_by=id&fields=id,parent_id,body,deleted_time"),
        await everyPage("folders?order_by=id"),
        await searchNotes(joplin, trashed.marker!),
      ]),
    );
  const seeded = await read();
  await joplin.must("PUT", `notes/${trashed.uid}`, { deleted_time: 0 });
  await joplin.must("PUT", `notes/${second.uid}`, { body: first.expect.body });
  await joplin.must("PUT", `folders/${archived.notebookUid}`, { parent_id: other.notebookUid });
  expect(changesOf(await account.reset({ only: ["joplin"] }))).toEqual(
    [trashed.path, second.path, "Quirks/Club/Archive/"].map((item) => `update ${item}`).sort(),
  );
  expect(await read()).toBe(seeded);

  for (const query of ["", "?permanent=1"]) {
    const club = (await get(`folders/${archived.notebookUid}`)).parent_id;
    for (const path of [`folders/${club}`, `folders/${trashed.notebookUid}`, `notes/${trashed.uid}`])
      await joplin.must("DELETE", path + query);
    await account.reset({ only: ["joplin"] });
    expect(await read()).toBe(seeded);
  }
  expect(await account.verify({ only: ["joplin"], deep: true })).toMatchObject({ ok: true });
});
