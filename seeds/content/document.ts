import type { ExpectOf } from "../../core/expect-schema.js";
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

interface Document extends Metadata {
  readonly blocks: readonly Block[];
  readonly footer: string;
}

export interface PdfContent extends Document {
  readonly format: "pdf";
  readonly password?: string;
}

export interface DocxContent extends Document {
  readonly format: "docx";
}

export interface ScannedPdfContent extends Metadata {
  readonly format: "scanned-pdf";
  /** The lines of each page. The first is its heading. */
  readonly pages: readonly (readonly string[])[];
}

export function rowsOf({ table }: Table): string[][] {
  return table.map((row) => [...row]);
}

function proseOf(block: Block): readonly string[] {
  if ("paragraph" in block) return [block.paragraph];
  return "list" in block ? block.list : [];
}

function passagesOf(block: Block): readonly string[] {
  if ("heading" in block) return [block.heading];
  return "table" in block ? block.table.flat().filter(Boolean) : proseOf(block);
}

export function expectPdf({ title, blocks, footer, password }: PdfContent): ExpectOf<"pdf"> {
  const pages = 1 + blocks.filter((block) => "heading" in block && block.newPage).length;
  return {
    type: "pdf",
    title,
    pages,
    textLayer: true,
    text: [title, ...blocks.flatMap(passagesOf), footer],
    password,
  };
}

export function expectScannedPdf({ title, pages }: ScannedPdfContent): ExpectOf<"pdf"> {
  return {
    type: "pdf",
    title,
    pages: pages.length,
    textLayer: false,
    text: [],
    ocrText: pages.flat().filter(Boolean),
  };
}

export function expectDocx({ title, blocks, footer }: DocxContent): ExpectOf<"document"> {
  return {
    type: "document",
    title,
    headings: blocks
      .filter((block) => "heading" in block)
      .map(({ level, heading }) => ({ level, text: heading })),
    paragraphs: blocks.flatMap(proseOf),
    tables: blocks.filter((block) => "table" in block).map(rowsOf),
    images: blocks.filter((block) => "image" in block).map(({ alt }) => alt),
    footer,
  };
}
