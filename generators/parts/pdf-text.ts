// Sets text so that a reader finds each passage whole: no word is split, and no footer stands in its middle.
import { UnfitText } from "../unfit-text.js";
import { drawable, openFont, type Weight } from "./fonts.js";

type Pdf = PDFKit.PDFDocument;
type Options = PDFKit.Mixins.TextOptions;

/** By default a line also ends after a hyphen or a slash. pdfkit's types do not know this value. */
export const AT_SPACES = { lineBreak: "whitespace" } as unknown as Options;

/** Apart from those that pdfkit gets, which keep state from one document to the next. */
const FONTS = { regular: openFont("regular"), bold: openFont("bold") };

/** What stays on one line, with the white space after it, which pdfkit counts too. */
const WORD = /(?:\p{Ps} +| +(?=[\p{Pe}!?,.:;/])|[^ \n])+ *\n?/gu;

export function registerFonts(pdf: Pdf, content: object): void {
  // A glyph stands for one text in a whole PDF, so "fi" cannot share one with U+FB01, nor an accented "i" with "ı".
  const keepsApart = /[\p{M}\ufb00-\ufb06]/u.test(JSON.stringify(content));
  for (const weight of ["regular", "bold"] as const) {
    const font = openFont(weight);
    const layout = font.layout.bind(font);
    if (keepsApart) font.layout = (text) => layout(text, { liga: false, ccmp: false });
    // Given a path, pdfkit parses the font again for every table cell. Its types do not know that it takes an open one.
    pdf.registerFont(weight, font as unknown as Buffer);
  }
}

/** In the current size. */
export function widestWord(pdf: Pdf, text: string, weight: Weight): { word: string; width: number } {
  pdf.font(weight);
  return (drawable(text, FONTS[weight]).match(WORD) ?? [])
    .map((word) => ({ word: word.trim(), width: pdf.widthOfString(word) }))
    .reduce((widest, next) => (next.width > widest.width ? next : widest), { word: "", width: 0 });
}

/** The text as pdfkit gets it, and its height. Throws unless it can stand whole on one page. */
export function measure(
  pdf: Pdf,
  text: string,
  weight: Weight,
  options: Options = {},
): { printed: string; height: number } {
  const { margins, width: pageWidth } = pdf.page;
  const { width = pageWidth - margins.left - margins.right } = options;
  const composable = text.match(/\P{M}\p{M}+/gu)?.find((letter) => letter.normalize() !== letter);
  if (composable)
    throw UnfitText.at(
      text,
      Array.from(composable)[1] ?? "",
      `which the PDF would hold as "${composable.normalize()}"`,
    );
  const widest = widestWord(pdf, text, weight);
  if (widest.width > width) throw new UnfitText(text, `its word "${widest.word}" is wider than a line`);
  const printed = drawable(text, FONTS[weight]);
  const height = pdf.heightOfString(printed, { ...options, ...AT_SPACES, width });
  // A table's cell needs room for its padding too.
  if (margins.top + height + 20 > pdf.page.maxY())
    throw new UnfitText(text, "it is longer than a page. Split it into several");
  return { printed, height };
}

export function makeRoom(pdf: Pdf, height: number): Pdf {
  return pdf.y + height > pdf.page.maxY() ? pdf.addPage() : pdf;
}

export function addPassage(pdf: Pdf, text: string, weight: Weight, options: Options = {}): Pdf {
  const { printed, height } = measure(pdf, text, weight, options);
  return makeRoom(pdf, height).text(printed, { ...options, ...AT_SPACES });
}

/** pdfkit sets a cell's text again in the width that it took at first, and drops the lines that this adds. */
export function keepCellsWhole(pdf: Pdf): void {
  const measuring = pdf as unknown as {
    boundsOfString(text: string, x: number, y: number, options: Options): object;
  };
  const boundsOf = measuring.boundsOfString.bind(pdf);
  measuring.boundsOfString = (text, x, y, options) => ({
    ...boundsOf(text, x, y, options),
    width: options.width,
  });
}
