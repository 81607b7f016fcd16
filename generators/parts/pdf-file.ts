import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import type { Metadata } from "../../seeds/content/document.js";
import { UnfitText } from "../unfit-text.js";

/** An A4 document with no page yet. */
export function openPdf(
  { title, author, created }: Metadata,
  options: PDFKit.PDFDocumentOptions,
): PDFKit.PDFDocument {
  return new PDFDocument({
    size: "A4",
    autoFirstPage: false,
    // Node's builds differ in their zlib, and so would the bytes.
    compress: false,
    info: { Title: title, Author: author, CreationDate: new Date(created) },
    ...options,
  });
}

/** The characters of Windows-1252 that have a shape, and the line break. */
const BEYOND_STANDARD_FONT = /[^\t\n -~\xa0-\xac\xae-\xff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]/u;

/** For Helvetica, which viewers bring along. pdfkit garbles a character that it lacks. */
export function inStandardFont(text: string): string {
  const [lacking] = BEYOND_STANDARD_FONT.exec(text) ?? [];
  if (lacking) throw UnfitText.at(text, lacking, "which the font Helvetica lacks");
  return text.replaceAll("\t", " ");
}

export function closePdf(pdf: PDFKit.PDFDocument): Promise<Buffer> {
  pdf.end();
  return buffer(pdf);
}
