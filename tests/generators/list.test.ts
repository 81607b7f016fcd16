import { readdir } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { PRESETS } from "../../core/manifest/presets.js";
import type { Account, ListOptions } from "../../dist/index.js";
import { presetsOf } from "../../seeds/index.js";
import { Project } from "../support/project.js";

const ODD_ID = "files/\u001b[31mred.txt";

let project: Project;
let account: Account;

beforeAll(async () => {
  project = await Project.create({ scale: 0.01, include: "mine" }, { generated: false });
  await project.write(`mine/${ODD_ID}`, "\u001b]0;title\u0007\u009b");
  await project.write("mine/files/plain.txt", "Grüße");
  account = await project.open();
});
afterAll(() => project.remove());

const idsOf = async (options: ListOptions) => (await account.list(options)).items.map(({ id }) => id);

test("every preset is listed, the filler only with its preset's name, and nothing is written", async () => {
  const all = await account.list();
  expect(new Set(all.items.map(({ preset }) => preset))).toEqual(new Set([...PRESETS, "include"]));
  await expect(presetsOf(["?"])).rejects.toThrow("Known presets: base, quirks, large.");
  const landmarks = all.items.filter(({ preset }) => preset === "large");
  expect(landmarks.filter(({ marker }) => !marker)).toEqual([]);
  expect(all.fillerLeftOut).toBeGreaterThan(100);
  expect(await idsOf({ presets: ["large"] })).toHaveLength(landmarks.length + all.fillerLeftOut);
  expect(await readdir(project.folder)).toEqual(["mcptest.yaml", "mine"]);
});

test("an item has to fit every filter", async () => {
  const presets = ["base"];
  expect(await idsOf({ presets, words: ["PDF", "stempelreiher"] })).toEqual(["scanned-pdf"]);
  expect(await idsOf({ presets, words: ["jo\u0308rg"], kinds: ["contact"] })).toEqual(["joerg-mueller"]);
  expect(await idsOf({ presets, words: ["unicode"], only: ["joplin"] })).toEqual(["unicode-note"]);
  expect(await idsOf({ presets: ["include"], words: ["grüße"] })).toEqual(["files/plain.txt"]);
  const { items } = await account.list({ presets: ["quirks"] });
  const quirk = items.find(({ report }) => report)!.quirk!;
  expect(await idsOf({ quirks: [quirk] })).toEqual(
    items.filter((one) => one.quirk === quirk).map(({ id }) => id),
  );
});

test.each([
  [{ presets: ["bass"] }, 'There is no preset "bass"'],
  [{ kinds: ["files"] }, 'There is no kind "files"'],
  [{ quirks: ["none"], presets: ["base"] }, 'There is no quirk "none"'],
  [{ only: ["dav"] }, '"dav" is not a target'],
])("%j is refused", async (options, message) => {
  await expect(account.list(options)).rejects.toMatchObject({
    code: "usage",
    message: expect.stringContaining(message),
  });
});

test("the command prints a table, one item in full, or JSON, and no control character", async () => {
  const [table, one, json] = await Promise.all([
    project.run("list", "--preset", "include"),
    project.run("list", "--preset", "base", "scanned-pdf"),
    project.run("list", "--preset", "base", "--kind", "task,contact", "--json"),
  ]);
  expect(table.stdout).toMatch(/^ID +KIND +PRESET +ABOUT\n/);
  expect(table.stdout).toMatch(/^files\/\\u001b\[31mred.txt +file +include /m);
  expect(table.stdout).not.toMatch(/[^\P{Cc}\n]/u);
  // A mail's expected answer names this id too.
  expect(parse(one.stdout)).toMatchObject({ id: "scanned-pdf", expect: { type: "pdf", textLayer: false } });
  expect(json.json).toMatchObject({ format: 1, ok: true, items: { length: 10 } });
});

test("a list of one preset warns of files that are left out, and not of what `exclude` names in another", async () => {
  await using other = await Project.create(
    { include: "mine", exclude: ["plain-text"] },
    { generated: false },
  );
  await other.write("mine/two\nlines", "");
  const { warnings } = await other.must("list", "--preset", "include");
  expect(warnings).toEqual([expect.stringMatching(/left out.*\n {2}two\\nlines$/)]);
});
