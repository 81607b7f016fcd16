import type { Counts } from "../../core/manifest/counts.js";
import { assemble, presetsOf } from "../../seeds/index.js";

const ALL = await presetsOf(["base", "quirks", "large"]);

/** The product's catalogue with its presets loaded beforehand, for tests that are defined by its items. */
export function catalogueOf(names: readonly string[], referenceDate: string, counts?: Counts) {
  return assemble(new Map([...ALL].filter(([name]) => names.includes(name))), referenceDate, counts);
}
