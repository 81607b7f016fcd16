import { McptestError, messageOf } from "../core/errors.js";
import type { RecordingContent } from "../seeds/content/sound.js";
import { render, renderRecordings, type BytesOf } from "./formats.js";
import type { Recipe, Recipes } from "./recipes.js";

/** The files that are current, by recipe key. */
export type Stock = ReadonlyMap<string, string>;

/** The recipes that have to run to get the wanted ones, less those that no other work has a bearing on. */
export function workFor(wanted: readonly Recipe[], stock: Stock): Recipe[] {
  const work = new Map<string, Recipe>();
  const visit = (recipe: Recipe): void => {
    if (stock.has(recipe.key) || work.has(recipe.key)) return;
    work.set(recipe.key, recipe);
    recipe.parts.forEach(visit);
  };
  for (const recipe of wanted) if (recipe.usesFfmpeg || recipe.parts.length > 0) visit(recipe);
  return [...work.values()];
}

export function recordingsIn(work: readonly Recipe[]): RecordingContent[] {
  return work.map(({ source }) => source).filter((source) => source.format === "recording");
}

interface Order {
  readonly recipes: Recipes;
  readonly work: readonly Recipe[];
  readonly stock: Stock;
  readonly read: (file: string) => Promise<Buffer>;
  /** Called only if the work has a recording. */
  readonly ffmpeg: () => Promise<string>;
  readonly signal: AbortSignal;
}

/** Turns recipes into bytes. A part is made once, however many files hold it. */
export class Workshop {
  readonly #partKeys: ReadonlySet<string>;
  readonly #parts = new Map<string, Promise<Buffer>>();
  #recordings?: Promise<ReadonlyMap<string, Buffer | undefined>>;

  constructor(private readonly order: Order) {
    this.#partKeys = new Set(order.work.flatMap(({ parts }) => parts.map(({ key }) => key)));
  }

  /** Resolves once ffmpeg works by itself, or has failed. The recordings' own files tell of that. */
  launchEncoder(): Promise<unknown> {
    if (recordingsIn(this.order.work).length === 0) return Promise.resolve();
    return new Promise((resolve) => {
      (this.#recordings = this.#encode(() => resolve(undefined))).catch(resolve);
    });
  }

  bytesOf(recipe: Recipe): Promise<Buffer> {
    const { key } = recipe;
    const file = this.order.stock.get(key);
    const bytes = this.#parts.get(key) ?? (file === undefined ? this.#make(recipe) : this.order.read(file));
    // Only parts are kept, so memory does not grow with the number of files.
    if (this.#partKeys.has(key)) this.#parts.set(key, bytes);
    return bytes;
  }

  readonly #bytesOfPart: BytesOf = (part) => this.bytesOf(this.order.recipes.ofPart(part));

  async #make({ source, key }: Recipe): Promise<Buffer> {
    try {
      if (source.format !== "recording") return await render(source.format, source, this.#bytesOfPart);
      const bytes = (await this.#recordings)?.get(key);
      if (!bytes) throw new Error("the recording is not part of the order");
      return bytes;
    } catch (error) {
      if (error instanceof McptestError || this.order.signal.aborted) throw error;
      throw new McptestError(
        "fixtures",
        `The ${source.format} generator failed: ${messageOf(error)}`,
        "Check the seed. If a package is missing or damaged, install mcptest's dependencies again.",
        { cause: error },
      );
    }
  }

  async #encode(onLaunch: () => void): Promise<Map<string, Buffer | undefined>> {
    const { recipes, work, ffmpeg, signal } = this.order;
    const recordings = recordingsIn(work);
    const encoded = await renderRecordings(recordings, this.#bytesOfPart, await ffmpeg(), signal, onLaunch);
    return new Map(recordings.map((recording, index) => [recipes.of(recording).key, encoded[index]]));
  }
}
