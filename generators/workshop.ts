import { McptestError, messageOf } from "../core/support/errors.js";
import type { RecordingContent } from "../seeds/content/sound.js";
import type { BytesOf } from "./bytes-of.js";
import { render, renderRecordings, type Source } from "./formats.js";
import { ORIGINS, type Recipe, type Recipes } from "./recipes.js";
import { UnfitText } from "./unfit-text.js";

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

  async bytesOf(recipe: Recipe): Promise<Buffer> {
    try {
      return await this.#bytesOf(recipe);
    } catch (error) {
      throw error instanceof McptestError || this.order.signal.aborted
        ? error
        : failureOf(recipe.source, error);
    }
  }

  #bytesOf(recipe: Recipe): Promise<Buffer> {
    const { key } = recipe;
    const file = this.order.stock.get(key);
    const bytes = this.#parts.get(key) ?? (file === undefined ? this.#make(recipe) : this.order.read(file));
    // Only parts are kept, so memory does not grow with the number of files.
    if (this.#partKeys.has(key)) this.#parts.set(key, bytes);
    return bytes;
  }

  readonly #bytesOfPart: BytesOf = (part) => this.#bytesOf(this.order.recipes.ofPart(part));

  async #make({ source, key }: Recipe): Promise<Buffer> {
    if (source.format !== "recording") return render(source.format, source, this.#bytesOfPart);
    const bytes = (await this.#recordings)?.get(key);
    if (!bytes) throw new Error("the recording is not part of the order");
    return bytes;
  }

  async #encode(onLaunch: () => void): Promise<Map<string, Buffer | undefined>> {
    const { recipes, work, ffmpeg, signal } = this.order;
    const recordings = recordingsIn(work);
    const encoded = await renderRecordings(recordings, this.#bytesOfPart, await ffmpeg(), signal, onLaunch);
    return new Map(recordings.map((recording, index) => [recipes.of(recording).key, encoded[index]]));
  }
}

function failureOf(source: Source, cause: unknown): McptestError {
  const origin = ORIGINS.get(source);
  if (cause instanceof UnfitText) {
    const seed = origin ? `"${origin.id}"` : `A ${source.format}`;
    const fields = cause
      .fieldsIn(source)
      .map((path) => `\`${((origin?.field ?? "content") + path).replace(/^\./, "")}\``);
    const message = `${seed} has a wrong ${fields.join(" or ")}: ${cause.message}.`;
    return new McptestError(
      "fixtures",
      message,
      "Change the text, or put a finished file into the `include` folder.",
    );
  }
  const place = origin ? ` for "${origin.id}"` : "";
  return new McptestError(
    "fixtures",
    `The ${source.format} generator failed${place}: ${messageOf(cause)}`,
    "Check the seed. If a package is missing or damaged, install mcptest's dependencies again.",
    { cause },
  );
}
