import { Unchecked } from "../check.js";

/** The mean difference in grey, of 255, that scaling and compression stay below. */
const SAME_PICTURE = 6;
/** Between the lightest and the darkest part of a page with writing on it. */
const LEAST_CONTRAST = 16;

export async function looksAlike(original: Buffer, given: Buffer): Promise<boolean> {
  const [ours, theirs] = await Promise.all([thumbnail(original, 16), thumbnail(given, 16)]);
  if (!theirs) return false;
  if (!ours) throw new Unchecked("The image was converted from a format that cannot be compared.");
  const difference = ours.reduce((sum, grey, index) => sum + Math.abs(grey - (theirs[index] ?? 0)), 0);
  return difference / ours.length < SAME_PICTURE;
}

/** False for a blank image, and for bytes that are none. */
export async function showsSomething(image: Buffer): Promise<boolean> {
  const greys = await thumbnail(image, 64);
  return greys !== undefined && Math.max(...greys) - Math.min(...greys) >= LEAST_CONTRAST;
}

async function thumbnail(image: Buffer, side: number): Promise<Buffer | undefined> {
  const { default: sharp } = await import("sharp");
  try {
    const small = sharp(image).flatten({ background: "white" }).resize(side, side, { fit: "fill" });
    return await small.greyscale().raw().toBuffer();
  } catch {
    return undefined;
  }
}
