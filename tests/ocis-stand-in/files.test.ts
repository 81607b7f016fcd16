import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { beforeEach, describe, expect, test } from "vitest";
import { type Account, createUser, start } from "./support.js";

let anna: Account;
beforeEach(async () => {
  anna = await createUser(await start());
  await anna.fill({ "a/": "", "a/b/": "", "a/b/deep.txt": "deep", "c/": "", "top.txt": "0123456789" });
});

describe("uploads and downloads", () => {
  test("a large body comes back whole, with the checksums that zlib and OpenSSL compute", async () => {
    const data = Buffer.alloc(8 * 1024 * 1024 + 1, Buffer.from([255, 254, 253, 0, 255, 255, 128]));
    const hash = (algorithm: string) => createHash(algorithm).update(data).digest("hex");
    const adler = deflateSync(data).subarray(-4).toString("hex");
    expect(await anna.put("large.bin", data, { "oc-checksum": `Adler32:${adler}` })).toBe(201);
    expect((await anna.stat("large.bin")).checksums).toBe(
      `checksum(SHA1:${hash("sha1")} MD5:${hash("md5")} ADLER32:${adler})`,
    );
    expect((await anna.send("GET", "large.bin")).bytes.equals(data)).toBe(true);
  });

  test("a wrong checksum leaves the old content", async () => {
    expect(await anna.put("top.txt", "new", { "oc-checksum": "MD5:00" })).toBe(400);
    expect(await anna.read("top.txt")).toBe("0123456789");
  });

  test("If-Match with the current ETag overwrites, once", async () => {
    const headers = { "if-match": (await anna.stat("top.txt")).getetag! };
    expect([await anna.put("top.txt", "one", headers), await anna.put("top.txt", "two", headers)]).toEqual([
      204, 409,
    ]);
  });

  test("of uploads that race for one name, one creates the file and the rest overwrite it", async () => {
    const statuses = await Promise.all(["1", "22", "333", "4444"].map((body) => anna.put("c/race", body)));
    expect(statuses.sort()).toEqual([201, 204, 204, 204]);
    expect(await anna.names("c")).toEqual(["race"]);
    expect((await anna.stat("c")).size).toBe(String((await anna.read("c/race")).length));
  });

  test("ranges", async () => {
    const get = async (range: string) => {
      const { status, headers, body } = await anna.send("GET", "top.txt", { headers: { range } });
      return [status, headers["content-range"], body];
    };
    expect(await get("bytes=7-")).toEqual([206, "bytes 7-9/10", "789"]);
    expect(await get("bytes=-2")).toEqual([206, "bytes 8-9/10", "89"]);
    expect(await get("bytes=8-99")).toEqual([206, "bytes 8-9/10", "89"]);
    expect(await get("bytes=10-")).toEqual([416, "bytes */10", ""]);
    expect(await get("lines=1-2")).toEqual([416, "bytes */10", ""]);
  });

  test("HEAD gives the size and the type that the extension implies", async () => {
    await anna.put("Song.WAV", "abc", { "content-type": "text/plain" });
    expect(await anna.send("HEAD", "Song.WAV")).toMatchObject({
      status: 200,
      headers: { "content-length": "3", "content-type": "audio/x-wav" },
    });
  });

  test("a file id addresses the file wherever it moves", async () => {
    const { fileid } = await anna.stat("a/b/deep.txt");
    await anna.transfer("MOVE", "a/b", "c/b");
    expect(await anna.read(`/dav/spaces/${fileid}`)).toBe("deep");
  });
});

describe("MOVE and COPY", () => {
  test("a move keeps the id, the ETag and the mtime", async () => {
    const { fileid, getetag, getlastmodified } = await anna.stat("a/b");
    expect(await anna.transfer("MOVE", "a/b", "c/renamed")).toBe(201);
    expect(await anna.stat("c/renamed")).toMatchObject({ fileid, getetag, getlastmodified });
  });

  test("a move puts what it replaces in the trash, and a copy leaves a version", async () => {
    expect(await anna.transfer("COPY", "a/b/deep.txt", "top.txt")).toBe(204);
    expect(await anna.versions("top.txt")).toHaveLength(1);
    expect(await anna.names(anna.trash)).toEqual([]);
    expect(await anna.transfer("MOVE", "c", "top.txt")).toBe(204);
    expect(await anna.names(anna.trash)).toEqual(["top.txt"]);
  });

  test("a copy outlives its original", async () => {
    await anna.transfer("COPY", "a", "c/copy");
    await anna.status("DELETE", "a");
    await anna.status("DELETE", anna.trash);
    expect(await anna.read("c/copy/b/deep.txt")).toBe("deep");
  });

  test("a copy at depth 0 is an empty folder", async () => {
    expect(await anna.transfer("COPY", "a", "empty", { depth: "0" })).toBe(201);
    expect(await anna.names("empty")).toEqual([]);
  });

  test.each(["MOVE", "COPY"] as const)("a %s that is refused changes nothing", async (method) => {
    const before = await anna.snapshot();
    expect({
      intoItself: await anna.transfer(method, "a", "a/b/a"),
      ontoItself: await anna.transfer(method, "top.txt", "top.txt"),
      ontoItsFolder: await anna.transfer(method, "a/b/deep.txt", "a"),
      noFolder: await anna.transfer(method, "top.txt", "missing/x"),
      noSource: await anna.transfer(method, "missing", "x"),
      root: await anna.transfer(method, "", "c/x"),
      noOverwrite: await anna.transfer(method, "top.txt", "c", { overwrite: "F" }),
      badName: await anna.transfer(method, "top.txt", "a\\b"),
      otherEndpoint: await anna.transfer(method, "top.txt", "/dav/files/anna/x"),
      noDestination: await anna.status(method, "top.txt"),
    }).toEqual({
      ...{ intoItself: 409, ontoItself: 409, ontoItsFolder: 409, noFolder: 409, noSource: 404 },
      ...{ root: 400, noOverwrite: 412, badName: 400, otherEndpoint: 400, noDestination: 400 },
    });
    expect(await anna.snapshot()).toEqual(before);
  });
});

describe("PROPPATCH", () => {
  test("a property is kept as text until it is removed", async () => {
    await anna.proppatch(
      "top.txt",
      "set",
      "<x:note>a &lt;b&gt; &amp; c</x:note><oc:favorite>1</oc:favorite>",
    );
    expect(await anna.stat("top.txt", "<x:note/><oc:favorite/>")).toEqual({
      note: "a <b> & c",
      favorite: "1",
    });
    await anna.proppatch("top.txt", "remove", "<x:note/><oc:favorite/>");
    expect(await anna.stat("top.txt", "<x:note/><oc:favorite/>")).toEqual({ favorite: "0" });
  });

  test("it moves the ETags above the item and cannot forge the item's own", async () => {
    const [file, root] = [await anna.stat("top.txt"), await anna.stat("")];
    await anna.proppatch("top.txt", "set", "<d:getetag>forged</d:getetag>");
    expect(await anna.stat("top.txt")).toEqual(file);
    expect((await anna.stat("")).getetag).not.toBe(root.getetag);
  });
});
