import { readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { linesInFile } from "../../core/support/lines.js";
import { readManifestFile } from "../../core/manifest/file.js";
import { Manifest } from "../../core/manifest/manifest.js";
import { generate, output, smallAccount } from "./small-account.js";
import { scratch } from "./support.js";

const path = () => join(output, "manifest.json");
const parsed = async () => JSON.parse(await readFile(path(), "utf8"));

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("the file is plain JSON, and loading gives the same", async () => {
  await generate(smallAccount('],"items":[\n{\u2028'));
  const manifest = (await Manifest.load(output))!;
  expect(await parsed()).toMatchObject({ format: 1, items: { length: 5 } });
  expect(manifest.data).toEqual(await parsed());
  expect(manifest.size).toBe(5);
  expect(manifest.get("party").kind).toBe("event");
  expect(manifest.ofKind("note", "file").map(({ id }) => id)).toEqual(["list", "other", "memo"]);
});

test("an account with no item has a manifest too", async () => {
  await generate([]);
  expect((await Manifest.load(output))?.data).toEqual({ ...(await parsed()), items: [], containers: [] });
});

test("any cut, and any changed, added or lost byte is noticed", async () => {
  await generate();
  const whole = await readFile(path());
  const edits = {
    cut: (at: number) => whole.subarray(0, at),
    changed: (at: number) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte)),
    added: (at: number) => Buffer.concat([whole.subarray(0, at), Buffer.from("\n"), whole.subarray(at)]),
    lost: (at: number) => Buffer.concat([whole.subarray(0, at), whole.subarray(at + 1)]),
  };
  const noticed = fc.asyncProperty(
    fc.nat(whole.length - 1),
    fc.constantFrom(...Object.values(edits)),
    async (at, edit) => {
      await writeFile(path(), edit(at));
      expect(await Manifest.load(output)).toBeUndefined();
    },
  );
  await fc.assert(noticed, { seed: 6, numRuns: 150 });
});

test("items are parsed when they are first asked for, and once in a process", async () => {
  await generate();
  const parse = vi.spyOn(JSON, "parse");
  const timesParsed = () => parse.mock.calls.filter(([text]) => text.includes('"id":"party"')).length;
  const manifest = (await Manifest.load(output))!;
  expect([manifest.referenceDate, manifest.size, timesParsed()]).toEqual(["2026-12-07", 5, 0]);
  manifest.ofKind("file").pop();
  expect((await Manifest.load(output))!.ofKind("file")).toHaveLength(2);
  expect(timesParsed()).toBe(1);
});

test("a remembered manifest gives way to an edit that keeps size and mtime, to a new one and to none", async () => {
  await generate();
  await utimes(path(), 1000, 1000);
  const { ctimeMs } = await stat(path());
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  const first = (await Manifest.load(output))!;
  const edited = (await readFile(path(), "utf8")).replace("milk", "silk");
  while ((await stat(path())).ctimeMs === ctimeMs) await writeFile(path(), edited);
  await utimes(path(), 1000, 1000);
  expect(await Manifest.load(output)).toBeUndefined();
  await generate(smallAccount("bread"));
  expect((await Manifest.load(output))?.expect("list", "text").text).toBe("bread\n");
  await rm(path());
  expect(await Manifest.load(output)).toBeUndefined();
  expect(first.expect("list", "text").text).toBe("milk\n");
});

test("one too large to hold is read again for its items, and not if it has changed", async () => {
  await generate();
  const source = (await readManifestFile(path(), Infinity))!;
  const { containers, items } = await parsed();
  expect(source.entries()).toEqual({ containers, items });
  await generate(smallAccount("bread"));
  expect(source.entries).toThrow("has changed since it was opened");
});

test("lines come whole, also those longer than a read", async () => {
  const lines = [
    "a\n",
    `${"ü".repeat(1_500_000)}\n`,
    "\n",
    ...Array(3000).fill(`${"x".repeat(700)}\n`),
    "end",
  ];
  const file = join(await scratch(), "lines");
  await writeFile(file, lines.join(""));
  expect(Array.from(linesInFile(file), String)).toEqual(lines);
});
