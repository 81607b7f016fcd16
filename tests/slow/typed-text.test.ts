// Whatever text a seed is given, readers that did not write its file find what `expect` says.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import PostalMime from "postal-mime";
import { beforeAll, expect, test } from "vitest";
import type { Expect } from "../../core/manifest/expect/index.js";
import { openAccount } from "../../dist/index.js";
import { planCatalogue } from "../../generators/plan.js";
import { assemble } from "../../seeds/index.js";
import { csv, event, file, json, text } from "../../seeds/public.js";
import type { Seed } from "../../seeds/seed.js";
import { matcherFor } from "../generators/matcher.js";
import { optionsFor, REFERENCE_DATE, scratch } from "../generators/support.js";
import { AWKWARD, awkwardSeed, made } from "../seeds/awkward-seeds.js";
import { TEMPLATES } from "../seeds/templates.js";
import { ALL_OFF, Project } from "../support/project.js";
import { readerPython, tool } from "../support/tools.js";
import { NO_COUNTS } from "./large/watching.js";

const SAMPLES = Object.keys(AWKWARD);
const texts = Object.values(AWKWARD).filter((one) => one.isWellFormed());
const seeds = new Map<string, Seed>();
let readings: Record<string, Expect>;

const prose = "A well-known path is a/b/c, and one-off names end-to-end come up again-and-again. ".repeat(9);
const pdf = (id: string, pages: number, blocks: object[]) =>
  file(id, `${id}.pdf`, {
    about: "",
    content: {
      format: "pdf",
      title: "Title",
      author: "Author",
      created: "2026-03-01T09:00:00Z",
      footer: "Footer",
      pages,
      blocks: blocks as never,
    },
  });
const OTHERS = [
  file("attached", "attached.txt", { about: "", content: text("Attached") }),
  file("csv", "a.csv", { about: "", ...csv([["a", "b"], ...texts.map((one) => [one, one]), [""]]) }),
  file("json", "a.json", { about: "", ...json(AWKWARD) }),
  event("seconds", {
    about: "",
    summary: "",
    description: "",
    zone: "UTC",
    start: "2026-03-01T09:00:30",
    end: "2026-03-01T10:00",
  }),
  pdf("long-prose", 2, Array(7).fill({ paragraph: prose })),
  pdf("long-list", 2, [{ list: Array(7).fill(prose) }]),
  pdf("long-table", 2, [{ table: Array(3).fill([prose, "Rechnungsnummernkreis", "DE-12-3456-7890-12"]) }]),
  pdf("wide-table", 1, [{ table: [[..."ABCDEFGH"].map((letter) => `${letter}xyz`)] }]),
];

beforeAll(async () => {
  for (const seed of OTHERS) seeds.set(seed.id, await made(seed));
  for (const template of Object.keys(TEMPLATES))
    for (const sample of SAMPLES) seeds.set(`${template}-${sample}`, await awkwardSeed(template, sample));
  const output = await scratch();
  const preset = () => ({ containers: [], seeds: [...seeds.values()] });
  const { manifest } = await (
    await planCatalogue(assemble(new Map([["own", preset]]), REFERENCE_DATE), optionsFor(output))
  ).build();
  const readers = fileURLToPath(new URL("../generators/readers", import.meta.url));
  const { stdout } = await promisify(execFile)(
    await readerPython(),
    ["-B", readers, join(output, "manifest.json"), "", await tool("ffprobe"), await tool("ffmpeg")],
    { maxBuffer: 1e8 },
  );
  readings = JSON.parse(stdout);
  // Python reads no UTF-8 address, and puts spaces into a long name.
  for (const item of manifest.ofKind("mail")) {
    const { from, to } = await PostalMime.parse(await manifest.read(item));
    Object.assign(readings[item.id]!, { from, to });
  }
});

function holds(id: string): void {
  expect.soft(readings[id], id).toEqual(matcherFor(seeds.get(id)!.expect));
}

test.for(Object.keys(TEMPLATES))(
  "%s: each field keeps an awkward text, or refuses it by name",
  (template) => {
    for (const sample of SAMPLES) holds(`${template}-${sample}`);
  },
);

test.for(OTHERS.map(({ id }) => id))("%s is read as `expect` has it", holds);

test("Radicale and Joplin hand back each awkward text as `expect` has it", async () => {
  await using project = await Project.create(
    { ...ALL_OFF, radicale: {}, joplin: {}, presets: ["large"], counts: NO_COUNTS },
    { generated: false },
  );
  const own = [...seeds.values()].filter(({ kind }) => kind !== "file" && kind !== "mail");
  const account = await openAccount({ config: project.path("mcptest.yaml"), seeds: own });
  expect((await account.recreate()).warnings).toEqual([]);
  expect((await account.reset({ deep: true })).changes).toEqual([]);
});
