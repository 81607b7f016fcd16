import { sha256 } from "../../../core/support/hash.js";
import { uidOf } from "../../../seeds/builders.js";
import { collection, SAFE_NAME } from "../../../seeds/own.js";
import type { ContainerSeed, SeedOf } from "../../../seeds/seed.js";
import { format, withDefault, type Block } from "./content-lines.js";
import { Flaw, labelOf, type Source } from "../source.js";

/** A folder that cannot be a collection is a flaw only of the items in it. */
export function collectionAt(
  kind: "calendar" | "addressbook",
  folders: readonly string[],
): ContainerSeed | undefined {
  const name = folders.join("/");
  return SAFE_NAME.test(name) ? collection(kind, name) : undefined;
}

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
  const [folder = usual, deeper] = source.folders;
  if (deeper !== undefined)
    throw new Flaw("lies too deep. One folder names a collection, and those do not nest.");
  if (!SAFE_NAME.test(folder))
    throw new Flaw(
      "lies in a folder whose name cannot be a collection's. Use letters a to z, digits, dots, - and _.",
    );
  const name = SAFE_NAME.test(uid) ? uid : sha256(uid).slice(0, 32);
  return { id: `${source.name}/${name}`, ...labelOf(source), path: `${folder}/${name}${extension}`, uid };
}
