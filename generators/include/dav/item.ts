import { sha256 } from "../../../core/support/hash.js";
import { uidOf } from "../../../seeds/builders.js";
import { collection, SAFE_NAME } from "../../../seeds/own.js";
import type { ContainerSeed, SeedOf } from "../../../seeds/seed.js";
import { format, withDefault, type Block } from "./content-lines.js";
import { labelOf, type Source } from "../source.js";

/** The collection that the folders below calendar/ or contacts/ stand for. Its title is their name as it is. */
export function collectionAt(kind: "calendar" | "addressbook", folders: readonly string[]): ContainerSeed[] {
  return folders.length > 0
    ? [collection(kind, safeNameOf(folders), folders.join("/").replace(/\.ics$/, ""))]
    : [];
}

function safeNameOf(folders: readonly string[]): string {
  const title = folders.join("/").normalize("NFC");
  const joined = title.replaceAll(" ", "-");
  if (SAFE_NAME.test(joined)) return joined;
  // The digest keeps apart names that differ only in what is lost here.
  const words =
    title
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Za-z0-9]+/g) ?? [];
  return [words.join("-").slice(0, 100), sha256(title).slice(0, 8)].filter(Boolean).join("-");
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
  const folder = source.folders.length > 0 ? safeNameOf(source.folders) : usual;
  const name = SAFE_NAME.test(uid) ? uid : sha256(uid).slice(0, 32);
  return { id: `${source.name}/${name}`, ...labelOf(source), path: `${folder}/${name}${extension}`, uid };
}
