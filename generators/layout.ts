import { isFiller } from "../core/manifest/filler.js";
import type { Fixture, Item, Kind } from "../core/manifest/schema.js";
import type { Entries, Head } from "../core/manifest/file.js";
import { assertContained } from "../core/support/paths.js";
import type { Catalogue } from "../seeds/index.js";
import type { NoteAttachment, Seed } from "../seeds/seed.js";
import type { Checksums } from "./build-index.js";
import type { Recipe, Recipes } from "./recipes.js";

export const FIXTURES_FOLDER = "fixtures";
const SCHEMA_FILE = "manifest.schema.json";

/** A file that belongs in the output folder. */
export interface Output {
  readonly file: string;
  /** Undefined for a file that every run needs. */
  readonly kind?: Kind;
  readonly recipe: Recipe;
  readonly filler?: boolean;
  readonly isPrivate?: true;
}

export interface GuardedCatalogue extends Catalogue {
  /** The items from files that not everybody may read. */
  readonly privateIds?: ReadonlySet<string>;
}

// Ids name the files, since a Maildir name or a note's title is not valid on every disk.
const PLACES: Record<Kind, (seed: Seed) => string> = {
  file: ({ path }) => `files/${path}`,
  mail: ({ id, source }) => source ?? `mail/${id}.eml`,
  event: ({ id }) => `calendar/${id}.ics`,
  task: ({ id }) => `calendar/${id}.ics`,
  contact: ({ id }) => `contacts/${id}.vcf`,
  note: ({ id, source }) => source ?? `notes/${id}.md`,
};

function fileOf(seed: Seed): string {
  // Joined, it is one string in memory and not a tree of its parts.
  return [FIXTURES_FOLDER, PLACES[seed.kind](seed)].join("/");
}

function attachmentFileOf({ id }: Seed, { name }: NoteAttachment): string {
  return `${FIXTURES_FOLDER}/notes/${id}/${name}`;
}

export function outputsOf({ seeds, privateIds }: GuardedCatalogue, recipes: Recipes): Output[] {
  const outputs: Output[] = [];
  for (const seed of seeds) {
    const isPrivate = privateIds?.has(seed.id) || undefined;
    outputs.push({
      file: fileOf(seed),
      kind: seed.kind,
      recipe: recipes.of(seed.content),
      filler: isFiller(seed),
      isPrivate,
    });
    for (const attachment of seed.kind === "note" ? seed.attachments : []) {
      outputs.push({
        file: attachmentFileOf(seed, attachment),
        kind: "note",
        recipe: recipes.of(attachment.content),
        isPrivate,
      });
    }
  }
  for (const { file } of outputs) assertContained(file);
  outputs.push({ file: SCHEMA_FILE, recipe: recipes.of({ format: "manifest-schema" }) });
  return outputs;
}

/** By file. An item with a file that is not here stays out of the manifest. */
type Listed = (file: string) => Checksums | undefined;

function itemOf(seed: Catalogue["seeds"][number], listed: Listed): Item | undefined {
  const fixtureAt = (file: string, mediaType: string): Fixture | undefined => {
    const checksums = listed(file);
    return checksums && { file, mediaType, size: checksums.size, sha256: checksums.sha256 };
  };
  const fixture = fixtureAt(fileOf(seed), seed.mediaType);
  if (!fixture) return undefined;
  const { id, kind, preset, about, path } = seed;
  const { file, mediaType, size, sha256 } = fixture;
  const item: Record<string, unknown> = { id, kind, preset, about, path, file, mediaType, size, sha256 };
  if (seed.kind === "file") item.sha1 = listed(file)?.sha1 ?? "";
  for (const key in seed) {
    const value: unknown = seed[key as keyof typeof seed];
    if (key !== "content" && value !== undefined) item[key] = value;
  }
  if (seed.kind !== "note") return item as Item;
  const attachments = seed.attachments.flatMap((attachment) => {
    const copy = fixtureAt(attachmentFileOf(seed, attachment), attachment.mediaType);
    return copy ? [{ uid: attachment.uid, title: attachment.name, ...copy }] : [];
  });
  item.attachments = attachments;
  return attachments.length < seed.attachments.length ? undefined : (item as Item);
}

/** What the manifest says. Its items are made anew whenever they are read, so that they take no memory. */
export function contentOf(
  catalogue: Catalogue,
  listed: Listed,
  missingKinds: readonly Kind[],
): Omit<Head, "format" | "checksum"> & Entries {
  return {
    referenceDate: catalogue.referenceDate,
    presets: [...catalogue.presets],
    ...catalogue.choice,
    missingKinds: missingKinds.length > 0 ? [...missingKinds] : undefined,
    containers: catalogue.containers,
    items: {
      *[Symbol.iterator]() {
        for (const seed of catalogue.seeds) {
          const item = itemOf(seed, listed);
          if (item) yield item;
        }
      },
    },
  };
}
