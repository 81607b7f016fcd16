// For each file quirk, the proof that its oddity is there: what the obvious way of handling it makes of it.
import { posix } from "node:path";
import { expect } from "vitest";
import type { ItemOf } from "../../../core/manifest/schema.js";

/** @param naive What tests/generators/readers/naive.py found. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Its fields differ with the type of file.
type Probe = (naive: any, item: ItemOf<"file">, ocr: boolean) => void;

const ROOT = "https://files.example/";

const name =
  (check: (name: string, folder: string) => void): Probe =>
  (_, { path }) =>
    check(posix.basename(path), posix.basename(posix.dirname(path)));
const nameMatches = (pattern: RegExp) => name((name) => expect(name).toMatch(pattern));
const bothNames = (check: (name: string) => void) => name((...names) => names.forEach(check));
const isDecomposed = (name: string) => expect(name.normalize("NFC").length).toBeLessThan(name.length);

const NAMES: Record<string, Probe> = {
  "name-with-hash": bothNames((name) => expect(new URL(name, ROOT).hash).toMatch(/^#./)),
  "name-with-question-mark": bothNames((name) =>
    expect(new URL(name, ROOT).pathname).toMatch(/^\/(Wer%20gie%C3%9Ft|Montag)$/),
  ),
  "name-with-semicolon": nameMatches(/;.*=.*,.*@/),
  "name-with-markup": nameMatches(/&amp;.* & <b>/),
  "name-with-quotes": nameMatches(/'.*".*"/),
  "name-with-wildcards": nameMatches(/\[.+\].*\{.+\}.*\*/),
  "name-with-colon": nameMatches(/\d:\d/),
  "name-with-leading-dot": nameMatches(/^\.[^.]+$/),
  "name-with-two-dots": nameMatches(/\w\.\.\w/),
  "name-with-leading-dash": nameMatches(/^-\w/),
  "name-with-outer-spaces": name((name, folder) => expect(`${folder}/${name}`).toMatch(/ \/ \S+ {2}\S/)),
  "name-of-255-bytes": name((name) => expect(Buffer.byteLength(name)).toBe(255)),
  "name-with-percent": name((name) => expect(() => decodeURIComponent(name)).toThrow(URIError)),
  "name-with-percent-20": name((name) =>
    expect([name, decodeURIComponent(name)]).toEqual([expect.stringContaining("%20"), "Plan neu.txt"]),
  ),
  "name-with-plus": name((name) =>
    expect([name, new URLSearchParams(`q=${name}`).get("q")]).toEqual([
      expect.stringContaining("+"),
      "Plan neu.txt",
    ]),
  ),
  "name-with-space": nameMatches(/^Plan neu\.txt$/),
  "name-decomposed-unicode": bothNames(isDecomposed),
  "name-decomposed-hangul": name(isDecomposed),
  "name-with-emoji": nameMatches(/[\u{10000}-\u{10ffff}]\u200d[\u{10000}-\u{10ffff}]/u),
  "name-with-narrow-space": nameMatches(/\u202f/),
  "name-right-to-left": nameMatches(/\p{Script=Hebrew} \d \p{Script=Hebrew}/u),
};

const has = (text: string) => expect.stringContaining(text);

const finds =
  (facts: object): Probe =>
  (naive) =>
    expect(naive).toMatchObject(facts);

/** The obvious reading works, and yet the marker is not in it. */
const missesMarker =
  (facts: object): Probe =>
  (naive, { marker }) => {
    expect(naive).toMatchObject(facts);
    expect(naive.text).not.toContain(marker);
  };

const utf16 = (start: RegExp) => missesMarker({ start: expect.stringMatching(start), text: has("\0") });
const windows1252 = finds({ text: has("\ufffd"), asLatin1: has("\u0080") });
const splitWrongly = finds({ columns: [1, 2, 4] });

