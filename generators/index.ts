import { catalogueOf } from "../seeds/index.js";
import { planCatalogue, type BuildOptions, type FixturePlan } from "./plan.js";

export type { Ffmpeg, FixturePlan } from "./plan.js";

export interface FixtureOptions extends BuildOptions {
  readonly referenceDate: string;
  readonly presets: readonly string[];
}

/** Compares the output folder with the seeds. Nothing is written or installed before `apply`. */
export async function planFixtures(options: FixtureOptions): Promise<FixturePlan> {
  return planCatalogue(catalogueOf(options.presets, options.referenceDate), options);
}
