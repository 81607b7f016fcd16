import type { Font } from "fontkit";
import { escapeXml } from "../../core/xml.js";
import { openFont, type Weight } from "./fonts.js";

export interface Placement {
  readonly x: number;
  /** Of the baseline. */
  readonly y: number;
  readonly size: number;
  readonly fill: string;
  readonly bold?: boolean;
  readonly centered?: boolean;
}

/** Writes one line of text as SVG. */
export type Lettering = (text: string, placement: Placement) => string;

export const asText: Lettering = (text, { x, y, size, fill, bold, centered }) =>
  `<text x="${x}" y="${y}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="${size}" fill="${fill}"` +
  ` font-weight="${bold ? "bold" : "normal"}" text-anchor="${centered ? "middle" : "start"}">${escapeXml(text)}</text>`;

const fonts: Partial<Record<Weight, Font>> = {};

/** For pixels: an SVG renderer would set text in whatever fonts the machine has. */
export const asOutlines: Lettering = (text, { x, y, size, fill, bold, centered }) => {
  const weight = bold ? "bold" : "regular";
  const font = (fonts[weight] ??= openFont(weight));
  const scale = size / font.unitsPerEm;
  let width = 0;
  let paths = "";
  for (const glyph of font.glyphsForString(text)) {
    paths += `<path transform="translate(${width})" d="${glyph.path.toSVG()}"/>`;
    width += glyph.advanceWidth;
  }
  const left = centered ? x - (width * scale) / 2 : x;
  return `<g fill="${fill}" transform="translate(${left} ${y}) scale(${scale} ${-scale})">${paths}</g>`;
};
