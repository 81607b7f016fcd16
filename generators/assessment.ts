import { stat } from "node:fs/promises";
import { unlessMissing } from "../core/support/errors.js";
import type { Kind } from "../core/manifest/schema.js";
import type { Task } from "../core/support/reporter.js";
import type { BuildIndex } from "./build-index.js";
import type { Output } from "./layout.js";
import type { OutputFolder } from "./output-folder.js";
import { Pace } from "./pace.js";
import type { Recipe } from "./recipes.js";
import { recordingsIn, workFor, type Stock } from "./workshop.js";

/** Which files can stay and what it takes to make the others. */
export interface Assessment {
  /** The files to write. */
  readonly stale: readonly Output[];
  readonly work: readonly Recipe[];
  readonly stock: Stock;
  /** The files that are stale too, but of a kind that is not asked for. */
  readonly leftOut: readonly Output[];
  /** Those to write whose checksums only building can tell. */
  readonly unknown: readonly Output[];
  /** The ffmpeg build behind the media that can stay. */
  readonly build?: string;
}

interface Evidence extends Task {
  readonly folder: OutputFolder;
  readonly present: ReadonlySet<string>;
  readonly index: BuildIndex;
  readonly kinds?: readonly Kind[];
}

/** Stands for an ffmpeg build. Asking it for its version would take longer than the rest of planning. */
export async function buildOf(program: string | undefined): Promise<string | undefined> {
  const stats = program === undefined ? undefined : await unlessMissing(stat(program));
  return stats ? `${stats.size}@${Math.floor(stats.mtimeMs / 1000)}` : program;
}

/** @param build The ffmpeg that is installed, if any. */
export async function assess(
  outputs: readonly Output[],
  evidence: Evidence,
  build: string | undefined,
): Promise<Assessment> {
  if (build !== undefined) return assessFor(outputs, evidence, build);
  // With no ffmpeg in sight, what an earlier one encoded stays good.
  const earlier = [...evidence.index.values()].find(({ ffmpeg }) => ffmpeg)?.ffmpeg;
  const assessment = await assessFor(outputs, evidence, earlier);
  // But one that has to be installed encodes everything, or a mail would differ from the file that it attaches.
  return recordingsIn(assessment.work).length === 0 ? assessment : assessFor(outputs, evidence, undefined);
}

async function assessFor(
  outputs: readonly Output[],
  { folder, present, index, kinds, ...task }: Evidence,
  build: string | undefined,
): Promise<Assessment> {
  const stale: Output[] = [];
  const leftOut: Output[] = [];
  const unknown: Output[] = [];
  const stock = new Map<string, string>();
  const pace = new Pace(task, "Fixtures: checked", outputs.length);
  for (const output of outputs) {
    const { file, kind, recipe } = output;
    const record = index.get(file);
    const holds =
      record?.recipe === recipe.key &&
      record.isPrivate === output.isPrivate &&
      (!recipe.usesFfmpeg || (build !== undefined && record.ffmpeg === build));
    if (holds && present.has(file) && folder.holds(file, record)) stock.set(recipe.key, file);
    else if (kind && kinds && !kinds.includes(kind)) leftOut.push(output);
    else {
      stale.push(output);
      if (!holds) unknown.push(output);
    }
    await pace.advance();
  }
  return {
    stale,
    leftOut,
    unknown,
    stock,
    build,
    work: workFor(
      stale.map(({ recipe }) => recipe),
      stock,
    ),
  };
}
