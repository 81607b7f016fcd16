import type { ScannedPdfContent } from "../../seeds/content/document.js";
import { closePdf, inStandardFont, openPdf } from "../parts/pdf-file.js";
import { AT_SPACES } from "../parts/pdf-text.js";
import { addScan } from "../parts/scan.js";

export async function render(content: ScannedPdfContent): Promise<Buffer> {
  const { pages, dpi, stamp } = content;
  const pdf = openPdf(content, { margin: 0 });
  for (const lines of pages) {
    await addScan(pdf, lines, dpi);
    if (stamp !== undefined) pdf.fontSize(8).text(inStandardFont(stamp), 24, 16, AT_SPACES);
  }
  return closePdf(pdf);
}
