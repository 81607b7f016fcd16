import { sha1, sha256 } from "../core/support/hash.js";
import { parseObject } from "../core/support/json.js";

/** A line for each file. Lines are added as files are made, so that a killed run loses next to nothing. */
export const INDEX_FILE = ".build-index.jsonl";

export interface Checksums {
  readonly size: number;
  readonly sha256: string;
  readonly sha1: string;
}

/** How a file was made and what came out. */
export interface BuildRecord extends Checksums {
  readonly recipe: string;
  /** The ffmpeg build, where one had a part in it. */
  readonly ffmpeg?: string;
  /** Whether it was written for its owner's eyes only. */
  readonly isPrivate?: true;
}

/** By path in the output folder. It is only a cache: losing it costs a rebuild. */
export type BuildIndex = Map<string, BuildRecord>;

export function checksumsOf(bytes: Buffer): Checksums {
  return { size: bytes.length, sha256: sha256(bytes), sha1: sha1(bytes) };
}

/** A later line overrides an earlier one, and one that is damaged counts for nothing. */
export function parseIndex(lines: Iterable<Buffer>): BuildIndex {
  const index: BuildIndex = new Map();
  for (const line of lines) {
    const { file, recipe, size, sha256, sha1, ffmpeg, isPrivate } = parseObject(line.toString()) ?? {};
    if (typeof size === "number" && [file, recipe, sha256, sha1].every((field) => typeof field === "string"))
      index.set(file as string, { recipe, ffmpeg, isPrivate, size, sha256, sha1 } as BuildRecord);
  }
  return index;
}

export function indexLine(
  file: string,
  { recipe, ffmpeg, isPrivate, size, sha256, sha1 }: BuildRecord,
): string {
  return `${JSON.stringify({ file, recipe, ffmpeg, isPrivate, size, sha256, sha1 })}\n`;
}

/** Only these files, in this order, so that the index too has the same bytes on every run. */
export function* indexLines(index: BuildIndex, files: Iterable<string>): Generator<string> {
  for (const file of files) {
    const record = index.get(file);
    if (record) yield indexLine(file, record);
  }
}
