import { sha1, sha256 } from "../core/hash.js";

export const INDEX_FILE = ".build-index.json";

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
}

/** By path in the output folder. It is only a cache: losing it costs a rebuild. */
export type BuildIndex = Map<string, BuildRecord>;

export function checksumsOf(bytes: Buffer): Checksums {
  return { size: bytes.length, sha256: sha256(bytes), sha1: sha1(bytes) };
}

export function parseIndex(text: string | undefined): BuildIndex {
  try {
    const entries = Object.entries(JSON.parse(text ?? "{}") as object);
    return new Map(entries.filter((entry): entry is [string, BuildRecord] => isRecord(entry[1])));
  } catch {
    return new Map();
  }
}

/** Only these files, in this order, so that the index too has the same bytes on every run. */
export function formatIndex(index: BuildIndex, files: readonly string[]): string {
  return `${JSON.stringify(Object.fromEntries(files.map((file) => [file, index.get(file)])), null, 2)}\n`;
}

function isRecord(value: unknown): boolean {
  const { recipe, size, sha256, sha1 } = (value ?? {}) as Record<string, unknown>;
  return typeof size === "number" && [recipe, sha256, sha1].every((field) => typeof field === "string");
}
