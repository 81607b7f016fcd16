import type { ImageContent, TextImageContent } from "../../seeds/content/image.js";
import { generator, SAMPLE_TEXT, type FieldsOf, type Generator } from "./generator.js";
import { linesOf, wrapped } from "./lines.js";

/** In pixels, enough for a text in capitals. */
const ROOM = { captionLetter: 20, letter: 26, line: 140 };
const TEXT_IMAGE_WIDTH = 1280;
/** With less, a photo's sheet ends above its first line. */
const LEAST_LINES = 3;

function image(encoding: ImageContent["encoding"]): Generator<FieldsOf<ImageContent>, "image"> {
  return generator(encoding, "caption", (fields, text = "") => {
    const { caption = linesOf(text).join(" ") } = fields;
    const width = Math.max(640, (typeof caption === "string" ? caption.length : 0) * ROOM.captionLetter);
    const defaults = { width, height: 480, picture: { scene: "sunflower" }, caption };
    return { content: { ...defaults, ...fields, format: "image", encoding } };
  });
}

export const png = image("png");
export const jpeg = image("jpeg");
export const webp = image("webp");
export const gif = image("gif");
export const tiff = image("tiff");
export const bmp = image("bmp");
export const svg = image("svg");

export const textImage = generator<FieldsOf<TextImageContent>, "image">(
  "textImage",
  "lines",
  (fields, text = SAMPLE_TEXT) => {
    const { width = TEXT_IMAGE_WIDTH } = fields;
    const fitting = wrapped(text, Number.isInteger(width) ? Math.floor(width / ROOM.letter) : 1);
    const { lines = fitting.length > 0 ? fitting : [""] } = fields;
    const height = Math.max(Array.isArray(lines) ? lines.length : 0, LEAST_LINES) * ROOM.line;
    return { content: { look: "screenshot", width, height, lines, ...fields, format: "text-image" } };
  },
);
