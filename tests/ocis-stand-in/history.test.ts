import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { type Account, createUser, start } from "./support.js";

let anna: Account;
let blobs: () => Promise<string[]>;
beforeEach(async () => {
  const standIn = await start();
  blobs = () => readdir(join(standIn.folder, "blobs"));
  anna = await createUser(standIn);
  await anna.fill({ "a/": "", "a/b/": "", "a/b/deep.txt": "deep", "a/b/other.txt": "other" });
});

async function deleted(path: string): Promise<string> {
  expect(await anna.status("DELETE", path)).toBe(204);
  const items = await anna.list(anna.trash);
  return items.find(({ found }) => found["trashbin-original-location"] === path)!.href;
}

describe("the trash", () => {
  test("a restored folder has its ids, ETags and contents again", async () => {
    const before = await anna.snapshot("a/b");
    expect(await anna.transfer("MOVE", await deleted("a/b"), "a/b")).toBe(201);
    expect(await anna.snapshot("a/b")).toEqual(before);
    expect(await anna.names(anna.trash)).toEqual([]);
  });

  test("one file can be listed in, and restored from, a deleted folder", async () => {
    const folder = await deleted("a/b");
    const [file] = await anna.list(folder);
    expect(file!.found).toMatchObject({
      "trashbin-original-location": "a/b/deep.txt",
      getcontentlength: "4",
    });
    expect(await anna.transfer("MOVE", file!.href, "back.txt")).toBe(201);
    expect(await anna.read("back.txt")).toBe("deep");
    expect(await anna.names(folder)).toEqual(["other.txt"]);
  });

  test("a deleted file is out of reach by its id", async () => {
    const { fileid } = await anna.stat("a/b/deep.txt");
    await deleted("a");
    expect(await anna.status("GET", `/dav/spaces/${fileid}`)).toBe(404);
  });

  test("purging frees the disk, versions included, and moves no ETag", async () => {
    await anna.put("a/b/deep.txt", "second");
    const file = await deleted("a/b/deep.txt");
    await deleted("a");
    const root = await anna.stat("");
    expect(await anna.status("DELETE", file)).toBe(204);
    expect(await anna.status("DELETE", file)).toBe(404);
    expect(await anna.names("/remote.php/dav/trash-bin/anna")).toEqual(["a"]);
    expect(await blobs()).toHaveLength(1);
    expect(await anna.status("DELETE", anna.trash)).toBe(204);
    expect(await blobs()).toEqual([]);
    expect(await anna.stat("")).toEqual(root);
  });

  test("the root cannot be deleted, nor a live item through the trash", async () => {
    const liveId = (await anna.stat("a")).fileid!.split("!")[1];
    expect(await anna.status("DELETE", "")).toBe(405);
    expect(await anna.status("DELETE", `${anna.trash}/${liveId}`)).toBe(404);
    expect(await anna.read("a/b/deep.txt")).toBe("deep");
  });
});

describe("versions", () => {
  test("restoring one swaps it with the current content", async () => {
    const contents = async () =>
      Promise.all((await anna.versions("a/b/deep.txt")).map(({ href }) => anna.read(href)));
    await anna.put("a/b/deep.txt", "second");
    await anna.put("a/b/deep.txt", "the third");
    expect(await contents()).toEqual(["deep", "second"]);
    const [oldest] = await anna.versions("a/b/deep.txt");
    expect(await anna.status("COPY", oldest!.href)).toBe(204);
    expect(await anna.read("a/b/deep.txt")).toBe("deep");
    expect(await contents()).toEqual(["second", "the third"]);
    expect((await anna.stat("")).size).toBe("9");
  });

  test("after an overwrite that kept the mtime, only a delete makes the file writable again", async () => {
    const mtime = { "x-oc-mtime": "1750000000" };
    await anna.put("stuck", "one", mtime);
    expect(await anna.put("stuck", "two", mtime)).toBe(204);
    expect(await anna.put("stuck", "three")).toBe(500);
    await deleted("stuck");
    expect(await anna.put("stuck", "three", mtime)).toBe(201);
    expect(await anna.versions("stuck")).toEqual([]);
  });
});
