import { expect, test } from "vitest";
import { file } from "../../seeds/builders.js";
import { text } from "../../seeds/content/plain.js";
import { assemble, catalogueOf } from "../../seeds/index.js";
import type { Preset } from "../../seeds/seed.js";

const DAY = "2026-12-07";

function preset(id: string, path: string): Preset {
  return () => ({ containers: [], seeds: [file(id, path, { about: "", content: text("x") })] });
}

const both = (first: Preset, second: Preset) => assemble(new Map(Object.entries({ first, second })), DAY);

test.for(["huge", "constructor"])(
  "the unknown preset %s is a usage error that lists the known ones",
  async (name) => {
    await expect(catalogueOf(["base", name], DAY)).rejects.toThrow(
      expect.objectContaining({ code: "usage", message: expect.stringMatching(`"${name}".*base`) }),
    );
  },
);

test("a preset that is named twice is seeded once", async () => {
  expect(await catalogueOf(["base", "base"], DAY)).toEqual(await catalogueOf(["base"], DAY));
});

test.for(["2026-02-30", "2026-13-01", "07.12.2026", "0026-12-07", ""])(
  "%j is no reference date",
  async (day) => {
    await expect(catalogueOf(["base"], day)).rejects.toThrow(expect.objectContaining({ code: "usage" }));
  },
);

test("presets share a folder, which belongs to the first", () => {
  expect(both(preset("a", "top/a.txt"), preset("b", "top/sub/b.txt")).containers).toEqual([
    { kind: "folder", path: "top", preset: "first" },
    { kind: "folder", path: "top/sub", preset: "second" },
  ]);
});

test("two seeds cannot share an id or a place", () => {
  expect(() => both(preset("a", "a.txt"), preset("a", "b.txt"))).toThrow('the id "a"');
  expect(() => both(preset("a", "a.txt"), preset("b", "a.txt"))).toThrow("both at a.txt");
});
