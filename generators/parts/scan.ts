import sharp from "sharp";
import type { ScannedPage } from "../../seeds/content/document.js";
import { asOutlines } from "./lettering.js";

// A4 at this resolution.
const DPI = 150;
const WIDTH = 1240;
const HEIGHT = 1754;
const LEFT = 160;
const LINE_HEIGHT = 56;
/** Less what the tilt moves over the edge. */
const SHEET = { width: WIDTH, height: HEIGHT - 20 };

const SIGNATURE = "M0 40c30-90 60-80 30 10s-50 20 20-30c20-40 20 50 40 0s20 40 45 0s15 30 50 5s40 10 110-15";

function scan(lines: ScannedPage, dpi: number): Promise<Buffer> {
  const text = lines.map((line, index) =>
    asOutlines(line, {
      x: LEFT,
      fill: "#222",
      within: SHEET,
      ...(index === 0 ? { y: 220, size: 52, bold: true } : { y: 260 + index * LINE_HEIGHT, size: 30 }),
    }),
  );
  const page = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">
    <rect width="${WIDTH}" height="${HEIGHT}" fill="#f3f3f3"/>
    <g transform="rotate(0.4)">
      <g fill="#c4c4c4"><circle cx="72" cy="640" r="17"/><circle cx="72" cy="1112" r="17"/></g>
      ${text.join("")}
      <g transform="translate(${LEFT} ${360 + lines.length * LINE_HEIGHT})" fill="none" stroke="#555" stroke-width="3">
        <path d="${SIGNATURE}" transform="translate(30)"/><path d="M0 95h420" stroke-width="1.5"/>
      </g>
    </g>
  </svg>`;
  // At a density of 72, one unit of the drawing is one pixel.
  return sharp(Buffer.from(page), { density: (72 * dpi) / DPI })
    .removeAlpha()
    .toColourspace("b-w")
    .jpeg({ quality: 75 })
    .toBuffer();
}

/** Adds a page that is one picture. */
export async function addScan(pdf: PDFKit.PDFDocument, lines: ScannedPage, dpi = DPI): Promise<void> {
  const picture = await scan(lines, dpi);
  pdf.addPage().image(picture, 0, 0, { width: pdf.page.width, height: pdf.page.height });
}
