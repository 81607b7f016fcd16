import sharp from "sharp";
import type { ImageContent } from "../../seeds/content/image.js";
import { draw } from "../scenes/index.js";
import { encodeBmp } from "../parts/bmp.js";
import { asOutlines, asText } from "../parts/lettering.js";
import { disorient } from "../parts/orientation.js";

export async function render(image: ImageContent): Promise<Buffer> {
  const { encoding, width, height, exif, orientation } = image;
  if (encoding === "svg") return Buffer.from(draw(image, asText));
  // Without alpha, pdfkit embeds a PNG as it is and does not pass it through Node's zlib.
  const pixels = disorient(sharp(Buffer.from(draw(image, asOutlines))).removeAlpha(), orientation);
  if (exif) {
    const taken = exif.taken.replaceAll("-", ":").replace("T", " ");
    pixels.withExif({ IFD0: { Artist: exif.artist }, IFD2: { DateTimeOriginal: taken } });
  }
  switch (encoding) {
    case "jpeg":
      return pixels.jpeg({ quality: 88 }).toBuffer();
    case "png":
      return pixels.png().toBuffer();
    case "webp":
      return pixels.webp({ effort: 1 }).toBuffer();
    case "gif":
      return pixels.gif({ effort: 1, dither: 0 }).toBuffer();
    case "tiff":
      return pixels.tiff({ compression: "lzw" }).toBuffer();
    case "bmp":
      return encodeBmp(await pixels.raw().toBuffer(), width, height);
  }
}
