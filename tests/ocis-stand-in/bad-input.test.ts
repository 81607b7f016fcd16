import { readdir } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { send } from "./client.js";
import { type Account, ADMIN_PASSWORD, asAdmin, createUser, start, temporaryFolder } from "./support.js";

let outer: string;
let anna: Account;
beforeEach(async () => {
  outer = await temporaryFolder();
  anna = await createUser(await start(join(outer, "data")));
  await anna.fill({ "a.txt": "a" });
});

test("no path leads out of the drive, and no name reaches the disk", async () => {
  for (const path of [
    "../x",
    "../../../../x",
    "%2e%2e/x",
    "..%2f..%2fx",
    "./x",
    "..\\x",
    "x%00",
    "%ff",
    "%",
  ]) {
    const target = anna.href("") + path;
    expect([await anna.put(target, "x"), await anna.transfer("MOVE", "a.txt", target)], path).toEqual([
      400, 400,
    ]);
  }
  expect((await readdir(outer, { recursive: true })).sort()).toEqual([
    "data",
    "data/blobs",
    expect.stringMatching(/^data\/blobs\/[0-9a-f-]{36}$/),
    "data/journal.jsonl",
    "data/stand-in.lock",
  ]);
});

test("any allowed name survives listings, headers and the trash", async () => {
  const name = fc
    .string({
      unit: fc.oneof(
        fc.constantFrom(..."<>&\"'%#?+; \t\u0085\u2028"),
        fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
      ),
    })
    .filter((text) => text.trim() !== "" && !/[/\\]|^\.\.?$/.test(text) && Buffer.byteLength(text) < 256);
  const property = fc.asyncProperty(name, async (text) => {
    expect(await anna.put(text, "content")).toBe(201);
    const listed = (await anna.list("")).find(({ found }) => found.name === text)!;
    const { headers, body } = await anna.send("GET", listed.href);
    expect(body).toBe("content");
    expect(decodeURIComponent(headers["content-disposition"]!.split("''")[1]!)).toBe(text);
    await anna.status("DELETE", text);
    expect(await anna.names(anna.trash)).toEqual([text]);
    await anna.status("DELETE", anna.trash);
  });
  const examples: [string][] = [["__proto__"], ["]]><d:href>"], ["&amp;"], ["Shares"]];
  await fc.assert(property, { seed: 9200, numRuns: 30, examples });
});

test("a folder name past 255 bytes is a 500 that names no exception", async () => {
  expect(await anna.status("MKCOL", "x".repeat(255))).toBe(201);
  const { status, body } = await anna.send("MKCOL", "ü".repeat(128));
  expect(status).toBe(500);
  expect(body).toContain("file name too long");
  expect(body).not.toContain("Exception");
  expect(await anna.names("")).toEqual(["a.txt", "x".repeat(255)]);
});

test("text that XML cannot hold does not break a listing", async () => {
  await anna.put("bell\u0007", "x");
  await asAdmin(anna.server, "PATCH", "v1.0/users/anna", { displayName: "</d:prop>\u0000\ud800" });
  const { body } = await anna.send("PROPFIND", "bell\u0007", {
    body: '<propfind xmlns="DAV:"><prop><displayname/><owner-display-name xmlns="http://owncloud.org/ns"/></prop></propfind>',
  });
  expect(body).toContain("/bell%07</d:href>");
  expect(body).toContain(">bell\ufffd<");
  expect(body).toContain(">&lt;/d:prop&gt;\ufffd\ufffd<");
});

test("unescaped UTF-8 in a header is the same name as escaped", async () => {
  await anna.transfer("MOVE", "a.txt", anna.href("") + Buffer.from("größe").toString("latin1"));
  expect(await anna.names("")).toEqual(["größe"]);
});

test.each([
  ["XML that is cut off", "PROPFIND", { body: '<propfind xmlns="DAV:"><prop>' }, 400],
  ["XML of another kind", "PROPPATCH", { body: "<html/>" }, 400],
  [
    "an entity of its own",
    "PROPFIND",
    { body: '<!DOCTYPE a [<!ENTITY e "x">]><propfind xmlns="DAV:">&e;</propfind>' },
    400,
  ],
  ["an XML body of 2 MiB", "PROPFIND", { body: " ".repeat(2 ** 21) }, 413],
  ["an unknown depth", "PROPFIND", { headers: { depth: "2" } }, 400],
  ["an upload with no length", "PUT", { body: "x", headers: { "transfer-encoding": "chunked" } }, 400],
  ["an mtime in words", "PUT", { body: "x", headers: { "x-oc-mtime": "today" } }, 400],
  ["an unknown checksum", "PUT", { body: "x", headers: { "oc-checksum": "CRC:1" } }, 400],
  ["a DELETE with a body", "DELETE", { body: "x" }, 415],
])("%s is refused", async (_, method, options, status) => {
  expect((await anna.send(method, "a.txt", options)).status).toBe(status);
  expect(await anna.read("a.txt")).toBe("a");
});

test("a file is not a folder", async () => {
  expect([await anna.put("a.txt/x", "x"), await anna.status("MKCOL", "a.txt/x")]).toEqual([409, 409]);
});

test("bad JSON is refused without being quoted", async () => {
  for (const body of [
    '{"password": hunter2',
    "null",
    "[]",
    '{"displayName": 1}',
    '{"__proto__": {}}',
    '{"mail": "hunter2"}',
  ]) {
    const answer = await send(anna.server, `admin:${ADMIN_PASSWORD}`, "PATCH", "/graph/v1.0/users/anna", {
      body,
    });
    expect(answer.status, body).toBe(400);
    expect(answer.body).not.toContain("hunter2");
  }
});

test("a login that is not Basic, or not whole, gets 401", async () => {
  for (const authorization of [`Bearer ${btoa(anna.login)}`, "Basic", "Basic !!!", `Basic ${btoa("anna")}`]) {
    expect(await anna.status("GET", "a.txt", { authorization }), authorization).toBe(401);
  }
});

test.each([
  ["LOCK", "a.txt", { if: "(<urn:uuid:to-refresh>)" }],
  ["REPORT", "/dav/spaces", {}],
  ["REPORT", "", {}],
  ["POST", "", { "tus-resumable": "1.0.0" }],
  ["PUT", "a.txt", { "content-range": "bytes 0-0/2" }],
  ["GET", "a.txt", { range: "bytes=0-0,2-3" }],
  ["GET", "/webdav/a.txt?preview=1", {}],
  ["GET", "/dav/public-files/token", { authorization: "none" }],
  ["GET", "/ocs/v1.php/cloud/capabilities", {}],
  ["GET", "/graph/v1.0/groups", {}],
  ["GET", "/graph/v1.0/me?$expand=memberOf", {}],
  ["GET", "/graph/v1.0/me/drives?$filter=contains(name,'a')", {}],
])("%s %s with %j says that the stand-in lacks it", async (method, path, headers) => {
  expect(await anna.send(method, path, { headers })).toMatchObject({
    status: 501,
    body: expect.stringMatching(/^This is mcptest's oCIS stand-in, which does not implement .+\.\n$/),
  });
});
