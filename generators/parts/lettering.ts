import type { Font } from "fontkit";
import { escapeXml } from "../../core/support/xml.js";
import { UnfitText } from "../unfit-text.js";
import { drawable, openFont, type Weight } from "./fonts.js";

export interface Placement {
  readonly x: number;
  /** Of the baseline. */
  readonly y: number;
  readonly size: number;
  readonly fill: string;
  readonly bold?: boolean;
  readonly centered?: boolean;
  /** How far the picture reaches, for a text that `expect` has and that must therefore show whole. */
  readonly within?: { readonly width: number; readonly height: number };
}

/** Writes one line of text as SVG. */
export type Lettering = (text: string, placement: Placement) => string;

export const asText: Lettering = (text, { x, y, size, fill, bold, centered }) =>
  `<text x="${x}" y="${y}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="${size}" fill="${fill}"` +
  ` font-weight="${bold ? "bold" : "normal"}" text-anchor="${centered ? "middle" : "start"}">${escapeXml(text)}</text>`;

const fonts: Partial<Record<Weight, Font>> = {};

/** For pixels: an SVG renderer would set text in whatever fonts the machine has. */
export const asOutlines: Lettering = (text, { x, y, size, fill, bold, centered, within }) => {
  const weight = bold ? "bold" : "regular";
  const font = (fonts[weight] ??= openFont(weight));
  const scale = size / font.unitsPerEm;
  let width = 0;
  let paths = "";
  for (const glyph of font.glyphsForString(drawable(text, font))) {
    paths += `<path transform="translate(${width})" d="${glyph.path.toSVG()}"/>`;
    width += glyph.advanceWidth;
  }
  const left = centered ? x - (width * scale) / 2 : x;
  if (within && (left < 0 || left + width * scale > within.width))
    throw new UnfitText(text, "it is too long for one line of the picture");
  if (within && text !== "" && (y > within.height || y < size))
    throw new UnfitText(text, "the picture has no room for this line");
  return `<g fill="${fill}" transform="translate(${left} ${y}) scale(${scale} ${-scale})">${paths}</g>`;
};
