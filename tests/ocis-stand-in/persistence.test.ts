import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startStandIn } from "../../sandbox/ocis-stand-in/server.js";
import { Store } from "../../sandbox/ocis-stand-in/store/store.js";
import {
  type Account,
  ADMIN_PASSWORD,
  asAdmin,
  createUser,
  graph,
  start,
  temporaryFolder,
} from "./support.js";

async function everythingOf(account: Account) {
  return {
    files: await account.snapshot(),
    trash: await account.list(account.trash),
    versions: await account.versions("a/kept"),
    note: await account.stat("a", "<x:note/>"),
    links: (await account.graph("GET", "v1beta1/me/drive/sharedByMe")).json.value[0].permissions[0].id,
  };
}

test("a restart keeps ids, ETags, properties, versions, links and the trash", async () => {
  const standIn = await start();
  const anna = await createUser(standIn);
  await anna.fill({ "a/": "", "a/kept": "old", "a/deleted": "deleted", empty: "" });
  await anna.put("a/kept", "new");
  await anna.status("DELETE", "a/deleted");
  await anna.proppatch("a", "set", "<x:note>hello</x:note>");
  const item = `v1beta1/drives/${anna.driveId}/items/${(await anna.stat("a")).fileid}`;
  await anna.graph("POST", `${item}/createLink`, { type: "view", password: "Link-pass-1" });
  const before = await everythingOf(anna);
  await standIn.close();

  anna.server = await start(standIn.folder);
  expect(await everythingOf(anna)).toEqual(before);
  expect(await anna.read(before.versions[0]!.href)).toBe("old");
  const journal = await readFile(join(standIn.folder, "journal.jsonl"), "utf8");
  for (const secret of [ADMIN_PASSWORD, anna.password, "Link-pass-1"]) expect(journal).not.toContain(secret);
});

test("a deleted user leaves no content and no name of a file on the disk", async () => {
  const standIn = await start();
  const anna = await createUser(standIn);
  await anna.fill({ "diagnosis.txt": "private" });
  await asAdmin(standIn, "DELETE", `v1.0/users/${anna.id}`);
  expect(await readdir(join(standIn.folder, "blobs"))).toEqual([]);
  expect(await readFile(join(standIn.folder, "journal.jsonl"), "utf8")).not.toContain("diagnosis");
});

test("a new admin password replaces the old one", async () => {
  const first = await start();
  await first.close();
  const second = await startStandIn({ folder: first.folder, port: 0, adminPassword: "another" });
  const logins = [
    await asAdmin(second, "GET", "v1.0/me"),
    await graph(second, "admin:another", "GET", "v1.0/me"),
  ];
  await second.close();
  expect(logins.map(({ status }) => status)).toEqual([401, 200]);
});

test("a second stand-in stays out of a folder that is in use", async () => {
  const { folder } = await start();
  await expect(start(folder)).rejects.toThrow("Another oCIS stand-in is using");
});

const link = (id: string, created = 0) => ({ id, item: "größe", created, type: "view", displayName: "" });

function withStore<T>(folder: string, work: (store: Store) => T): T {
  const store = new Store(folder);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

test("a journal cut at any byte gives whole transactions, and takes new ones", async () => {
  const folder = await temporaryFolder();
  const path = join(folder, "journal.jsonl");
  const add = (...ids: string[]) =>
    withStore(folder, (store) => store.transaction(() => ids.map((id) => store.links.put(link(id)))));
  add("a", "b");
  add("c", "d");
  const whole = await readFile(path);
  const seen = new Set<string>();
  for (let length = 0; length <= whole.length; length++) {
    await writeFile(path, whole.subarray(0, length));
    add("!");
    seen.add(withStore(folder, ({ links }) => links.all().map(({ id }) => id)).join(""));
  }
  expect([...seen]).toEqual(["!", "ab!", "abcd!"]);
});

test("the journal does not grow with the number of changes", async () => {
  const folder = await temporaryFolder();
  withStore(folder, (store) => {
    store.transaction(() => store.links.put(link("early")));
    for (let count = 1; count <= 10_100; count++)
      store.transaction(() => store.links.put(link("busy", count)));
  });
  expect((await stat(join(folder, "journal.jsonl"))).size).toBeLessThan(100_000);
  expect(withStore(folder, ({ links }) => links.all())).toEqual([link("early"), link("busy", 10_100)]);
});

test.each([
  ["is damaged in line 2", (text: string) => text.replace("\n", "\n?")],
  ["has another format", (text: string) => text.replace('"format":1', '"format":2')],
])("a journal that %s stops the start and costs no file", async (cause, damage) => {
  const standIn = await start();
  await (await createUser(standIn)).fill({ kept: "kept" });
  await standIn.close();
  const path = join(standIn.folder, "journal.jsonl");
  await writeFile(path, damage(await readFile(path, "utf8")));
  await expect(start(standIn.folder)).rejects.toThrow(cause);
  expect(await readdir(join(standIn.folder, "blobs"))).toHaveLength(1);
});
