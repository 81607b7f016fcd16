import { McptestError, messageOf } from "../core/errors.js";
import type { Task } from "../core/reporter.js";
import { render } from "./formats.js";
import type { Recipe, Recipes } from "./recipes.js";

/** The recipes that have to run to get these, given the ones whose bytes are at hand. */
export function workFor(wanted: readonly Recipe[], atHand: { has(key: string): boolean }): Recipe[] {
  const work = new Map<string, Recipe>();
  const visit = (recipe: Recipe): void => {
    if (atHand.has(recipe.key) || work.has(recipe.key)) return;
    work.set(recipe.key, recipe);
    recipe.parts.forEach(visit);
  };
  wanted.forEach(visit);
  return [...work.values()];
}

interface Setting extends Task {
  readonly recipes: Recipes;
  readonly work: readonly Recipe[];
  /** Readers for the intact files, by recipe key. */
  readonly atHand: ReadonlyMap<string, () => Promise<Buffer>>;
  readonly ffmpeg: () => Promise<string>;
}

/** Turns recipes into bytes. A part is made once, however many files hold it. */
export class Workshop {
  readonly #partKeys: ReadonlySet<string>;
  readonly #kept = new Map<string, Promise<Buffer>>();

  constructor(private readonly setting: Setting) {
    this.#partKeys = new Set(setting.work.flatMap(({ parts }) => parts.map(({ key }) => key)));
  }

  bytesOf(recipe: Recipe): Promise<Buffer> {
    const { key } = recipe;
    const bytes = this.#kept.get(key) ?? this.setting.atHand.get(key)?.() ?? this.#make(recipe);
    // Only parts are kept, so memory does not grow with the number of files.
    if (this.#partKeys.has(key)) this.#kept.set(key, bytes);
    return bytes;
  }

  async #make({ source }: Recipe): Promise<Buffer> {
    const { signal, recipes } = this.setting;
    try {
      return await render(source.format, source, (part) => this.bytesOf(recipes.of(part)));
    } catch (error) {
      if (error instanceof McptestError || signal.aborted) throw error;
      throw new McptestError(
        "fixtures",
        `The ${source.format} generator failed: ${messageOf(error)}`,
        "Check the seed. If a package is missing or damaged, install mcptest's dependencies again.",
        { cause: error },
      );
    }
  }
}
