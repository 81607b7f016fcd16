import { isCustom, type Customs } from "../core/engine/fixtures/custom.js";
import type { FixturePlan, FixtureRequest } from "../core/engine/project.js";
import { catalogueOf } from "../seeds/index.js";
import { planCatalogue, type BuildOptions } from "./plan.js";

export type { Ffmpeg } from "./plan.js";

export interface FixtureOptions extends BuildOptions, FixtureRequest {
  readonly custom?: Customs;
}

/** Compares the output folder with the seeds. Nothing is written or installed before `build`. */
export async function planFixtures(options: FixtureOptions): Promise<FixturePlan> {
  const { presets, referenceDate, scale, counts, custom: given } = options;
  const customs = (given ? [given.config, given.api] : []).filter(isCustom);
  const custom = customs.length > 0 || undefined;
  const catalogue = custom
    ? await (await import("./custom.js")).customCatalogue(customs, options)
    : await catalogueOf(presets, referenceDate, counts);
  return planCatalogue({ ...catalogue, choice: { scale, counts, custom } }, options);
}
