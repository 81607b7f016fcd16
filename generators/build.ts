import pLimit from "p-limit";
import type { Task } from "../core/reporter.js";
import { buildOf, type Assessment } from "./assessment.js";
import { checksumsOf, type BuildRecord } from "./build-index.js";
import type { Output } from "./layout.js";
import type { OutputFolder } from "./output-folder.js";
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
  const workshop = new Workshop({ recipes, work, stock, ffmpeg, signal });

  async function write({ file, recipe }: Output): Promise<void> {
    signal.throwIfAborted();
    const bytes = await workshop.bytesOf(recipe);
    await folder.write(file, bytes);
    onBuilt(file, {
      recipe: recipe.key,
      ffmpeg: recipe.usesFfmpeg ? ffmpegBuild : undefined,
      ...checksumsOf(bytes),
    });
    reporter.detail(`Wrote ${file}`);
  }

  reporter.progress(`Generating ${stale.length} ${stale.length === 1 ? "file" : "files"}`);
  // Media have a queue of their own, so that waiting for ffmpeg holds up nothing else.
  const results = await Promise.allSettled(
    [true, false].flatMap((media) => {
      const limit = pLimit(FILES_AT_ONCE);
      return stale.filter(({ recipe }) => recipe.usesFfmpeg === media).map((output) => limit(write, output));
    }),
  );
  for (const result of results) if (result.status === "rejected") throw result.reason;
}
