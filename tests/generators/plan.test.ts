import { mkdir, readdir, readFile, rm, stat, symlink, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Manifest } from "../../core/manifest/manifest.js";
import { silentReporter } from "../../core/support/reporter.js";
import { planFixtures } from "../../generators/index.js";
import { attach, file, note } from "../../seeds/builders.js";
import { text } from "../../seeds/content/plain.js";
import { changes, envelope, generate, LIST, output, plan, smallAccount } from "./small-account.js";
import { optionsFor, scratch, snapshot } from "./support.js";

const ids = (manifest: Manifest): string[] => manifest.items.map(({ id }) => id);

describe("planning", () => {
  test("writes and installs nothing, and previews every item", async () => {
    const ensure = vi.fn();
    const planned = await planFixtures(
      optionsFor(output, { ffmpeg: { find: async () => undefined, ensure } }),
    );
    expect(planned.preview.get("scanned-pdf")).toMatchObject({
      size: 0,
      sha256: "",
      expect: { textLayer: false },
    });
    const { changes, manifest } = await planned.build(true);
    expect(changes).toContainEqual({
      action: "create",
      item: "fixtures/files/testdata/audio/gartenlied.mp3",
    });
    expect(manifest.get("scanned-pdf").size).toBeGreaterThan(0);
    expect(manifest.data.missingKinds).toBeUndefined();
    expect(ensure).not.toHaveBeenCalled();
    await expect(stat(output)).rejects.toMatchObject({ code: "ENOENT" });
  });

  test("finds nothing to do after a run, and applying that touches no file", async () => {
    const manifest = await generate();
    const inodes = () =>
      Promise.all(
        ["manifest.json", "index.html", ".stamps.json", LIST].map(
          async (name) => (await stat(join(output, name))).ino,
        ),
      );
    const before = await inodes();
    const second = await plan();
    expect(second.isCurrent).toBe(true);
    expect(second.preview.data).toEqual(manifest.data);
    expect((await second.build()).changes).toEqual([]);
    expect(await inodes()).toEqual(before);
    expect((await Manifest.load(output))?.data).toEqual(manifest.data);
  });

  test("knows when another run has written since", async () => {
    const first = await plan();
    expect(first.isOutdated()).toBe(false);
    await generate();
    expect(first.isOutdated()).toBe(true);
  });

  test("refuses to overwrite the manifest of a newer mcptest", async () => {
    await generate();
    await writeFile(join(output, "manifest.json"), '{"format": 2}');
    await expect(plan()).rejects.toMatchObject({
      code: "fixtures",
      message: expect.stringContaining("newer"),
    });
  });

  test("names the output folder when it cannot be used", async () => {
    await writeFile(output, "a file");
    await expect(generate()).rejects.toMatchObject({
      code: "file",
      message: expect.stringContaining(output),
    });
  });
});

describe("a changed seed", () => {
  test("rewrites its file and the files that hold a copy, and no other", async () => {
    await generate();
    expect(await changes(smallAccount("bread"))).toEqual([
      `update ${LIST}`,
      "update fixtures/mail/letter.eml",
      "update fixtures/notes/memo/list.txt",
      "update index.html",
      "update manifest.json",
    ]);
    await generate(smallAccount("bread"));
    expect(await readFile(join(output, "fixtures/mail/letter.eml"), "utf8")).toContain(btoa("bread\n"));
  });

  test("rewrites only the page and the manifest when its content is the same", async () => {
    await generate();
    expect(await changes(smallAccount().map((seed) => ({ ...seed, about: "new" })))).toEqual([
      "update index.html",
      "update manifest.json",
    ]);
  });

  test("takes its file and the emptied folder with it when it is removed", async () => {
    await generate();
    const rest = smallAccount().slice(1);
    expect(await changes(rest)).toEqual([
      "delete fixtures/files/data/deep",
      "update index.html",
      "update manifest.json",
    ]);
    expect(ids(await generate(rest))).not.toContain("list");
    expect(await readdir(join(output, "fixtures/files/data"))).toEqual(["other.txt"]);
  });

  test("cannot name a file outside the fixtures", async () => {
    const escaping = file("out", "../../../out.txt", { about: "", content: text("x") });
    const attachments = [attach(escaping, "../../../out.txt")];
    const holder = note("memo", "Inbox", {
      about: "",
      title: "T",
      body: "B",
      created: envelope.date,
      attachments,
    });
    for (const seed of [escaping, holder])
      await expect(plan([seed])).rejects.toMatchObject({ code: "refused" });
  });
});

