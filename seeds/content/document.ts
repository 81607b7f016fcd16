import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { ImageContent } from "./image.js";

export interface Metadata {
  readonly title: string;
  readonly author: string;
  readonly created: string;
}

export interface Table {
  /** The first row is the head. The first column is set to the left, the others to the right. */
  readonly table: readonly (readonly string[])[];
  /** Sets the last row in bold. */
  readonly total?: boolean;
}

export interface Figure {
  /** A JPEG or PNG. */
  readonly image: ImageContent;
  readonly alt: string;
}

export type Block =
  | { readonly heading: string; readonly level: 1 | 2; readonly newPage?: boolean }
  | { readonly paragraph: string }
  | { readonly list: readonly string[] }
  | Table
  | Figure;

/** A printed label and its answer, which only the form holds. */
export interface Field {
  /** A dot puts the field below a parent. */
  readonly field: string;
  readonly label: string;
  readonly value: string;
  /** Makes it a drop-down list. */
  readonly choices?: readonly string[];
}

export interface TextBox {
  readonly textBox: string;
  /** By default DrawingML with a copy in VML for old readers, as Word writes it. */
  readonly markup?: "drawingml" | "vml";
}

export interface Change {
  readonly change: "inserted" | "deleted" | "moved-here" | "moved-away";
  readonly text: string;
}

/** A paragraph with changes that are neither accepted nor rejected. */
export interface Revised {
  readonly revised: readonly (string | Change)[];
}

/** What only Word has. A content control is a paragraph that a template offers for filling in. */
export type WordBlock = TextBox | Revised | { readonly contentControl: string };

/** The lines of a page. The first is its heading. */
export type ScannedPage = readonly string[];

export interface PdfContent extends Metadata {
  readonly format: "pdf";
  readonly blocks: readonly (Block | Field)[];
  readonly footer: string;
  /** How many pages the blocks fill, where they run over. By default one, and one for each `newPage`. */
  readonly pages?: number;
  /** Pages with no text layer, after the others. */
  readonly scans?: readonly ScannedPage[];
  readonly password?: string;
  /** Forbids changes by an owner's password. Opening needs none. */
  readonly permissionsOnly?: ExpectOf<"pdf">["permissionsOnly"];
}

export interface DocxContent extends Metadata {
  readonly format: "docx";
  readonly blocks: readonly (Block | WordBlock)[];
  readonly footer: string;
}

export interface ScannedPdfContent extends Metadata {
  readonly format: "scanned-pdf";
  readonly pages: readonly ScannedPage[];
  /** By default 150. */
  readonly dpi?: number;
  /** A line of real text on top of each page, as scanner apps add it. */
  readonly stamp?: string;
}

export function rowsOf({ table }: Table): string[][] {
  return table.map((row) => [...row]);
}

function proseOf(block: Block | WordBlock): readonly string[] {
  if ("paragraph" in block) return [block.paragraph];
  if ("contentControl" in block) return [block.contentControl];
  if ("revised" in block) return [block.revised.map(acceptedTextOf).join("")];
  return "list" in block ? block.list : [];
}

function acceptedTextOf(piece: string | Change): string {
  if (typeof piece === "string") return piece;
  return piece.change === "inserted" || piece.change === "moved-here" ? piece.text : "";
}

function passagesOf(block: Block | Field): readonly string[] {
  if ("heading" in block) return [block.heading];
  if ("field" in block) return [block.label];
  return "table" in block ? block.table.flat().filter(Boolean) : proseOf(block);
}

function unlessEmpty<T>(values: T[]): T[] | undefined {
  return values.length > 0 ? values : undefined;
}

function expectScans(
  scans: readonly ScannedPage[],
  pagesBefore: number,
): Pick<ExpectOf<"pdf">, "pages" | "ocrText" | "scannedPages"> {
  const pages = pagesBefore + scans.length;
  const scanned = scans.map((lines, index) => ({
    page: pagesBefore + index + 1,
    lines: lines.filter(Boolean),
  }));
  return {
    pages,
    ocrText: unlessEmpty(scanned.flatMap(({ lines }) => lines)),
    scannedPages: pages > 1 ? unlessEmpty(scanned) : undefined,
  };
}

export function textPagesOf({ pages, blocks }: PdfContent): number {
  return pages ?? 1 + blocks.filter((block) => "heading" in block && block.newPage).length;
}

export function expectPdf(content: PdfContent): ExpectOf<"pdf"> {
  const { title, blocks, footer, scans = [], password, permissionsOnly } = content;
  const fields = blocks.filter((block) => "field" in block);
  return {
    type: "pdf",
    title,
    textLayer: true,
    // An empty list would say that there is no text, and even an empty page has its number.
    text: unlessEmpty([title, ...blocks.flatMap(passagesOf), footer].filter(Boolean)) ?? [""],
    ...expectScans(scans, textPagesOf(content)),
    fields: unlessEmpty(fields.map(({ field, label, value }) => ({ name: field, label, value }))),
    permissionsOnly,
    password,
  };
}

export function expectScannedPdf({ title, pages, stamp }: ScannedPdfContent): ExpectOf<"pdf"> {
  const text = stamp === undefined ? [] : [stamp];
  return { type: "pdf", title, textLayer: text.length > 0, text, ...expectScans(pages, 0) };
}

export function expectDocx({ title, blocks, footer }: DocxContent): ExpectOf<"document"> {
  const textBoxes = blocks.filter((block) => "textBox" in block).map(({ textBox }) => textBox);
  const changes = blocks
    .flatMap((block) => ("revised" in block ? block.revised : []))
    .filter((piece) => typeof piece !== "string");
  return {
    type: "document",
    title,
    headings: blocks
      .filter((block) => "heading" in block)
      .map(({ level, heading }) => ({ level, text: heading })),
    paragraphs: blocks.flatMap(proseOf).filter(Boolean),
    textBoxes: unlessEmpty(textBoxes),
    once: unlessEmpty([
      ...textBoxes,
      ...changes.map((change) => acceptedTextOf(change).trim()).filter(Boolean),
    ]),
    deleted: unlessEmpty(changes.filter(({ change }) => change === "deleted").map(({ text }) => text)),
    tables: blocks.filter((block) => "table" in block).map(rowsOf),
    images: blocks.filter((block) => "image" in block).map(({ alt }) => alt),
    footer,
  };
}
