import { createRequire } from "node:module";
import { openSync, type Font } from "fontkit";
import { UnfitText } from "../unfit-text.js";

const require = createRequire(import.meta.url);

// Fonts of our own, because the machine's would make the bytes differ.
const FILES = {
  regular: require.resolve("#vendor/DejaVuSans.ttf"),
  bold: require.resolve("#vendor/DejaVuSans-Bold.ttf"),
};

export type Weight = keyof typeof FILES;

export function openFont(weight: Weight): Font {
  return openSync(FILES[weight]) as Font;
}

/** The font has these letters, but nothing here sets a line from right to left. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202b\u202e\u2067]/;

/** The text with spaces for its tabs. Throws at a character that would come out as a box or out of order. */
export function drawable(text: string, font: Font): string {
  for (const character of text.replace(/[\t\n]/g, "")) {
    if (!font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0))
      throw UnfitText.at(text, character, `which the font ${font.fullName} lacks`);
    if (/\p{Default_Ignorable_Code_Point}/u.test(character))
      throw UnfitText.at(text, character, "which has no shape to draw");
    if (RIGHT_TO_LEFT.test(character))
      throw UnfitText.at(text, character, "and text is drawn only from left to right");
  }
  return text.replaceAll("\t", " ");
}
