import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { strFromU8, unzipSync } from "fflate";
import { beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import type { Expect } from "../../core/manifest/expect/index.js";
import { sha1 } from "../../core/support/hash.js";
import { manifestSchema } from "../../core/manifest/schema.js";
import { Manifest } from "../../core/manifest/manifest.js";
import { planFixtures } from "../../generators/index.js";
import { encodeBmp } from "../../generators/parts/bmp.js";
import { catalogueOf } from "../support/catalogue.js";
import { readerPython, tool } from "../support/tools.js";
import { matcherFor } from "./matcher.js";
import { optionsFor, REFERENCE_DATE, scratch } from "./support.js";

const run = promisify(execFile);
const { seeds } = catalogueOf(["base"], REFERENCE_DATE);

let manifest: Manifest;
let readings: Record<string, Expect>;

beforeAll(async () => {
  const output = await scratch();
  await (await planFixtures(optionsFor(output))).build();
  manifest = (await Manifest.load(output))!;
  const programs = [await tool("tesseract"), await tool("ffprobe"), await tool("ffmpeg")];
  const readers = fileURLToPath(new URL("readers", import.meta.url));
  const { stdout } = await run(await readerPython(), [
    "-B",
    readers,
    join(output, "manifest.json"),
    ...programs,
  ]);
  readings = JSON.parse(stdout);
});

describe("a reader that did not write it", () => {
  test.for(seeds.map(({ id }) => id))(
    "finds in %s what the manifest expects, and no marker but its own",
    (id) => {
      const item = manifest.get(id);
      expect(readings[id]).toEqual(matcherFor(item.expect));
      const found = JSON.stringify(readings[id]);
      const markers = manifest.items.flatMap(({ marker }) =>
        marker && found.includes(marker) ? [marker] : [],
      );
      expect(markers).toEqual(item.marker ? [item.marker] : []);
    },
  );

  test("sees a BMP's colours and rows the right way round", async () => {
    const pixels = Buffer.from(Array.from({ length: 18 }, (_, index) => index));
    const script = "import sys; from PIL import Image; print(Image.open(sys.stdin.buffer).tobytes().hex())";
    const reading = run(await readerPython(), ["-c", script]);
    reading.child.stdin!.end(encodeBmp(pixels, 3, 2));
    expect((await reading).stdout.trim()).toBe(pixels.toString("hex"));
  });
});

describe("the manifest", () => {
  test("fits its schema, in zod and as published", async () => {
    const published = JSON.parse(await readFile(join(manifest.folder, "manifest.schema.json"), "utf8"));
    expect(manifestSchema.parse(manifest.data)).toEqual(manifest.data);
    const schema = z.fromJSONSchema(published);
    expect(schema.safeParse(manifest.data).error).toBeUndefined();
    const wrong = { ...manifest.get("scanned-pdf"), expect: { type: "pdf", pages: "one" } };
    expect(schema.safeParse({ ...manifest.data, items: [wrong] }).success).toBe(false);
  });

  test("has the size and checksums of every file", async () => {
    for (const item of manifest.items) {
      const bytes = await manifest.read(item);
      expect(bytes.length, item.id).toBe(item.size);
      if (item.kind === "file") expect(sha1(bytes), item.id).toBe(item.sha1);
    }
  });
});

test("the mail in an unknown charset has bytes that are not UTF-8", async () => {
  const bytes = await manifest.read(manifest.get("unknown-charset-mail"));
  expect(bytes.toString("latin1")).toContain("charset=x-unknown");
  expect(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes)).toThrow();
});

test("calendar entries and contacts carry the manifest's UID, in lines of at most 75 bytes", async () => {
  for (const item of manifest.ofKind("event", "task", "contact")) {
    const lines = (await manifest.read(item)).toString("latin1").split("\r\n");
    expect(lines).toContain(`UID:${item.uid}`);
    expect(lines.filter((line) => line.length > 75)).toEqual([]);
  }
});

test.for(["word-document", "excel-workbook", "powerpoint-deck"])(
  "%s declares no part that it lacks",
  async (id) => {
    const parts = unzipSync(await manifest.read(manifest.get(id)));
    const declared = strFromU8(parts["[Content_Types].xml"]!).match(/(?<=PartName="\/)[^"]+/g)!;
    expect(Object.keys(parts)).toEqual(expect.arrayContaining(declared));
  },
);

test("a birthday is a plain date, with no parameter that a strict reader would stop at", async () => {
  const cards = await Promise.all(manifest.ofKind("contact").map((item) => manifest.read(item)));
  expect(
    cards
      .join("")
      .match(/^BDAY[^\r]*/gm)
      ?.sort(),
  ).toEqual(["BDAY:1978-08-12", "BDAY:1992-02-29"]);
});
