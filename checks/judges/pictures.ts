import { Unchecked } from "../verdict.js";

/** The mean difference in grey, of 255, that scaling and compression stay below. */
const SAME_PICTURE = 6;
/** Fine enough to tell pages that differ in one word. */
const PAGE_SIDE = 256;
/** The correlation that a page keeps with itself through another renderer and resolution. */
const SAME_PAGE = 0.85;

export async function looksAlike(original: Buffer, given: Buffer): Promise<boolean> {
  const [ours, theirs] = await Promise.all([thumbnail(original, 16), thumbnail(given, 16)]);
  if (!theirs) return false;
  if (!ours)
    throw new Unchecked("The image was converted from a format that cannot be compared.").because(
      "Images are converted from a format that cannot be compared: the same bytes would get them checked.",
    );
  const difference = ours.reduce((sum, grey, index) => sum + Math.abs(grey - (theirs[index] ?? 0)), 0);
  return difference / ours.length < SAME_PICTURE;
}

export async function factsOf(image: Buffer): Promise<{ mediaType: string; side: number }> {
  const { default: sharp } = await import("sharp");
  const { format, width, height } = await sharp(image).metadata();
  return { mediaType: `image/${format}`, side: Math.max(width, height) };
}

/** The indexes of the pages that the images show. Each image counts for the one page that it is most like. */
export async function whichPages(pages: readonly Buffer[], images: readonly Buffer[]): Promise<Set<number>> {
  if (images.length === 0) return new Set();
  const [ours = [], theirs = []] = await Promise.all(
    [pages, images].map((all) => Promise.all(all.map(inkOf))),
  );
  return new Set(
    theirs.flatMap((image) => {
      const likeness = ours.map((page) =>
        page.reduce((sum, ink, index) => sum + ink * (image[index] ?? 0), 0),
      );
      const best = Math.max(...likeness);
      return best >= SAME_PAGE ? likeness.indexOf(best) : [];
    }),
  );
}

/** With a mean of 0 and a length of 1, so that the product of two is their correlation. */
async function inkOf(image: Buffer): Promise<Float32Array> {
  const greys = Float32Array.from((await thumbnail(image, PAGE_SIDE)) ?? []);
  const mean = greys.reduce((sum, grey) => sum + grey, 0) / greys.length;
  const length = Math.sqrt(greys.reduce((sum, grey) => sum + (grey - mean) ** 2, 0)) || 1;
  return greys.map((grey) => (grey - mean) / length);
}

/** Upright, as a viewer shows it. */
async function thumbnail(image: Buffer, side: number): Promise<Buffer | undefined> {
  const { default: sharp } = await import("sharp");
  try {
    const small = sharp(image).rotate().flatten({ background: "white" }).resize(side, side, { fit: "fill" });
    return await small.greyscale().raw().toBuffer();
  } catch {
    return undefined;
  }
}
