import sharp from "sharp";
import type { TextImageContent } from "../../seeds/content/image.js";
import { asOutlines } from "../parts/lettering.js";
import { disorient } from "../parts/orientation.js";
import { THEME } from "../parts/theme.js";
import { UnfitText } from "../unfit-text.js";

/** Of a screenshot. */
const FONT_SIZE = 28;

/** The sheet lies off centre, so that even a thumbnail shows which way is up. */
function photo({ width, height, lines }: TextImageContent): string {
  const [left, top, sheetWidth, sheetHeight] = [width * 0.04, height * 0.03, width * 0.82, height * 0.78];
  const text = lines.map((line, index) =>
    asOutlines(line, {
      x: left + 60,
      y: top + 120 + index * 70,
      size: 32,
      fill: "#222",
      bold: index === 0,
      within: { width, height },
    }),
  );
  return `<rect width="${width}" height="${height}" fill="#b89a72"/>
    <g transform="rotate(0.6)">
      <rect x="${left}" y="${top}" width="${sheetWidth}" height="${sheetHeight}" fill="#f6f3ea"/>${text.join("")}
    </g>`;
}

function screenshot({ width, height, lines }: TextImageContent): string {
  const slot = Math.floor(height / lines.length);
  if (slot < FONT_SIZE) throw new UnfitText(lines.at(-1) ?? "", "the picture has no room for this line");
  const cards = lines.map(
    (line, index) =>
      `<rect x="20" y="${index * slot + 20}" width="${width - 40}" height="${slot - 40}" rx="16" fill="#fff"/>
      ${asOutlines(line, { x: 48, y: index * slot + 84, size: FONT_SIZE, fill: `#${THEME.ink}`, within: { width, height } })}`,
  );
  return `<rect width="${width}" height="${height}" fill="#${THEME.tint}"/>${cards.join("")}`;
}

export function render(content: TextImageContent): Promise<Buffer> {
  const { look, width, height, orientation } = content;
  const drawing = look === "photo" ? photo(content) : screenshot(content);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${drawing}</svg>`;
  const pixels = disorient(sharp(Buffer.from(svg)).removeAlpha(), orientation);
  return (look === "photo" ? pixels.jpeg({ quality: 80 }) : pixels.png()).toBuffer();
}
