import { mapLimited } from "../core/support/concurrency.js";
import type { Task } from "../core/support/reporter.js";
import { buildOf, type Assessment } from "./assessment.js";
import { checksumsOf, type BuildRecord } from "./build-index.js";
import type { Output } from "./layout.js";
import type { OutputFolder } from "./output-folder.js";
import { Pace } from "./pace.js";
import type { Recipes } from "./recipes.js";
import { Workshop } from "./workshop.js";

/** How many files of each queue are made at once. Waiting for ffmpeg holds up nothing else. */
const QUEUES = { media: 32, big: 2, others: 32 };
const BIG_BYTES = 4e6;

interface Site extends Task {
  readonly folder: OutputFolder;
  readonly recipes: Recipes;
  readonly ensureFfmpeg: () => Promise<string>;
  readonly onBuilt: (file: string, record: BuildRecord) => void;
  /** Only the checksums are wanted. */
  readonly dryRun?: boolean;
}

/** Writes the stale files. If one fails the others are still made, and nothing runs on after the error is thrown. */
export async function build(assessment: Assessment, site: Site): Promise<void> {
  const { folder, recipes, ensureFfmpeg, onBuilt, dryRun, signal, reporter } = site;
  const { stale, work, stock } = assessment;
  let ffmpegBuild = assessment.build;
  const ffmpeg = async (): Promise<string> => {
    const program = await ensureFfmpeg();
    ffmpegBuild = await buildOf(program);
    return program;
  };
  const workshop = new Workshop({ recipes, work, stock, read: (file) => folder.read(file), ffmpeg, signal });
  const pace = new Pace(site, dryRun ? "Fixtures: compared" : "Fixtures: written", stale.length);
  const failures: unknown[] = [];

  async function write({ file, recipe, isPrivate }: Output): Promise<void> {
    const bytes = await workshop.bytesOf(recipe);
    if (!dryRun) await folder.writeFixture(file, bytes, isPrivate);
    onBuilt(file, {
      recipe: recipe.key,
      ffmpeg: recipe.usesFfmpeg ? ffmpegBuild : undefined,
      isPrivate,
      ...checksumsOf(bytes),
    });
    if (!dryRun) reporter.detail(`Wrote ${file}`);
  }

  if (!dryRun) reporter.progress(`Generating ${stale.length} ${stale.length === 1 ? "file" : "files"}`);
  // First, since each of the many steps to its launch would wait while a library loads.
  await workshop.launchEncoder();
  // A few documents take as long as thousands of filler items, and at the start would spoil the estimate.
  const ordered = stale.toSorted((a, b) => Number(b.filler ?? false) - Number(a.filler ?? false));
  const queues = Object.entries(QUEUES);
  await mapLimited(queues, queues.length, ([name, atOnce]) =>
    mapLimited(
      ordered.filter((output) => queueOf(output) === name),
      atOnce,
      async (output) => {
        signal.throwIfAborted();
        await write(output).catch((error: unknown) => (failures[0] ??= error));
        await pace.advance();
      },
    ),
  );
  if (failures.length > 0) throw failures[0];
}

function queueOf({ recipe: { usesFfmpeg, source } }: Output): keyof typeof QUEUES {
  if (usesFfmpeg) return "media";
  return "size" in source && source.size > BIG_BYTES ? "big" : "others";
}
