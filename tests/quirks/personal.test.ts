import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { expectSchema } from "../../core/manifest/expect/index.js";
import { sha256 } from "../../core/support/hash.js";
import { HOME_COLLECTIONS } from "../../seeds/builders.js";
import { catalogueOf } from "../support/catalogue.js";
import type { Seed } from "../../seeds/seed.js";
import { REFERENCE_DATE, scratch } from "../generators/support.js";
import { readerPython, tool } from "../support/tools.js";
import {
  bytesOf,
  examine,
  expectOddAndReadable,
  inOrder,
  quirksAt,
  save,
  type Evidence,
  type Findings,
} from "./personal-support.js";

// A leap day, the days of both clock changes, a year's end, and a year when Berlin had no summer time.
const OTHER_DATES = ["2028-02-29", "2027-03-28", "2026-10-25", "2027-12-31", "1979-06-04"];

const { seeds } = quirksAt(REFERENCE_DATE);
const isDated = ({ expect }: Seed): boolean => expect.type === "event" || expect.type === "task";

/** As a provisioner would lay the items out, with a folder for each backend. */
async function layOut(referenceDate: string, wanted: (seed: Seed) => boolean): Promise<Evidence> {
  const [root, { containers, seeds }] = [await scratch(), quirksAt(referenceDate)];
  const collections: Evidence["collections"] = {};
  for (const container of [...HOME_COLLECTIONS, ...containers]) {
    if (container.kind === "calendar") collections[container.path] = [container.title, container.components];
    if (container.kind !== "mailbox") continue;
    for (const name of ["cur", "new", "tmp"]) await save(join(root, container.path, name, ".keep"), "");
    const keywords = container.keywords?.map((name, index) => `${index} ${name}\n`).join("");
    if (keywords) await save(join(root, container.path, "dovecot-keywords"), keywords);
  }
  const write = async (seed: Seed): Promise<[Seed, string]> => [
    seed,
    await save(join(root, seed.path), await bytesOf(seed.content)),
  ];
  return { referenceDate, collections, files: await Promise.all(seeds.filter(wanted).map(write)) };
}

let evidence: Evidence;
let findings: Findings[];

beforeAll(async () => {
  evidence = await layOut(REFERENCE_DATE, () => true);
  findings = await examine(evidence, ...(await Promise.all(OTHER_DATES.map((day) => layOut(day, isDated)))));
});

describe("a reader that did not write it", () => {
  test.for(seeds)("finds the oddity of $id, and what it expects", (seed) => {
    expectOddAndReadable(seed, findings[0]!);
  });

  test.for(OTHER_DATES)("finds the same in the calendar around %s", (day) => {
    const dated = quirksAt(day).seeds.filter(isDated);
    expect(dated).toHaveLength(seeds.filter(isDated).length);
    for (const seed of dated) expectOddAndReadable(seed, findings[OTHER_DATES.indexOf(day) + 1]!);
  });

  test("finds what the attached files expect", async () => {
    const twins = evidence.files.filter(([{ id }]) => findings[0]![id]!.reading === null);
    expect(twins.map(([{ expect }]) => expect.type)).toEqual(expect.arrayContaining(["pdf", "image"]));
    const items = await Promise.all(
      twins.map(async ([seed, file]) => ({ ...seed, file, sha256: sha256(await readFile(file)) })),
    );
    const { stdout } = await promisify(execFile)(await readerPython(), [
      "-B",
      fileURLToPath(new URL("../generators/readers", import.meta.url)),
      await save(join(await scratch(), "manifest.json"), JSON.stringify({ items })),
      ...[await tool("tesseract"), await tool("ffprobe"), await tool("ffmpeg")],
    ]);
    for (const { id, expect: wanted } of items) {
      const matcher = wanted.type === "pdf" ? { ...wanted, text: inOrder(wanted.text) } : wanted;
      expect(JSON.parse(stdout)[id], id).toEqual(matcher);
    }
  });
});

describe("the seeds", () => {
  test("are 50 cases, each with a report and an item under its own name", () => {
    const cases = new Set(seeds.map(({ quirk }) => quirk));
    expect(cases.size).toBe(50);
    expect(seeds.map(({ id }) => id)).toEqual(expect.arrayContaining([...cases]));
    expect(seeds.filter(({ edge, report }) => !edge || !report?.startsWith("https://"))).toEqual([]);
  });

  test("fit the published shapes", () => {
    for (const seed of seeds) expect(expectSchema.parse(seed.expect), seed.id).toEqual(seed.expect);
  });

  test("have markers that no search for another finds", () => {
    expect(seeds.filter(({ marker }) => !marker).map(({ id }) => id)).toEqual(["attached-winmail"]);
    const all = catalogueOf(["base", "quirks"], REFERENCE_DATE).seeds;
    const markers = all.flatMap(({ marker }) => marker?.toLowerCase() ?? []);
    for (const marker of seeds.flatMap(({ marker }) => marker?.toLowerCase() ?? [])) {
      expect(marker).toMatch(/^[a-z]{8,}$/);
      expect(markers.filter((other) => other.includes(marker) || marker.includes(other))).toEqual([marker]);
    }
  });

  test("need no container and no attachment of another preset", () => {
    const alone = catalogueOf(["quirks"], REFERENCE_DATE);
    const [paths, ids] = [alone.containers.map(({ path }) => path), alone.seeds.map(({ id }) => id)];
    for (const { path, expect: wanted } of seeds) {
      expect(paths).toContain(path.replace(/(\/cur)?\/[^/]+$/, ""));
      for (const { sameAs } of wanted.type === "mail" ? wanted.attachments : [])
        expect(ids).toContain(sameAs);
    }
  });

  test("limit a reply only where the item is several times as large", async () => {
    const limited = evidence.files.flatMap(([{ expect }, file]) =>
      "maxReplyLength" in expect ? [{ limit: expect.maxReplyLength!, file }] : [],
    );
    expect(limited).toHaveLength(2);
    for (const { limit, file } of limited) expect((await readFile(file)).length).toBeGreaterThan(3 * limit);
  });
});
