import { execFile } from "node:child_process";
import { readdir, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import PostalMime from "postal-mime";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { expectSchema } from "../../core/manifest/expect/index.js";
import { sha256 } from "../../core/support/hash.js";
import * as make from "../../generators/standalone/index.js";
import { text } from "../../seeds/public.js";
import { CHECKOUT } from "../support/project.js";
import { readerPython, tool } from "../support/tools.js";
import { matcherFor } from "./matcher.js";
import { scratch } from "./support.js";

const run = promisify(execFile);
const TEXT = "Grüße vom Kupferfalken";
const numbered = (count: number, separator: string) =>
  Array.from({ length: count }, (_, index) => `Beet ${index + 1} hat Tomaten`).join(separator);

/** Each function's extension, by which some readers go, and its media type. */
const FORMATS = {
  pdf: ["pdf", "application/pdf"],
  scannedPdf: ["pdf", "application/pdf"],
  docx: ["docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"],
  xlsx: ["xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
  pptx: ["pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"],
  png: ["png", "image/png"],
  jpeg: ["jpg", "image/jpeg"],
  webp: ["webp", "image/webp"],
  gif: ["gif", "image/gif"],
  tiff: ["tiff", "image/tiff"],
  bmp: ["bmp", "image/bmp"],
  svg: ["svg", "image/svg+xml"],
  textImage: ["png", "image/png"],
  wav: ["wav", "audio/wav"],
  mp3: ["mp3", "audio/mpeg"],
  ogg: ["ogg", "audio/ogg"],
  m4a: ["m4a", "audio/mp4"],
  flac: ["flac", "audio/x-flac"],
  mp4: ["mp4", "video/mp4"],
  zip: ["zip", "application/zip"],
  tarGz: ["tar.gz", "application/gzip"],
  protectedZip: ["zip", "application/zip"],
  legacyZip: ["zip", "application/zip"],
  text: ["txt", "text/plain"],
  markdown: ["md", "text/markdown"],
  html: ["html", "text/html"],
  xml: ["xml", "application/xml"],
  csv: ["csv", "text/csv"],
  json: ["json", "application/json"],
  yaml: ["yaml", "text/yaml"],
  eml: ["eml", "message/rfc822"],
  ics: ["ics", "text/calendar"],
  icsTask: ["ics", "text/calendar"],
  vcf: ["vcf", "text/vcard"],
} as const;
const NAMES = Object.keys(FORMATS) as (keyof typeof FORMATS)[];

const CASES: Record<string, () => Promise<make.Generated>> = {
  // The reader guesses a table's delimiter, which takes two columns.
  ...Object.fromEntries(
    NAMES.map((name) => [
      `${name}.${FORMATS[name][0]}`,
      () => make[name](name === "csv" ? `${TEXT},2` : TEXT),
    ]),
  ),
  "many-lines.pdf": () => make.pdf(numbered(80, "\r\n")),
  "one-long-line.pdf": () => make.pdf(numbered(400, " ")),
  "locked.pdf": () => make.pdf({ text: TEXT, title: "Offer", password: "open", footer: undefined }),
  "wrapped-scan.pdf": () => make.scannedPdf(numbered(6, " ")),
  "wrapped.jpg": () => make.textImage({ text: numbered(6, " "), look: "photo" }),
  "long-caption.png": () => make.png(numbered(4, "\n")),
  "tabs.xlsx": () => make.xlsx("Name\t\tPrice\nSpade\tnew\t12"),
  "rows.xlsx": () =>
    make.xlsx({
      sheets: [
        {
          rows: [
            ["Year", 2026],
            ["Sum", 7],
          ],
        },
        {},
      ],
    }),
  "no-heads.xlsx": () => make.xlsx({ sheets: [{ columns: [], rows: [["Spade"]] }] }),
  "slides.pptx": () => make.pptx(numbered(10, "\n")),
  "timed.ics": () => make.ics({ text: TEXT, start: new Date("2027-03-01T09:00:00Z"), minutes: 30 }),
  "wide.txt": () => make.text({ text: TEXT, charset: "utf-16le", bom: true }),
  "excel.csv": () => make.csv({ text: "Größe;Preis\n1;2,50", delimiter: ";", charset: "windows-1252" }),
  "tags.html": () => make.html("a < b & <script>\n\nc"),
  "words.yaml": () => make.yaml({ answer: "no", day: "2026-01-01", list: [1, null] }),
  "japanese.zip": () => make.legacyZip({ nameCharset: "windows-31j" }),
  "noise.bin": () => make.noise({ text: TEXT, size: 100 }),
  "content.txt": () => make.generate(text("One", "Two")),
};

const made: Record<string, make.Generated> = {};
let readings: Record<string, unknown>;

beforeAll(async () => {
  const programs = [await tool("tesseract"), await tool("ffprobe"), await tool("ffmpeg")];
  process.env.PATH = [dirname(programs[2]!), process.env.PATH].join(delimiter);
  const folder = await scratch();
  const items = await Promise.all(
    Object.entries(CASES).map(async ([file, generate]) => {
      const { bytes, expect } = (made[file] = await generate());
      await writeFile(join(folder, file), bytes);
      return { id: file, kind: "file", file, path: file, sha256: sha256(bytes), expect };
    }),
  );
  await writeFile(join(folder, "manifest.json"), JSON.stringify({ items }));
  const readers = fileURLToPath(new URL("readers", import.meta.url));
  const { stdout } = await run(await readerPython(), [
    "-B",
    readers,
    join(folder, "manifest.json"),
    ...programs,
  ]);
  readings = JSON.parse(stdout);
});

test.for(Object.keys(CASES))("a reader that did not write %s finds what is expected", (file) => {
  expect(readings[file]).toEqual(matcherFor(expectSchema.parse(made[file]!.expect)));
});

test.for(NAMES)("%s() holds its text, and gives the same bytes in another year", async (name) => {
  const file = `${name}.${FORMATS[name][0]}`;
  expect(JSON.stringify(made[file]!.expect)).toContain(TEXT);
  expect(made[file]!.mediaType).toBe(FORMATS[name][1]);
  vi.setSystemTime("2031-05-06T07:08:09Z");
  onTestFinished(() => void vi.useRealTimers());
  expect(sha256((await CASES[file]!()).bytes)).toBe(sha256(made[file]!.bytes));
});

test("every function is among those tested, and works with no argument", async () => {
  const names = [...NAMES, "binary", "noise"] as const;
  expect(Object.keys(make).sort()).toEqual([...names, "generate", "McptestError"].sort());
  for (const { bytes } of await Promise.all(names.map((name) => make[name]())))
    expect(bytes.length).toBeGreaterThan(0);
});

test("a long text loses no word, and noise begins with its text", () => {
  expect(made["many-lines.pdf"]!.expect).toMatchObject({ pages: 3, text: numbered(80, "\n").split("\n") });
  const { text: passages } = made["one-long-line.pdf"]!.expect as make.ExpectOf<"pdf">;
  expect(passages.join(" ")).toBe(numbered(400, " "));
  for (const file of ["wrapped-scan.pdf", "wrapped.jpg"])
    expect((made[file]!.expect as make.ExpectOf<"pdf">).ocrText!.join(" ")).toBe(numbered(6, " "));
  const { slides } = made["slides.pptx"]!.expect as make.ExpectOf<"presentation">;
  expect(slides.flatMap(({ title, text }) => [title, ...text]).join("\n")).toBe(numbered(10, "\n"));
  expect(made["noise.bin"]!.bytes.indexOf(TEXT)).toBe(0);
  expect(made["noise.bin"]!.bytes).toHaveLength(100);
});

test("a mail attaches a generated file byte for byte", async () => {
  const offer = await make.pdf("Offer");
  const mail = await make.eml({ text: "Attached", attachments: [{ name: "offer", content: offer }] });
  expect(mail.expect.attachments).toEqual([{ name: "offer", mediaType: "application/pdf" }]);
  const { attachments } = await PostalMime.parse(mail.bytes);
  expect(sha256(Buffer.from(attachments[0]!.content as ArrayBuffer))).toBe(sha256(offer.bytes));
});

test("two events differ in their UID, or a server would take them for one", async () => {
  const uidOf = async (summary: string) => /^UID:.*/m.exec(String((await make.ics(summary)).bytes))![0];
  expect(await uidOf("Dentist")).not.toBe(await uidOf("Doctor"));
});

test.for<[keyof typeof make, unknown[], string]>([
  ["pdf", [{ titel: "x" }], "`titel`: there is no such field"],
  ["pdf", [{ title: 5 }], "`title`: it is 5"],
  ["pdf", ["你好"], "`text`: it has the character"],
  ["pdf", [{ blocks: [{ paragraph: "你好" }] }], "`blocks[0].paragraph`: it has the character"],
  ["pdf", [{ text: "x", blocks: [] }], "`text`: it stands for `blocks`"],
  ["pdf", [{ text: "x", pages: 2 }], "`pages`: its blocks fill 1 pages"],
  ["pdf", [null], "argument: it is null"],
  ["pdf", ["x", { password: "y" }], "second argument"],
  ["docx", ["\0"], "`text`: it has the character"],
  ["xlsx", [{ sheets: [{ rows: 3 }] }], "`sheets[0].rows`: it is 3"],
  ["png", [{ encoding: "gif" }], "`encoding`: the choice of function"],
  ["png", [{ text: "Hi", height: 20 }], "`text`: the picture has no room"],
  ["mp3", [{ sampleRate: 96_000 }], "`sampleRate`: it is 96000"],
  ["textImage", [{ width: "wide" }], '`width`: it is "wide"'],
  ["text", [{ text: "Ж", charset: "windows-1252" }], "`text`: it has the character"],
  ["csv", [{ rows: [[1]] }], "`rows[0][0]`: it is 1"],
  ["yaml", [{ at: new Date(0) }], "`value.at`: it is a Date"],
  ["noise", [{ text: "long", size: 2 }], "`size`: it is 2. Write at least 4"],
  ["ics", [{ start: "soon" }], '`start`: it is "soon"'],
  ["generate", [{ format: "odt" }], '`format`: it is "odt"'],
])("%s(%j) names what is wrong", async ([name, given, problem]) => {
  const failure = (make[name] as (...given: unknown[]) => Promise<unknown>)(...given);
  await expect(failure).rejects.toBeInstanceOf(make.McptestError);
  await expect(failure).rejects.toMatchObject({
    code: "usage",
    message: expect.stringContaining(`\`${name}()\` has a wrong ${problem}`),
  });
});

test("the export reads no config, leaves no file, loads only what it needs, and says that ffmpeg is missing", async () => {
  const folder = await scratch();
  await writeFile(join(folder, "mcptest.yaml"), "not: [valid");
  const script = `
    const { createRequire } = await import("node:module");
    const require = createRequire(${JSON.stringify(join(CHECKOUT, "package.json"))});
    const { wav, xlsx, mp3 } = await import(require.resolve("mcptest/generate"));
    const loaded = () => [...new Set(Object.keys(require.cache).join().match(/exceljs|pptxgenjs|sharp|fluent-ffmpeg/g))];
    const after = [await wav("x").then(loaded), await xlsx("x").then(loaded)];
    console.log(JSON.stringify([...after, await mp3("x").catch(({ code, message }) => code + ": " + message)]));`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], {
    cwd: folder,
    env: { PATH: folder, HOME: folder, TMPDIR: folder },
  });
  expect(JSON.parse(stdout)).toEqual([
    [],
    ["exceljs"],
    expect.stringContaining("program: A recording needs ffmpeg"),
  ]);
  expect(await readdir(folder)).toEqual(["mcptest.yaml"]);
});
