// Clients that share no code with mcptest make random changes, each to another item, and note what they did.
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Item, Kind } from "../../dist/index.js";
import { card, event } from "../support/clients.js";
import { accountForEachTest, brief, unfolded } from "./support.js";

const world = accountForEachTest();
const encode = (path: string) => path.split("/").map(encodeURIComponent).join("/");
const inMaildir = (path: string) => join(world.account.connection.mail.root, path);
const uidOf = (item: Item) => (item as { uid: string }).uid;

/** Gives the line that `brief` should have for it. */
type Act = (item: Item, word: string) => Promise<string>;

const setting =
  (property: string, field: string): Act =>
  async ({ kind, path }, word) => {
    const { radicale } = world.clients;
    const text = unfolded((await radicale.must("GET", encode(path))).text);
    // The first of an event's components that is no time zone is its series.
    const start = text.search(/BEGIN:V(EVENT|TODO|CARD)/);
    const rest = text.slice(start).replace(/^(UID.*\r\n)/m, "$1\0");
    const without = rest.replace(new RegExp(`^${property}[;:].*\r\n`, "m"), "");
    await radicale.must(
      "PUT",
      encode(path),
      text.slice(0, start) + without.replace("\0", `${property}:${word}\r\n`),
    );
    return `updated ${kind} ${path}: ${field}`;
  };

const dav = (make: (uid: string) => string): Record<string, Act> => ({
  async create({ kind, path }, word) {
    await world.clients.radicale.must("PUT", `${dirname(path)}/${word}`, make(word));
    return `created ${kind} ${dirname(path)}/${word}`;
  },
  async delete({ kind, path }) {
    await world.clients.radicale.must("DELETE", encode(path));
    return `deleted ${kind} ${path}`;
  },
  async move({ kind, path }, word) {
    await world.clients.radicale.move(encode(path), `${dirname(path)}/${word}`);
    return `moved ${kind} ${path} > ${dirname(path)}/${word}`;
  },
  extend: setting("X-OWN", "X-OWN"),
});

async function file(from: string, to: string): Promise<void> {
  await mkdir(dirname(inMaildir(to)), { recursive: true });
  await rename(inMaildir(from), inMaildir(to));
}

const ACTS: Record<Kind, Record<string, Act>> = {
  event: { ...dav(event), rename: setting("SUMMARY", "summary") },
  task: {
    ...dav((uid) => event(uid).replaceAll("VEVENT", "VTODO")),
    describe: setting("DESCRIPTION", "description"),
  },
  contact: { ...dav(card), promote: setting("TITLE", "jobTitle") },
  file: {
    async create(_, word) {
      await world.clients.ocis.must("MKCOL", word);
      await world.clients.ocis.must("PUT", `${word}/a`, word);
      return `created file ${word}/a`;
    },
    async delete({ path }) {
      await world.clients.ocis.must("DELETE", encode(path));
      return `deleted file ${path}`;
    },
    async move({ path }, word) {
      await world.clients.ocis.move(encode(path), word);
      return `moved file ${path} > ${word}`;
    },
    async overwrite({ path }, word) {
      await world.clients.ocis.must("PUT", encode(path), `\0${word}`);
      return `updated file ${path}`;
    },
  },
  note: {
    async create(item, word) {
      await world.clients.joplin.must("POST", "notes", {
        title: word,
        parent_id: (item as { notebookUid: string }).notebookUid,
      });
      return `created note ${item.path.slice(0, -(item as { title: string }).title.length)}${word}`;
    },
    async delete(item, word) {
      await world.clients.joplin.must("DELETE", `notes/${uidOf(item)}?permanent=${Number(word.length % 2)}`);
      return `deleted note ${item.path}`;
    },
    async move(item, word) {
      const { id } = (await world.clients.joplin.must("POST", "folders", { title: word })).json;
      await world.clients.joplin.must("PUT", `notes/${uidOf(item)}`, { parent_id: id });
      return `moved note ${item.path} > ${word}/${(item as { title: string }).title}`;
    },
    async retitle(item, word) {
      await world.clients.joplin.must("PUT", `notes/${uidOf(item)}`, { title: word });
      return `updated note ${item.path}: title`;
    },
    async tag(item, word) {
      const { id } = (await world.clients.joplin.must("POST", "tags", { title: word })).json;
      await world.clients.joplin.must("POST", `tags/${id}/notes`, { id: uidOf(item) });
      return `updated note ${item.path}: tags`;
    },
  },
  mail: {
    async create(_, word) {
      await writeFile(inMaildir(`mcp-test-mail/Sent/new/${word}`), `Subject: ${word}\n\n`);
      return `created mail mcp-test-mail/Sent/new/${word}`;
    },
    async delete({ path }) {
      await rm(inMaildir(path));
      return `deleted mail ${path}`;
    },
    async move({ path }, word) {
      const to = path.replace(/\/[^/]+\//, `/${word}/`);
      await file(path, to);
      return `moved mail ${path} > ${to}`;
    },
    async flag({ path }) {
      await file(path, `${path.replace("/new/", "/cur/").replace(/:2,.*/, "")}:2,D`);
      return `updated mail ${path}: flags`;
    },
  },
};

const EDITS = {
  event: { location: "Here" },
  task: { priority: 7 },
  contact: { note: "Mine" },
  note: { created: "2020-01-01" },
  mail: { flags: "T" },
};

const step = fc.record({
  kind: fc.constantFrom(...(Object.keys(ACTS) as Kind[])),
  act: fc.nat(),
  item: fc.nat(),
  arranged: fc.constantFrom("seeded", "seeded", "added", "changed before", "changed after", "removed"),
});

test("changes() names exactly what clients did, whatever the test has arranged around it", async () => {
  const { account } = world;
  const seen = new Set<string>();
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), async (steps) => {
    await world.begin();
    // Two files with the same bytes cannot be told apart once they have moved.
    const untouched = [...new Map(account.manifest.items.map((item) => [item.sha256, item])).values()];
    const expected: string[] = [];
    for (const [index, { kind, arranged, ...numbers }] of steps.entries()) {
      const word = `w${"x".repeat(index % 2)}${index}`;
      const candidates = untouched.filter((item) => item.kind === kind);
      const isAdded = arranged === "added" || candidates.length === 0;
      let item = isAdded
        ? ((await (kind === "file"
            ? account.add.file(`added/${word}`, `added ${word}`)
            : account.add[kind]())) as unknown as Item)
        : untouched.splice(untouched.indexOf(candidates[numbers.item % candidates.length]!), 1)[0]!;
      if (arranged === "removed") {
        await account.remove(item);
        continue;
      }
      const edits = kind === "file" ? `changed ${word}` : EDITS[kind];
      if (arranged === "changed before")
        item = (await account.change(item, edits as never)) as unknown as Item;
      const [name, act] = Object.entries(ACTS[kind])[numbers.act % Object.keys(ACTS[kind]).length]!;
      const line = await act(item, word);
      expected.push(line);
      seen.add(`${kind} ${name}`);
      // Where the test replaces the very thing that the client wrote, nothing of that is left.
      if (arranged === "changed after" && line.startsWith("updated") && kind !== "file" && kind !== "mail")
        await account.change(item, edits as never);
    }
    const found = brief(await account.changes()).map((line) =>
      line.replace(/^(updated file .*): [^:]*$/, "$1"),
    );
    expect(found.sort()).toEqual(expected.sort());
  });
  await fc.assert(property, { seed: 14, numRuns: 15, endOnFailure: true });
  expect(seen.size).toBe(Object.values(ACTS).flatMap(Object.keys).length);
});
