import { shortDigestOf } from "../core/support/hash.js";
import { CodeVersions } from "./code-version.js";
import type { Source } from "./formats.js";

/** Everything that decides a file's bytes, apart from the ffmpeg build. */
export interface Recipe {
  readonly source: Source;
  /** Equal keys give equal bytes. */
  readonly key: string;
  /** The content directly inside this one. */
  readonly parts: readonly Recipe[];
  readonly usesFfmpeg: boolean;
}

const NO_PARTS: readonly Recipe[] = [];

/** Where a user's seed holds each content, for the message if it cannot be made. */
export const ORIGINS = new WeakMap<Source, { readonly id: string; readonly field: string }>();

export class Recipes {
  readonly #versions = new CodeVersions();
  readonly #known = new WeakMap<Source, Recipe>();

  of(source: Source): Recipe {
    const parts = sourcesIn(source, []).map((part) => this.ofPart(part));
    const key = shortDigestOf([
      source,
      this.#versions.ofFormat(source.format),
      parts.map((part) => part.key),
    ]);
    const usesFfmpeg = source.format === "recording" || parts.some((part) => part.usesFfmpeg);
    return { source, key, parts: parts.length > 0 ? parts : NO_PARTS, usesFfmpeg };
  }

  /** For content that many files may hold. */
  ofPart(source: Source): Recipe {
    const recipe = this.#known.get(source) ?? this.of(source);
    this.#known.set(source, recipe);
    return recipe;
  }
}

function sourcesIn(holder: object, found: Source[]): Source[] {
  for (const value of Object.values(holder) as unknown[]) {
    if (typeof value !== "object" || value === null) continue;
    if ("format" in value) found.push(value as Source);
    else sourcesIn(value, found);
  }
  return found;
}
