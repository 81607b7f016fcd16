import { mapLimited } from "../core/concurrency.js";
import type { Task } from "../core/reporter.js";
import { buildOf, type Assessment } from "./assessment.js";
import { checksumsOf, type BuildRecord } from "./build-index.js";
import type { Output } from "./layout.js";
import type { OutputFolder } from "./output-folder.js";
import { Pace } from "./pace.js";
import type { Recipes } from "./recipes.js";
import { Workshop } from "./workshop.js";

const FILES_AT_ONCE = 32;

interface Site extends Task {
  readonly folder: OutputFolder;
  readonly recipes: Recipes;
  readonly ensureFfmpeg: () => Promise<string>;
  readonly onBuilt: (file: string, record: BuildRecord) => void;
}

/** Writes the stale files. If one fails the others are still made, and nothing runs on after the error is thrown. */
export async function build(assessment: Assessment, site: Site): Promise<void> {
  const { folder, recipes, ensureFfmpeg, onBuilt, signal, reporter } = site;
  const { stale, work, stock } = assessment;
  let ffmpegBuild = assessment.build;
  const ffmpeg = async (): Promise<string> => {
    const program = await ensureFfmpeg();
    ffmpegBuild = await buildOf(program);
    return program;
  };
  const workshop = new Workshop({ recipes, work, stock, read: (file) => folder.read(file), ffmpeg, signal });
  const pace = new Pace(site, "Fixtures: written", stale.length);
  const failures: unknown[] = [];

  async function write({ file, recipe }: Output): Promise<void> {
    const bytes = await workshop.bytesOf(recipe);
    await folder.writeFixture(file, bytes);
    onBuilt(file, {
      recipe: recipe.key,
      ffmpeg: recipe.usesFfmpeg ? ffmpegBuild : undefined,
      ...checksumsOf(bytes),
    });
    reporter.detail(`Wrote ${file}`);
  }

  reporter.progress(`Generating ${stale.length} ${stale.length === 1 ? "file" : "files"}`);
  // A few documents take as long as thousands of filler items, and at the start would spoil the estimate.
  const ordered = stale.toSorted((a, b) => Number(b.filler ?? false) - Number(a.filler ?? false));
  // Media have a queue of their own, so that waiting for ffmpeg holds up nothing else.
  const queues = [true, false].map((media) => ordered.filter(({ recipe }) => recipe.usesFfmpeg === media));
  await mapLimited(queues, queues.length, (queue) =>
    mapLimited(queue, FILES_AT_ONCE, async (output) => {
      signal.throwIfAborted();
      await write(output).catch((error: unknown) => (failures[0] ??= error));
      await pace.advance();
    }),
  );
  if (failures.length > 0) throw failures[0];
}
