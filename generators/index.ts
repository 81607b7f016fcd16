import type { Choice } from "../core/choice.js";
import { catalogueOf } from "../seeds/index.js";
import { planCatalogue, type BuildOptions, type FixturePlan } from "./plan.js";

export type { Ffmpeg, FixturePlan } from "./plan.js";

export interface FixtureOptions extends BuildOptions, Choice {}

/** Compares the output folder with the seeds. Nothing is written or installed before `apply`. */
export async function planFixtures(options: FixtureOptions): Promise<FixturePlan> {
  const { presets, referenceDate, scale, counts } = options;
  return planCatalogue(
    { ...catalogueOf(presets, referenceDate, counts), choice: { scale, counts } },
    options,
  );
}
