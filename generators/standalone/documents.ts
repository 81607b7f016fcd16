import type { DocxContent, PdfContent, ScannedPdfContent } from "../../seeds/content/document.js";
import type { PptxContent, Slide } from "../../seeds/content/presentation.js";
import type { Sheet, XlsxContent } from "../../seeds/content/spreadsheet.js";
import { FIXED_INSTANT } from "../../seeds/dates.js";
import { eachWith, generator, SAMPLE_TEXT, type FieldsOf } from "./generator.js";
import { inGroupsOf, linesOf, wrapped } from "./lines.js";

const METADATA = { title: "", author: "", created: FIXED_INSTANT };

/** In characters, few enough for a text in capitals. */
const LONGEST = { pdfParagraph: 2000, scanHeading: 24, scanLine: 48 };
const LINES_PER_SCAN = 22;
const LINES_PER_SLIDE = 7;
const COLUMN_WIDTH = 20;

export const pdf = generator<FieldsOf<PdfContent>, "pdf">("pdf", "blocks", (fields, text = SAMPLE_TEXT) => {
  const blocks = wrapped(text, LONGEST.pdfParagraph).map((paragraph) => ({ paragraph }));
  return { content: { ...METADATA, footer: "", blocks, ...fields, format: "pdf" } };
});

export const scannedPdf = generator<FieldsOf<ScannedPdfContent>, "pdf">(
  "scannedPdf",
  "pages",
  (fields, text = SAMPLE_TEXT) => {
    // A page's first line is set large, where a long one has no room.
    const pages = inGroupsOf(LINES_PER_SCAN, wrapped(text, LONGEST.scanLine)).map((lines) =>
      (lines[0] ?? "").length > LONGEST.scanHeading ? ["", ...lines] : lines,
    );
    return { content: { ...METADATA, pages, ...fields, format: "scanned-pdf" } };
  },
);

export const docx = generator<FieldsOf<DocxContent>, "document">(
  "docx",
  "blocks",
  (fields, text = SAMPLE_TEXT) => {
    const blocks = linesOf(text).map((paragraph) => ({ paragraph }));
    return { content: { ...METADATA, footer: "", blocks, ...fields, format: "docx" } };
  },
);

interface SheetFields extends Partial<Omit<Sheet, "columns">> {
  /** By default the first of `rows` gives the heads. */
  readonly columns?: readonly Partial<Sheet["columns"][number]>[];
}

export const xlsx = generator<
  FieldsOf<Omit<XlsxContent, "sheets">> & { readonly sheets?: readonly SheetFields[] },
  "spreadsheet"
>("xlsx", "sheets", (fields, text = SAMPLE_TEXT) => {
  const rows = linesOf(text).map((line) => line.split("\t").map((cell) => cell || null));
  const { sheets = [{ rows }] } = fields;
  return { content: { ...METADATA, ...fields, sheets: eachWith(sheets, completeSheet), format: "xlsx" } };
});

function completeSheet({ columns, rows = [], ...rest }: Record<string, unknown>, index: number): object {
  const [first = [null], ...others] = Array.isArray(rows) ? (rows as unknown[]) : [];
  const columnOf = (head: unknown): object => ({
    head: typeof head === "number" ? String(head) : (head ?? ""),
  });
  const heads = Array.isArray(first) ? first.map(columnOf) : first;
  return {
    name: `Sheet${index + 1}`,
    total: false,
    columns: eachWith(columns ?? heads, (column) => ({ head: "", width: COLUMN_WIDTH, ...column })),
    rows: columns === undefined && Array.isArray(rows) ? others : rows,
    ...rest,
  };
}

export const pptx = generator<
  FieldsOf<Omit<PptxContent, "slides">> & { readonly slides?: readonly Partial<Slide>[] },
  "presentation"
>("pptx", "slides", (fields, text = SAMPLE_TEXT) => {
  const fromText = inGroupsOf(LINES_PER_SLIDE, linesOf(text)).map(([title, ...bullets]) => ({
    title,
    bullets,
  }));
  const { slides: given = fromText } = fields;
  const slides = eachWith(given, (slide) => ({ title: "", bullets: [], notes: "", ...slide }));
  return { content: { ...METADATA, ...fields, slides, format: "pptx" } };
});
