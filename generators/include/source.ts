import { readFile } from "node:fs/promises";
import { sha256 } from "../../core/support/hash.js";
import type { CopyContent } from "../../seeds/content/plain.js";
import type { Day } from "../../seeds/dates.js";
import type { ContainerSeed, Seed } from "../../seeds/seed.js";

export type Entry = Seed | ContainerSeed;

/** Each limit for a file, or for a member of an export, in MiB. */
export const LIMITS = { file: 100, mail: 50, collection: 50, note: 5, export: 2048 };

/** What is wrong with a file, in words that follow its name. */
export class Flaw extends Error {}

export function assertWithin(limitMiB: number, size: number, subject = "is"): void {
  if (size > limitMiB * 2 ** 20) throw new Flaw(`${subject} larger than the limit of ${limitMiB} MiB.`);
}

export interface IncludedFile {
  /** Below the `include` folder, as in "calendar/work.ics". */
  readonly name: string;
  readonly path: string;
  readonly size: number;
}

/** A file of the `include` folder that is read for its items. */
export interface Source extends IncludedFile {
  /** The folders between the top one and the file. */
  readonly folders: readonly string[];
  readonly referenceDate: Day;
  readonly signal: AbortSignal;
  readonly isOff: (id: string) => boolean;
  readonly warn: (message: string) => void;
  /** Notes the flaw of one item, so that the file's others are still looked at. */
  readonly reject: (message: string) => void;
  /** The names of the files in a folder of the `include` folder. */
  readonly filesIn: (folder: string) => readonly string[];
  /** The name of the nearest file below the same top folder whose path ends so. */
  readonly find: (end: string) => string | undefined;
  /** Another file that goes into this one's items, which makes them as private as it is. Never one outside. */
  readonly take: (name: string) => IncludedFile | undefined;
}

export type Listener = Pick<Source, "warn">;

/** What every item from a file of the user's says of itself. */
export function labelOf({ name }: Source): { about: string; source: string } {
  return { about: `Your own, from ${name}`, source: name };
}

export async function copyOf({ path }: IncludedFile): Promise<{ bytes: Buffer; content: CopyContent }> {
  const bytes = await readFile(path);
  return { bytes, content: { format: "copy", path, size: bytes.length, sha256: sha256(bytes) } };
}