describe("damage", () => {
  test("is seen when an edit keeps size and mtime", async () => {
    await generate();
    const path = join(output, LIST);
    const { mtime } = await stat(path);
    await writeFile(path, "silk\n");
    await utimes(path, mtime, mtime);
    expect(await changes()).toEqual([`update ${LIST}`]);
  });

  test("of any kind is repaired in one run, which leaves alone what is not ours", async () => {
    await generate();
    await writeFile(join(output, "config.json"), "not ours");
    const outside = await scratch();
    await writeFile(join(outside, "list.txt"), "precious");
    const [whole, untouched] = [await snapshot(output), await snapshot(outside)];
    const replacements = {
      nothing: async () => undefined,
      garbage: (path: string) => writeFile(path, "null"),
      folder: (path: string) => mkdir(join(path, "inner"), { recursive: true }),
      "link to a folder": (path: string) => symlink(outside, path),
      "link to a file": (path: string) => symlink(join(outside, "list.txt"), path),
    };
    const extras = ["fixtures/extra", "fixtures/mail/.mcptest-0123456789ab.tmp"];
    const places = Object.keys(whole)
      .filter((path) => path !== "config.json")
      .sort();
    const damage = fc.tuple(
      fc.constantFrom(...places, ...extras),
      fc.constantFrom(...Object.entries(replacements)),
    );
    const repairs = fc.asyncProperty(damage, async ([place, [name, replace]]) => {
      fc.pre(!(name === "nothing" && extras.includes(place)));
      await rm(join(output, place), { recursive: true, force: true });
      await replace(join(output, place));
      expect((await plan()).isCurrent).toBe(false);
      await generate();
      expect(await snapshot(output)).toEqual(whole);
      expect(await snapshot(outside)).toEqual(untouched);
    });
    const examples = Object.entries(replacements).map((entry) => [["fixtures", entry]] as never);
    await fc.assert(repairs, { seed: 2, numRuns: 50, examples });
  });
});

describe("a long run", () => {
  const many = Array.from({ length: 200 }, (_, index) =>
    file(`f${index}`, `f/${index}.txt`, { about: "", content: text(String(index)) }),
  );

  test("that is interrupted writes no file twice", async () => {
    const interruption = new AbortController();
    const written: string[] = [];
    const detail = (message: string) =>
      written.push(message.replace("Wrote ", "")) === 50 && interruption.abort();
    const options = { signal: interruption.signal, reporter: { ...silentReporter, detail } };
    await expect(generate(many, options)).rejects.toMatchObject({ name: "AbortError" });
    const left = (await (await plan(many)).build(true)).changes.map(({ item }) => item);
    expect(written.length).toBeLessThan(100);
    expect(left.filter((item) => written.includes(item))).toEqual([]);
    expect(left.length + written.length).toBe(203);
    expect((await generate(many)).size).toBe(200);
    expect(await changes(many)).toEqual([]);
  });

  test("tells how far it is and how long the rest takes", async () => {
    let now = 0;
    using clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
    const progress = vi.fn();
    await generate(many, { reporter: { ...silentReporter, progress } });
    for (const verb of ["checked", "made"])
      expect(progress).toHaveBeenCalledWith(expect.stringMatching(`${verb} \\d+ of 201, about \\d+ s left`));
  });
});

describe("with only some kinds", () => {
  test("builds those, marks the manifest as partial, and a full run completes it", async () => {
    const partial = await generate(smallAccount(), { kinds: ["mail"] });
    expect(ids(partial)).toEqual(["letter"]);
    expect(partial.data.missingKinds).toEqual(["file", "note", "event"]);
    expect(await readdir(join(output, "fixtures"))).toEqual(["mail"]);
    expect(await changes(smallAccount(), { kinds: ["mail"] })).toEqual([]);
    expect(await changes()).not.toContainEqual(expect.stringContaining("letter"));
    expect((await generate()).data.missingKinds).toBeUndefined();
  });

  test("keeps the kinds that the manifest has already", async () => {
    await generate();
    expect(await changes(smallAccount(), { kinds: ["file"] })).toEqual([]);
    const manifest = await generate(smallAccount("milk", "2027-01-04"), { kinds: ["file"] });
    expect(ids(manifest)).toEqual(["list", "other", "letter", "memo", "party"]);
    expect(await readFile(join(output, "fixtures/calendar/party.ics"), "utf8")).toContain("20270104");
  });
});
