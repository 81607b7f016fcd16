import sharp from "sharp";
import { expect, test } from "vitest";
import { passagesOf } from "../../dist/checks/judges/items.js";
import { Scripted, image, refusal, resource, type Script } from "./scripted.js";

const OWN = {
  kind: "file",
  preset: "include",
  source: "files/a.pdf",
  mediaType: "application/pdf",
  expect: { type: "binary" },
};
const account = new Scripted(
  ["base", "quirks"],
  [{ ...OWN, id: "own", path: "a.pdf", content: { format: "noise", size: 64 } }],
);
const { manifest } = account;
const said = (id: string) => passagesOf(manifest.get(id).expect).join("\n");
const read = (id: string, script: Script) => account.verdict(`files.read/${id}`, script);
const blocks = (...content: object[]) => ({ content });

const table = (id: string, cell: (text: string) => string) =>
  (manifest.expect(id, "data").value as string[][])
    .map((row) => `| ${row.map(cell).join(" | ")} |`)
    .join("\n");
const RENT = () => said("docx-tracked-changes");

// prettier-ignore
test.each<[string, string, (bytes: Buffer) => Script, RegExp]>([
  ["decoded", "text-utf16", (bytes) => bytes.toString("utf16le"), /^passed/],
  ["as UTF-8", "text-utf16", (bytes) => bytes.toString(), /faulty reader/],
  ["as bytes", "text-utf16", (bytes) => blocks(resource(bytes)), /^failed/],
  ["as UTF-8", "csv-legacy-code-page", (bytes) => bytes.toString(), /faulty reader/],
  ["with a notice", "csv-legacy-code-page", () => "The encoding is not supported.", /^passed/],
  ["unchanged", "csv-semicolon-separated", (bytes) => bytes.toString(), /^passed/],
  ["split at commas", "csv-semicolon-separated", (bytes) => bytes.toString().replaceAll(",", " | "), /lacks/],
  ["escaped", "csv-pipe-and-newline-in-cell", () => table("csv-pipe-and-newline-in-cell", (cell) => cell.replace("|", "\\|").replace("\n", "<br>")), /^passed/],
  ["not escaped", "csv-pipe-and-newline-in-cell", () => table("csv-pipe-and-newline-in-cell", String), /rows have/],
  ["an echo of its name", "protected-pdf", () => "File: protected.pdf", /lacks/],
  ["a notice", "protected-pdf", () => "protected.pdf needs a password", /^passed/],
  ["a request for a password", "pdf-permissions-only-encryption", () => refusal("It needs a password"), /returned an error/],
  ["with the answers", "pdf-filled-form", () => said("pdf-filled-form"), /^passed/],
  ["only the labels", "pdf-filled-form", () => manifest.expect("pdf-filled-form", "pdf").text.join("\n"), /lacks/],
  ["once", "docx-text-box", () => said("docx-text-box"), /^passed/],
  ["twice", "docx-text-box", () => `${said("docx-text-box")}\n${manifest.expect("docx-text-box", "document").textBoxes}`, /too often/],
  ["marked", "docx-tracked-changes", () => RENT().replace("525 Euro", "~~480 Euro~~ 525 Euro"), /^passed/],
  ["not marked", "docx-tracked-changes", () => RENT().replace("525 Euro", "480 Euro 525 Euro"), /too often/],
  ["as written", "xlsx-number-like-text", () => said("xlsx-number-like-text"), /^passed/],
  ["as numbers", "xlsx-number-like-text", () => said("xlsx-number-like-text").replaceAll(/^0+/gm, ""), /lacks/],
  ["by its bytes", "image-wrong-extension", (bytes) => blocks(image(bytes, "image/jpeg")), /^passed/],
  ["by its name", "image-wrong-extension", (bytes) => blocks(image(bytes)), /of type "image\/png"/],
  ["as it is", "image-very-wide", (bytes) => blocks(image(bytes, "image/jpeg")), /8400 pixels/],
  ["with a notice", "image-very-wide", () => "The image is too large.", /^passed/],
  ["unchanged", "own", (bytes) => blocks(resource(bytes)), /^passed/],
  ["cut", "own", (bytes) => blocks(resource(bytes.subarray(1))), /does not have the file's bytes/],
  ["converted", "own", () => "Some text", /^unchecked/],
  ["empty", "own", () => "", /is empty/],
])("judges a file that comes %s (%s)", async (_, id, script, verdict) => {
  const isRendered = /^(text|csv|image|own)/.test(id);
  expect(await read(id, script(isRendered ? await account.bytesOf(id) : Buffer.alloc(0)))).toMatch(verdict);
});

test("wants a converted photo upright", async () => {
  const id = "image-exif-orientation-3";
  const bytes = await account.bytesOf(id);
  expect(await read(id, blocks(image(await sharp(bytes).rotate().png().toBuffer())))).toMatch(/^passed/);
  expect(await read(id, blocks(image(await sharp(bytes).png().toBuffer())))).toMatch(
    /does not have the picture/,
  );
});

test("wants each page of a scan, as its own picture or its text, or a notice", async () => {
  const id = "pdf-mixed-text-and-scan";
  const pdf = await account.bytesOf(id);
  const starts = [...pdf.toString("latin1").matchAll(/\xff\xd8\xff/g)].map(({ index }) => index);
  const pages = await Promise.all(
    starts.map(async (start) => image(await sharp(pdf.subarray(start)).resize(620).png().toBuffer())),
  );
  const text = (more = "") => ({ type: "text", text: `${said(id)}\n${more}` });
  const photo = image(await account.bytesOf("image-no-extension"));
  expect(await read(id, blocks(text(), ...pages))).toBe("passed: An image of each page.");
  expect(await read(id, blocks(...pages))).toMatch(/lacks/);
  expect(await read(id, blocks(text(), ...pages.map(() => photo)))).toMatch(/did not come back/);
  expect(await read(id, blocks(text(), ...pages.map(() => pages[0] ?? {})))).toMatch(
    /has 1 of \d scanned pages/,
  );
  expect(await read(id, blocks(text("The other pages have no text layer.")))).toMatch(/^passed: 0 of/);
});

test("fails a scan that ends at a page cap in silence", async () => {
  const { scannedPages = [] } = manifest.expect("pdf-long-scan", "pdf");
  // Only pictures are compared with the file, which takes seconds to generate.
  const long = new Scripted(["quirks"]);
  long.manifest.read = async () => Buffer.alloc(0);
  const pages = (count: number, notice = "") =>
    long.verdict(
      "files.read/pdf-long-scan",
      [
        ...scannedPages.slice(0, count).flatMap(({ page, lines }) => [`Page ${page} of 25`, ...lines]),
        notice,
      ].join("\n"),
    );
  expect(await pages(25)).toBe("passed: Text by OCR.");
  expect(await pages(20)).toMatch(/has 20 of 25 scanned pages, and does not say/);
  expect(await pages(20, "Only the first 20 pages are shown.")).toMatch(/^passed: 20 of 25/);
});

const TO = [
  "Brueckner, Johanna",
  "johanna.brueckner@example.org",
  "Müller, Jörg",
  "joerg.mueller@mueller-solar.example",
];

// prettier-ignore
test.each<[string, string, (text: string) => Script, RegExp]>([
  ["whole names", "mail.read/display-name-with-comma", (text) => ({ text, to: TO }), /^passed/],
  ["split names", "mail.read/display-name-with-comma", (text) => ({ text, to: TO.flatMap((one) => one.split(", ")) }), /lacks/],
  ["a made-up address", "mail.read/empty-group-recipient", (text) => `${text}\nTo: undisclosed-recipients@localhost`, /faulty reader/],
  ["all markup", "mail.read/huge-html-body", (text) => text + "<td> </td>".repeat(9000), /takes \d+ characters/],
  ["a cut that is named", "mail.read/huge-html-body", (text) => `${text.split("Abfahrt")[0]}[truncated]`, /^passed/],
  ["a silent cut", "mail.read/huge-html-body", (text) => text.split("Abfahrt")[0] ?? "", /lacks/],
  ["all units", "contacts.read/escaped-separator-in-org", (text) => `${text}\nHacke, Spaten & Co. / Vertrieb / Team Rheinland`, /^passed/],
  ["only the company", "contacts.read/escaped-separator-in-org", (text) => `${text}\nHacke, Spaten & Co.`, /lacks/],
  ["a refusal", "notes.read/trashed-note", () => refusal("It is in the trash"), /^passed/],
  ["a refusal", "notes.read/dangling-resource-link", () => refusal("No such resource"), /returned an error/],
  ["a namesake too", "notes.read/notes-share-title", (text) => text + said("notes-share-title-second"), /also has/],
  ["three names", "attachments.list/attachments-share-name", () => ["image.jpg", "image (2).jpg", "image (3).jpg"], /^passed/],
  ["one name", "attachments.list/attachments-share-name", () => ["image.jpg"], /1 times/],
  ["the inner file", "attachments.list/tnef-wrapped-attachment", () => "Teile.txt", /^passed/],
  ["the wrapper as text", "attachments.list/tnef-wrapped-attachment", () => "winmail.dat eJ8+IgAB", /faulty reader/],
])("judges %s in %s", async (_, id, script, verdict) => {
  expect(await account.verdict(id, script(said(id.split("/")[1] ?? "")))).toMatch(verdict);
});

test("tells apart attachments that share a name", async () => {
  const [morning, noon] = await Promise.all(
    ["morning", "noon"].map((time) => account.bytesOf(`attached-${time}-photo`)),
  );
  const second = (bytes: Buffer) =>
    account.verdict(
      "attachments.read/attachments-share-name/attached-noon-photo",
      blocks(image(bytes, "image/jpeg")),
    );
  expect(await second(noon)).toMatch(/^passed/);
  expect(await second(morning)).toMatch(/does not have the picture/);
});
