import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@modelcontextprotocol/server";
import { createCanvas } from "@napi-rs/canvas";
import { getDocument, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Limits } from "../config.js";
import { truncated } from "../listing.js";
import { recognize } from "./ocr.js";

const POINTS_PER_INCH = 72;
/** A page larger than A2 gets a lower resolution. */
const MOST_PIXELS = 10_000_000;
const PDFJS = fileURLToPath(new URL(".", import.meta.resolve("pdfjs-dist/package.json")));
const OPTIONS = {
  standardFontDataUrl: `${PDFJS}standard_fonts/`,
  cMapUrl: `${PDFJS}cmaps/`,
  wasmUrl: `${PDFJS}wasm/`,
  isEvalSupported: false,
  verbosity: 0,
};

/** Each page as text. A page with none is a scan, and comes as an image with its text by OCR. */
export async function readPdf(bytes: Buffer, firstPage: number, limits: Limits): Promise<ContentBlock[]> {
  const loading = getDocument({ ...OPTIONS, data: new Uint8Array(bytes) });
  try {
    const pdf = await loading.promise.catch((error: Error) => {
      throw error.name === "PasswordException" ? new Error("It is encrypted, and needs a password.") : error;
    });
    if (firstPage > pdf.numPages) throw new Error(`Its last page is ${pdf.numPages}.`);
    const blocks: ContentBlock[] = [];
    let scans = 0;
    for (let number = firstPage; number <= pdf.numPages; number++) {
      const heading = `Page ${number} of ${pdf.numPages}`;
      const page = await pdf.getPage(number);
      const text = await textOf(page);
      if (text) {
        blocks.push({ type: "text", text: `${heading}:\n${text}` });
      } else if (scans++ < limits.scanPages) {
        const image = await imageOf(page, limits.scanDpi);
        blocks.push(
          { type: "text", text: `${heading}, by OCR:\n${await recognize(image, limits.scanDpi)}` },
          { type: "image", mimeType: "image/jpeg", data: image.toString("base64") },
        );
      } else {
        const advice = `For the rest of the ${pdf.numPages} pages, set \`firstPage\` to ${number}.`;
        return [...blocks, { type: "text", text: truncated(`${limits.scanPages} scanned pages`, advice) }];
      }
    }
    return blocks;
  } finally {
    await loading.destroy();
  }
}

async function textOf(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  return items
    .map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : ""))
    .join("")
    .trim();
}

/** As JPEG, since twenty pages of PNG would pass the 10 MiB that the SDK's client takes. */
async function imageOf(page: PDFPageProxy, dpi: number): Promise<Buffer> {
  const { width, height } = page.getViewport({ scale: 1 });
  const scale = Math.min(dpi / POINTS_PER_INCH, Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = createCanvas(Math.round(width * scale) || 1, Math.round(height * scale) || 1);
  await page.render({ canvas, viewport: page.getViewport({ scale }) }).promise;
  page.cleanup();
  // `encode` crashes the process if the canvas is collected while it runs.
  return canvas.encodeSync("jpeg", 80);
}
