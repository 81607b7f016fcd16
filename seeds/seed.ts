import type { Counts } from "../core/manifest/counts.js";
import type { Container, Fixture, Item, Kind } from "../core/manifest/schema.js";
import type { Content } from "./content/index.js";
import type { Attachment } from "./content/mail.js";
import type { Day } from "./dates.js";

type Without<T, Keys extends PropertyKey> = T extends unknown ? Omit<T, Keys> : never;

export type NoteAttachment = Attachment & { readonly uid: string };

type Unbuilt = Without<Item, Exclude<keyof Fixture, "mediaType"> | "sha1" | "preset" | "attachments">;

/** A manifest item before it is generated: its content in place of its file and checksums. */
export type Seed = { readonly content: Content } & (
  | Exclude<Unbuilt, { kind: "note" }>
  | (Extract<Unbuilt, { kind: "note" }> & { readonly attachments: readonly NoteAttachment[] })
);

export type SeedOf<K extends Kind> = Extract<Seed, { kind: K }>;
export type ContainerSeed = Without<Container, "preset">;

/** Folders need no entry in `containers` unless they are empty. */
export interface SeedSet {
  readonly containers: readonly ContainerSeed[];
  readonly seeds: readonly Seed[];
}

export type Preset = (referenceDate: Day, counts: Counts) => SeedSet;

type Entries = readonly (Seed | ContainerSeed)[];

/** A user's items, and any container that is empty or needs a title of its own. */
export type OwnSeeds = Entries | ((referenceDate: Day) => Entries);
