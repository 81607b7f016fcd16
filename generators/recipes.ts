import { digestOf } from "../core/hash.js";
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

export class Recipes {
  readonly #versions = new CodeVersions();
  readonly #known = new WeakMap<Source, Recipe>();

  of(source: Source): Recipe {
    const known = this.#known.get(source);
    if (known) return known;
    const parts = sourcesIn(source).map((part) => this.of(part));
    const key = digestOf([source, this.#versions.ofFormat(source.format), parts.map((part) => part.key)]);
    const usesFfmpeg = source.format === "recording" || parts.some((part) => part.usesFfmpeg);
    const recipe = { source, key, parts, usesFfmpeg };
    this.#known.set(source, recipe);
    return recipe;
  }
}

function sourcesIn(holder: object): Source[] {
  return Object.values(holder).flatMap((value: unknown) => {
    if (typeof value !== "object" || value === null) return [];
    return "format" in value ? [value as Source] : sourcesIn(value);
  });
}
