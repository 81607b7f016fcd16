// Without OCR. tests/slow/quirks/files.test.ts runs the same probes with it, on what a server gives back.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { manifestSchema } from "../../core/manifest/schema.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { render } from "../../generators/formats/encoded-text.js";
import { catalogueOf } from "../support/catalogue.js";
import { REFERENCE_DATE } from "../generators/support.js";
import { PROBES } from "./files/probes.js";
import { generate, read, seeds, testEachQuirk, type Readings } from "./files/readings.js";

let manifest: Manifest;
let readings: Readings;

beforeAll(async () => {
  manifest = await generate();
  const items = manifest.ofKind("file").map((item) => ({ ...item, file: join(manifest.folder, item.file) }));
  readings = await read(items, { ocr: false });
});

describe("as generated", () => testEachQuirk(() => readings));

test("the probes are those of the seeds", () => {
  expect(Object.keys(PROBES).sort()).toEqual(seeds.map(({ id }) => id).sort());
});

test("the schema knows every field of the manifest", () => {
  expect(manifestSchema.parse(manifest.data)).toEqual(manifest.data);
});

test("each of 19 reports has a seed that is named like its quirk", () => {
  const main = seeds.filter(({ id, quirk }) => id === quirk);
  expect(new Set(main.map(({ id }) => id))).toEqual(new Set(seeds.map(({ quirk }) => quirk)));
  expect(new Set(main.flatMap(({ report }) => report ?? [])).size).toBe(19);
});

test("each marker is in its own answer, and in no other item", () => {
  const all = catalogueOf(["base", "quirks"], REFERENCE_DATE).seeds;
  const answers = all.map(({ id, expect }) => ({ id, text: JSON.stringify(expect).toLowerCase() }));
  for (const { id, marker = "" } of seeds) {
    expect(marker, id).toMatch(/^[A-Za-z]+$/);
    expect(answers.filter(({ text }) => text.includes(marker.toLowerCase())).map(({ id }) => id)).toEqual([
      id,
    ]);
  }
  const own = JSON.stringify(seeds.map(({ expect }) => expect)).toLowerCase();
  const foreign = all.filter(({ id }) => !(id in PROBES)).flatMap(({ marker }) => marker ?? []);
  expect(foreign.filter((marker) => own.includes(marker.toLowerCase()))).toEqual([]);
});

test("no two fixtures would be one file on a Mac", () => {
  const folded = seeds.map(({ path }) => path.normalize("NFC").toLowerCase());
  expect(new Set(folded).size).toBe(seeds.length);
});

test("a character that the charset lacks is an error, not a question mark", () => {
  expect(() => render({ format: "encoded-text", charset: "windows-1252", text: "Ayşe" })).toThrow(
    '"ş", which windows-1252 lacks',
  );
});
