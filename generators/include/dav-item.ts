import { sha256 } from "../../core/hash.js";
import { uidOf } from "../../seeds/builders.js";
import type { SeedOf } from "../../seeds/seed.js";
import { format, withDefault, type Block } from "./content-lines.js";
import { Flaw, labelOf, type Source } from "./source.js";

/** Radicale stores more, but cannot always serve it. */
const SAFE_NAME = /^[A-Za-z0-9][\w.@-]{0,199}$/;

/** A missing UID comes from the content, so it stays when the file is renamed or gets more items. */
export function withUids(blocks: readonly Block[]): Block[] {
  const seen = new Map<string, number>();
  return blocks.map((block) =>
    withDefault(block, "UID", () => {
      const text = format(block);
      seen.set(text, (seen.get(text) ?? 0) + 1);
      return uidOf(sha256(`${seen.get(text) ?? 0} ${text}`).slice(0, 24));
    }),
  );
}

/** Where the item with this UID goes: into `usual`, or into the collection that its file's folder names. */
export function placeOf(
  source: Source,
  usual: string,
  uid: string,
  extension: string,
): Pick<SeedOf<"event">, "id" | "about" | "source" | "path" | "uid"> {
  const [collection = usual, deeper] = source.folders;
  if (deeper !== undefined)
    throw new Flaw("lies too deep. One folder names a collection, and those do not nest.");
  if (!SAFE_NAME.test(collection))
    throw new Flaw(
      "lies in a folder whose name cannot be a collection's. Use letters a to z, digits, dots, - and _.",
    );
  const name = SAFE_NAME.test(uid) ? uid : sha256(uid).slice(0, 32);
  return { id: `${source.name}/${name}`, ...labelOf(source), path: `${collection}/${name}${extension}`, uid };
}
