import type { ScannedPdfContent } from "../../seeds/content/document.js";
import { closePdf, openPdf } from "../parts/pdf-file.js";
import { addScan } from "../parts/scan.js";

export async function render(content: ScannedPdfContent): Promise<Buffer> {
  const { pages, dpi, stamp } = content;
  const pdf = openPdf(content, { margin: 0 });
  for (const lines of pages) {
    await addScan(pdf, lines, dpi);
    if (stamp !== undefined) pdf.fontSize(8).text(stamp, 24, 16);
  }
  return closePdf(pdf);
}
