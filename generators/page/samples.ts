import { isUtf8 } from "node:buffer";
import { mapLimited } from "../../core/support/concurrency.js";
import type { Item } from "../../core/manifest/schema.js";
import { decode } from "../../core/support/text-file.js";
import type { OutputFolder } from "../output-folder.js";
import { withoutMiddle } from "./selection.js";

/** What the page shows of a file's own bytes. */
export interface Sample {
  /** As data URLs. */
  readonly picture?: string;
  readonly recording?: string;
  readonly text?: string;
  readonly hex?: string;
  /** The file as it is written, where a client has to parse it. */
  readonly source?: string;
}

/** By the file's SHA-256 and media type. */
export type Samples = Record<string, Sample>;

const PDF = "application/pdf";
const MOST_MEDIA = 300;
const MOST_MEDIA_CHARACTERS = 16e6;
const LARGEST_AS_IT_IS = 100e3;
/** sharp reads no BMP, and browsers do. */
const LARGEST_BMP = 1e6;
const LARGEST_TO_SHRINK = 40e6;
const MOST_PIXELS_AS_IT_IS = 4e6;
const MOST_PIXELS = 64e6;
const THUMBNAIL_SIDE = 560;
const EXCERPT_BYTES = 400;
const HEX_BYTES = 64;
const LONGEST_SOURCE = 6000;

export function sampleKeyOf({ sha256, mediaType }: Item): string {
  return `${sha256.slice(0, 24)} ${mediaType}`;
}

export function hasSample(item: Item): boolean {
  return isMedia(item) || item.expect.type === "binary" || hasSource(item);
}

function hasSource({ edge, marker, mediaType, expect }: Item): boolean {
  return Boolean(edge && marker) && expect.type !== "binary" && /^(text|message)\//.test(mediaType);
}

function isMedia({ mediaType, expect }: Item): boolean {
  const mayBeScan =
    expect.type === "pdf" ? !expect.textLayer || expect.ocrText !== undefined : mediaType === PDF;
  return mayBeScan || /^(image|audio|video)\//.test(mediaType);
}

/** @param known Those of the last page, which spare us decoding the same pictures again. */
export async function samplesOf(
  items: readonly Item[],
  folder: OutputFolder,
  known: Samples,
  signal: AbortSignal,
): Promise<{ samples: Samples; withoutPicture: number }> {
  const files = new Map(items.filter(hasSample).map((item) => [sampleKeyOf(item), item]));
  const media = [...files.values()].filter(isMedia);
  const made = await mapLimited(media.slice(0, MOST_MEDIA), 2, async (item) => {
    signal.throwIfAborted();
    const key = sampleKeyOf(item);
    return [key, known[key] ?? (await mediaSample(item, folder)) ?? excerpt(item, folder)] as const;
  });
  let room = MOST_MEDIA_CHARACTERS;
  const kept = made.filter(([, { picture, recording }]) => (room -= (picture ?? recording)?.length ?? 0) > 0);
  const samples: Samples = Object.fromEntries(kept);
  for (const [key, item] of files)
    if (!isMedia(item)) samples[key] = hasSource(item) ? await source(item, folder) : excerpt(item, folder);
  return { samples, withoutPicture: media.length - kept.length };
}

async function mediaSample(item: Item, folder: OutputFolder): Promise<Sample | undefined> {
  const { mediaType, size, expect, file } = item;
  if (/^(audio|video)\/[\w.+-]+$/.test(mediaType))
    return size > LARGEST_AS_IT_IS ? undefined : { recording: dataUrl(mediaType, await folder.read(file)) };
  if (size > LARGEST_TO_SHRINK) return undefined;
  const bytes = await folder.read(file);
  // In an <img>, an SVG runs no script and loads nothing.
  if (mediaType === "image/svg+xml")
    return size > LARGEST_AS_IT_IS ? undefined : { picture: dataUrl(mediaType, bytes) };
  if (bytes.toString("latin1", 0, 2) === "BM")
    return size > LARGEST_BMP ? undefined : { picture: dataUrl("image/bmp", bytes) };
  const isModest =
    expect.type === "image" &&
    expect.width * expect.height <= MOST_PIXELS_AS_IT_IS &&
    size <= LARGEST_AS_IT_IS &&
    /^image\/(jpeg|png|gif|webp)$/.test(mediaType);
  if (isModest) return { picture: dataUrl(mediaType, bytes) };
  if (mediaType.startsWith("image/")) return thumbnail(bytes);
  const page = expect.type === "pdf" || !bytes.includes("/Font") ? firstJpegIn(bytes) : undefined;
  if (!page) return undefined;
  const isSmall = expect.type === "pdf" && page.length <= LARGEST_AS_IT_IS;
  return isSmall ? { picture: dataUrl("image/jpeg", page) } : thumbnail(page);
}

/** A scanner stores each page as a JPEG stream. */
function firstJpegIn(pdf: Buffer): Buffer | undefined {
  const start = pdf.indexOf("\n\xff\xd8\xff", 0, "latin1") + 1;
  return start > 0 ? pdf.subarray(start, pdf.indexOf("endstream", start)) : undefined;
}

async function thumbnail(bytes: Buffer): Promise<Sample | undefined> {
  const { default: sharp } = await import("sharp");
  try {
    const small = await sharp(bytes, { limitInputPixels: MOST_PIXELS, autoOrient: true })
      .resize(THUMBNAIL_SIDE, THUMBNAIL_SIDE, { fit: "inside", withoutEnlargement: true })
      .flatten({ background: "white" })
      .jpeg({ quality: 72 })
      .timeout({ seconds: 20 })
      .toBuffer();
    return { picture: dataUrl("image/jpeg", small) };
  } catch {
    // A broken picture is a fixture like any other.
    return undefined;
  }
}

function excerpt({ file }: Item, folder: OutputFolder): Sample {
  const start = folder.readStart(file, EXCERPT_BYTES);
  // The cut may fall inside a character.
  const whole = [0, 1, 2, 3].map((less) => start.subarray(0, EXCERPT_BYTES - less)).find(isUtf8);
  const text = whole?.toString();
  return text === undefined || /[^\P{Cc}\t\r\n]/u.test(text)
    ? { hex: start.toString("hex", 0, HEX_BYTES) }
    : { text };
}

/** Bytes that are not UTF-8 are spelled out, since they are often the point. */
async function source({ file }: Item, folder: OutputFolder): Promise<Sample> {
  const bytes = await folder.read(file);
  const spelled = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16)}`;
  const text = decode(bytes) ?? bytes.toString("latin1").replace(/[\x80-\xff]/g, spelled);
  // Base64, and the history of a zone, would push what matters out of view.
  const short = text
    .replace(/(\n ?[\w+/=]{60,}\r?){3,}/g, "$1\n…")
    .replace(/(?<=BEGIN:VTIMEZONE\s+TZID:.*\r\n)[^]*?(?=END:VTIMEZONE)/g, (rules) =>
      rules.length > 1000 ? "…\r\n" : rules,
    );
  return { source: withoutMiddle(short, LONGEST_SOURCE) };
}

function dataUrl(mediaType: string, bytes: Buffer): string {
  return `data:${mediaType};base64,${bytes.toString("base64")}`;
}
