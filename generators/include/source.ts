import { readFile } from "node:fs/promises";
import { sha256 } from "../../core/support/hash.js";
import type { CopyContent } from "../../seeds/content/plain.js";

/** What is wrong with a file, in words that follow its name. */
export class Flaw extends Error {}

/** One file in the `include` folder. */
export interface Source {
  /** Below that folder, as in "calendar/work.ics". */
  readonly name: string;
  /** The folders between the top one and the file. */
  readonly folders: readonly string[];
  readonly path: string;
  readonly isOff: (id: string) => boolean;
  readonly warn: (message: string) => void;
  /** Notes the flaw of one item, so that the file's others are still looked at. */
  readonly reject: (message: string) => void;
}

/** What every item from a file of the user's says of itself. */
export function labelOf({ name }: Source): { about: string; source: string } {
  return { about: `Your own, from ${name}`, source: name };
}

export async function copyOf({ path }: Source): Promise<{ bytes: Buffer; content: CopyContent }> {
  const bytes = await readFile(path);
  return { bytes, content: { format: "copy", path, size: bytes.length, sha256: sha256(bytes) } };
}
