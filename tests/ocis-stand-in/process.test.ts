import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { type Account, ADMIN_PASSWORD, createUser, start, temporaryFolder } from "./support.js";

const MAIN = fileURLToPath(new URL("../../dist/sandbox/ocis-stand-in/main.js", import.meta.url));
const patiently = { timeout: 60_000, interval: 10 };

function launch(args: string[], { password = ADMIN_PASSWORD, maxFileBlocks = "unlimited" } = {}) {
  const script = `ulimit -f ${maxFileBlocks}; exec "$@"`;
  const child = spawn("/bin/sh", ["-c", script, "sh", process.execPath, MAIN, ...args], {
    env: { IDM_ADMIN_PASSWORD: password },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const ended = once(child, "close").then(([code]) => ({ code, output }));
  const stop = (signal: NodeJS.Signals) => (child.kill(signal), ended);
  onTestFinished(async () => void (await stop("SIGKILL")));
  return { ended, stop, output: () => output };
}

async function run(folder: string, options?: Parameters<typeof launch>[1]) {
  const { stop, output } = launch([folder, "0"], options);
  await expect.poll(output, patiently).toMatch(/listens on .*\n/);
  return { stop, url: /http:\S+/.exec(output())![0] };
}

/** Returns once the stand-in has begun to store an upload that will never end. */
async function stallUpload(account: Account, folder: string) {
  const blobs = async () => (await readdir(join(folder, "blobs"))).length;
  const before = await blobs();
  const options = { method: "PUT", auth: account.login, headers: { "content-length": 1000 } };
  const upload = request(account.server.url + account.href("file"), options).on("error", () => undefined);
  upload.write("the start");
  await expect.poll(blobs, patiently).toBe(before + 1);
  return { upload, blobs };
}

test("SIGTERM ends it cleanly in the middle of an upload, having logged one line", async () => {
  const folder = await temporaryFolder();
  const standIn = await run(folder);
  await stallUpload(await createUser(standIn), folder);
  expect(await standIn.stop("SIGTERM")).toEqual({
    code: 0,
    output: `mcptest's oCIS stand-in listens on ${standIn.url}\n`,
  });
  expect(standIn.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect((await readdir(folder, { recursive: true })).sort()).toEqual(["blobs", "journal.jsonl"]);
});

test("a taken port is an error of one line", async () => {
  const { port } = new URL((await start()).url);
  expect(await launch([await temporaryFolder(), port]).ended).toEqual({
    code: 1,
    output: expect.stringMatching(new RegExp(`^.*127.0.0.1:${port}, because the port is taken.*\n$`)),
  });
});

test("bad arguments give the usage", async () => {
  const folder = await temporaryFolder();
  const runs = [launch([folder]), launch([folder, "70000"]), launch([folder, "0"], { password: "" })];
  for (const { ended } of runs)
    expect(await ended).toEqual({ code: 1, output: expect.stringContaining("Usage:") });
});

test("an upload that breaks off, at either end, leaves the old file and nothing else", async () => {
  const folder = await temporaryFolder();
  const standIn = await run(folder);
  const anna = await createUser(standIn);
  await anna.fill({ file: "old" });
  const before = await anna.snapshot();

  const { upload, blobs } = await stallUpload(anna, folder);
  upload.destroy();
  await expect.poll(blobs, patiently).toBe(1);

  await stallUpload(anna, folder);
  await standIn.stop("SIGKILL");
  anna.server = await run(folder);
  expect(await anna.snapshot()).toEqual(before);
  expect(await blobs()).toBe(1);
});

test("SIGKILL among concurrent writes loses none that was answered", async () => {
  const folder = await temporaryFolder();
  let standIn = await run(folder);
  const anna = await createUser(standIn);
  const answered = new Map<string, string | undefined>();
  let count = 0;
  for (const writes of fc.sample(fc.integer({ min: 5, max: 40 }), {
    seed: 9200,
    numRuns: 5,
    unbiased: true,
  })) {
    const goal = answered.size + writes;
    const write = async () => {
      for (;;) {
        const name = `file-${++count}`;
        const { headers } = await anna.send("PUT", name, { body: name.repeat(100) });
        if (answered.set(name, headers.etag).size === goal) void standIn.stop("SIGKILL");
      }
    };
    await Promise.allSettled([write(), write(), write(), write()]);
    expect((await standIn.stop("SIGKILL")).code).toBeNull();
    expect(answered.size).toBeGreaterThanOrEqual(goal);
    anna.server = standIn = await run(folder);
  }
  const [root, ...files] = Object.values(await anna.snapshot());
  expect(files.map(({ name, getetag }) => [name, getetag])).toEqual(expect.arrayContaining([...answered]));
  for (const { name, content } of files) expect(content).toBe(name!.repeat(100));
  expect(Number(root!.size)).toBe(files.map(({ content }) => content).join("").length);
  expect(await readdir(join(folder, "blobs"))).toHaveLength(files.length);
});

test("a disk that refuses a write gives 507 and changes nothing", async () => {
  const folder = await temporaryFolder();
  const standIn = await run(folder, { maxFileBlocks: "32" });
  const anna = await createUser(standIn);
  await anna.fill({ file: "old" });
  const before = await anna.snapshot();
  expect(await anna.put("file", Buffer.alloc(2 ** 20))).toBe(507);
  expect((await anna.proppatch("file", "set", `<x:note>${"x".repeat(2 ** 16)}</x:note>`)).status).toBe(507);
  expect(await anna.snapshot()).toEqual(before);

  await anna.fill({ later: "fits" });
  await standIn.stop("SIGKILL");
  anna.server = await run(folder);
  expect(await anna.names("")).toEqual(["file", "later"]);
});
