import { isFiller } from "../core/manifest/filler.js";
import { imapMailboxOf, imapSizeOf, imapUidsOf } from "../core/manifest/imap.js";
import type { Fixture, Item, Kind } from "../core/manifest/schema.js";
import type { Entries, Head } from "../core/manifest/file.js";
import type { Manifest } from "../core/manifest/manifest.js";
import { sha1, sha256 } from "../core/support/hash.js";
import { assertContained } from "../core/support/paths.js";
import type { Catalogue } from "../seeds/index.js";
import type { NoteAttachment, Seed, SeedOf } from "../seeds/seed.js";
import type { Source } from "./formats.js";

export const FIXTURES_FOLDER = "fixtures";
export const SCHEMA_FILE = "manifest.schema.json";
export const PAGE_FILE = "index.html";

export interface Checksums {
  readonly size: number;
  readonly sha256: string;
  /** The manifest has it for files alone. */
  readonly sha1?: string;
  /** Of a mail. */
  readonly imapSize?: number;
}

export function checksumsOf(bytes: Buffer, kind?: Kind): Checksums {
  const ofMail = kind === "mail" && { imapSize: imapSizeOf(bytes) };
  return { size: bytes.length, sha256: sha256(bytes), sha1: sha1(bytes), ...ofMail };
}

/** By file. */
export function* checksumsIn({ items }: Manifest): Generator<[string, Checksums]> {
  for (const item of items)
    for (const fixture of [item, ...(item.kind === "note" ? item.attachments : [])])
      yield [fixture.file, fixture];
}

/** A file that belongs in the output folder. */
export interface Output {
  readonly file: string;
  /** Undefined for a file that every run needs. */
  readonly kind?: Kind;
  /** The preset that it is part of. */
  readonly source: string;
  readonly content: Source;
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
  mail: (seed) => placeIn("mail", seed, ".eml"),
  event: ({ id }) => `calendar/${id}.ics`,
  task: ({ id }) => `calendar/${id}.ics`,
  contact: ({ id }) => `contacts/${id}.vcf`,
  note: (seed) => placeIn("notes", seed, ".md"),
};

/** An included item's id begins with its folder, and is its file's name unless that file holds several. */
function placeIn(folder: string, { id, source }: Seed, extension: string): string {
  if (source === undefined) return `${folder}/${id}${extension}`;
  return source === id ? id : id + extension;
}

function fileOf(seed: Seed): string {
  // Joined, it is one string in memory and not a tree of its parts.
  return [FIXTURES_FOLDER, PLACES[seed.kind](seed)].join("/");
}

function attachmentFileOf(note: SeedOf<"note">, { name, uid }: NoteAttachment): string {
  if (note.source === undefined) return `${FIXTURES_FOLDER}/notes/${note.id}/${name}`;
  // In an export, a name may repeat or hold anything.
  return `${FIXTURES_FOLDER}/attachments/${note.uid}/${uid}${/\.\w{1,10}$/.exec(name)?.[0] ?? ""}`;
}

export function outputsOf({ seeds, privateIds }: GuardedCatalogue): Output[] {
  const outputs: Output[] = [];
  for (const seed of seeds) {
    const isPrivate = privateIds?.has(seed.id) || undefined;
    outputs.push({
      file: fileOf(seed),
      kind: seed.kind,
      source: seed.preset,
      content: seed.content,
      filler: isFiller(seed),
      isPrivate,
    });
    if (seed.kind !== "note") continue;
    for (const attachment of seed.attachments) {
      outputs.push({
        file: attachmentFileOf(seed, attachment),
        kind: "note",
        source: seed.preset,
        content: attachment.content,
        isPrivate,
      });
    }
  }
  for (const { file } of outputs) assertContained(file);
  outputs.push({ file: SCHEMA_FILE, source: "schema", content: { format: "manifest-schema" } });
  return outputs;
}

type Listed = (file: string) => Checksums;

function itemOf(
  seed: Catalogue["seeds"][number],
  listed: Listed,
  imapUids: ReadonlyMap<string, number>,
): Item {
  const fixtureAt = (file: string, mediaType: string): Fixture => {
    const { size, sha256 } = listed(file);
    return { file, mediaType, size, sha256 };
  };
  const fixture = fixtureAt(fileOf(seed), seed.mediaType);
  const { id, kind, preset, about, path } = seed;
  const { file, mediaType, size, sha256 } = fixture;
  const item: Record<string, unknown> = { id, kind, preset, about, path, file, mediaType, size, sha256 };
  if (seed.kind === "file") item.sha1 = listed(file).sha1 ?? "";
  if (seed.kind === "mail") {
    item.imapMailbox = imapMailboxOf(path);
    item.imapUid = imapUids.get(path);
    item.imapSize = listed(file).imapSize ?? 0;
  }
  for (const key in seed) {
    const value: unknown = seed[key as keyof typeof seed];
    if (key !== "content" && value !== undefined) item[key] = value;
  }
  if (seed.kind === "note")
    item.attachments = seed.attachments.map((attachment) => ({
      uid: attachment.uid,
      title: attachment.name,
      ...fixtureAt(attachmentFileOf(seed, attachment), attachment.mediaType),
    }));
  return item as Item;
}

/** What the manifest says. Its items are made anew whenever they are read, so that they take no memory. */
export function contentOf(
  catalogue: Catalogue,
  listed: Listed,
  missingKinds: readonly Kind[],
): Omit<Head, "format" | "checksum"> & Entries {
  const imapUids = imapUidsOf(catalogue.seeds.filter((seed) => seed.kind === "mail"));
  return {
    referenceDate: catalogue.referenceDate,
    presets: [...catalogue.presets],
    ...catalogue.choice,
    missingKinds: missingKinds.length > 0 ? [...missingKinds] : undefined,
    containers: catalogue.containers,
    items: {
      *[Symbol.iterator]() {
        for (const seed of catalogue.seeds)
          if (!missingKinds.includes(seed.kind)) yield itemOf(seed, listed, imapUids);
      },
    },
  };
}