const TEXTS: Record<string, Probe> = {
  "text-utf16": utf16(/^fffe..00/),
  "text-utf16-big-endian": utf16(/^feff00/),
  "text-utf16-no-bom": utf16(/^..00..00/),
  "text-utf8-bom": finds({ text: has("\ufeffAushang"), asLatin1: has("ï»¿") }),
  "json-utf8-bom": finds({ start: "efbbbf7b", failure: "JSONDecodeError" }),
  "text-windows-1252": windows1252,
  "text-late-non-ascii": ({ asciiBytes, asLatin1 }) => {
    expect(asciiBytes).toBeGreaterThan(8192);
    expect(asLatin1).toContain("Ã¶");
  },
  "text-split-character": ({ wholeBlocks, inBlocks }, { size }) => {
    expect(size).toBeGreaterThan(8192);
    expect(wholeBlocks).toBe(0);
    expect(inBlocks).not.toContain("°");
  },
  "csv-legacy-code-page": finds({ text: has("\ufffd\\"), asShiftJis: "UnicodeDecodeError" }),
  "csv-windows-1252": windows1252,
  "csv-utf8-bom": ({ rows }) => expect(rows[0][0]).toBe("\ufeffSorte"),
  "csv-semicolon-separated": splitWrongly,
  "csv-tab-separated": splitWrongly,
  "csv-pipe-separated": splitWrongly,
  "csv-utf16-tabs": missesMarker({ start: "fffe5300", text: has("\t\0") }),
  "csv-pipe-and-newline-in-cell": finds({ columns: [3, 3, 3], lines: 4, text: has('"Lauch | Sellerie"') }),
  "csv-quotes-in-cell": finds({
    columns: [3, 3, 3],
    lines: 5,
    text: expect.stringMatching(/""Ochsenherz"".*\\",/),
  }),
  "csv-null-like-text": finds({ text: expect.stringMatching(/,NA,\r\n.*,,NULL\r\n/) }),
};

const textBox =
  (drawingBoxes: number, vmlBoxes: number): Probe =>
  (naive, item, ocr) => {
    missesMarker({ text: has("Hecke"), drawingBoxes, vmlBoxes })(naive, item, ocr);
    expect(naive.withoutTags.split(item.marker)).toHaveLength(1 + drawingBoxes + vmlBoxes);
  };

const DOCUMENTS: Record<string, Probe> = {
  "pdf-mixed-text-and-scan": finds({ pages: [has("Belege"), "", ""], pictures: [0, 1, 1] }),
  "pdf-scan-with-text-stamp": missesMarker({ text: has("Taschenscanner"), pictures: [1] }),
  "pdf-long-scan": (naive, item) => {
    expect(naive).toMatchObject({ pages: Array(25).fill(""), pictures: Array(25).fill(1) });
    const pages = item.expect.type === "pdf" ? item.expect.scannedPages! : [];
    const words = pages.map(({ lines }) => lines.join(" ").match(/\p{L}+/gu)!);
    const isOwn = (word: string) => words.filter((page) => page.includes(word)).length === 1;
    expect(words.filter((page) => page.some(isOwn))).toHaveLength(25);
    expect(words.findIndex((page) => page.includes(item.marker!))).toBe(24);
  },
  "pdf-permissions-only-encryption": finds({ encrypted: true }),
  "pdf-permissions-only-aes": finds({ encrypted: true }),
  "pdf-filled-form": missesMarker({ text: has("Nachname"), topFields: ["name", "lage", "kennwort"] }),
  "pdf-form-nested-fields": missesMarker({ text: has("Hergang"), topFields: ["meldung"] }),
  "docx-text-box": textBox(1, 1),
  "docx-text-box-no-fallback": textBox(1, 0),
  "docx-text-box-vml": textBox(0, 1),
  "docx-content-control": missesMarker({ text: has("Mitarbeit") }),
  "docx-tracked-changes": finds({ text: has("beträgt  im Jahr"), withoutTags: has("480 Euro525 Euro") }),
  "docx-tracked-move": finds({
    text: expect.not.stringContaining("gewählt"),
    withoutTags: expect.stringMatching(/gewählt.*gewählt/),
  }),
  "xlsx-null-like-text": ({ rows }) =>
    expect(rows.slice(1, 3)).toEqual([
      ["Kiwano", "NA", null, 3],
      ["Hirse", null, "NULL", null],
    ]),
  "xlsx-number-like-text": ({ rows }) =>
    expect(rows[1].slice(1).map((cell: string) => [typeof cell, Number(cell)])).toEqual([
      ["string", 1067],
      ["string", 12_000],
      ["string", 90_071_992_547_409_940],
    ]),
  "pptx-grouped-shapes": missesMarker({ text: has("Kompost"), groups: 1 }),
  "pptx-nested-groups": missesMarker({ text: has("Ebenen"), groups: 3 }),
};

const misnamed =
  (byName: string, byBytes: string): Probe =>
  (naive, { mediaType }) =>
    expect({ ...naive, mediaType }).toMatchObject({ byName, byBytes, mediaType: byBytes });

const oversized: Probe = ({ size, bytes }) => {
  expect(Math.max(...size)).toBeGreaterThan(8000);
  expect(bytes).toBeLessThan(100_000);
};

const turned =
  (...size: number[]): Probe =>
  (naive, { marker }, ocr) => {
    expect(naive.size).toEqual(size);
    if (ocr) expect(naive.text).not.toContain(marker);
  };

const IMAGES: Record<string, Probe> = {
  "image-wrong-extension": misnamed("image/png", "image/jpeg"),
  "image-webp-named-jpg": misnamed("image/jpeg", "image/webp"),
  "image-no-extension": misnamed("", "image/png"),
  "image-very-large-dimension": oversized,
  "image-very-wide": oversized,
  "image-exif-rotation": turned(1200, 900),
  "image-exif-orientation-2": turned(480, 360),
  "image-exif-orientation-3": turned(480, 360),
  "image-exif-orientation-4": turned(480, 360),
  "image-exif-orientation-5": turned(360, 480),
  "image-exif-orientation-7": turned(360, 480),
  "image-exif-orientation-8": turned(360, 480),
};

const ARCHIVES: Record<string, Probe> = {
  "zip-legacy-entry-names": finds({
    names: [expect.stringMatching(/^[^菜]+\\\.txt$/), expect.not.stringContaining("菜")],
    namesAsUtf8: [has("\ufffd"), has("\ufffd")],
  }),
  "zip-dos-entry-names": finds({ namesAsUtf8: [has("\ufffd")] }),
  "zip-mac-metadata": finds({
    names: expect.arrayContaining(["__MACOSX/Fest/._Einkauf.txt", "Fest/Ga╠êste.txt"]),
    text: expect.stringMatching(/Mac OS X.*TEXTttxt/s),
  }),
  "zip-aes-encrypted": finds({ failure: expect.stringMatching(/RuntimeError|NotImplementedError/) }),
};

export const PROBES = { ...NAMES, ...TEXTS, ...DOCUMENTS, ...IMAGES, ...ARCHIVES };
