import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import type { Metadata } from "../../seeds/content/document.js";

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

export function closePdf(pdf: PDFKit.PDFDocument): Promise<Buffer> {
  pdf.end();
  return buffer(pdf);
}
