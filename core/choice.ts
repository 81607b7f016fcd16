import { countsOf, type Counts } from "./counts.js";
import type { Manifest } from "./manifest.js";
import type { ProjectConfig } from "./project.js";
import { assertDate, firstMondayOfMonth, isThreeMonthsOld } from "./reference-date.js";
import type { Reporter } from "./reporter.js";

export interface SeedOptions {
  /** By default the config's, else the manifest's, else `base`. */
  readonly presets?: readonly string[];
  /** As YYYY-MM-DD. By default the config's, else the manifest's, else this month's first Monday. */
  readonly date?: string;
  /** Multiplies the counts of `large`. By default the config's, else the manifest's, else 1. */
  readonly scale?: number;
}

/** Which of our data the account is to hold. */
export interface Choice {
  readonly referenceDate: string;
  readonly presets: readonly string[];
  /** These two only with `large`. */
  readonly scale?: number;
  readonly counts?: Counts;
}

export function choose(
  options: SeedOptions,
  config: ProjectConfig,
  present: Manifest | undefined,
  reporter: Reporter,
): Choice {
  const now = new Date();
  const chosenDate = options.date ?? config.date;
  const referenceDate = chosenDate ?? present?.referenceDate ?? firstMondayOfMonth(now);
  assertDate(referenceDate);
  if (chosenDate === undefined && isThreeMonthsOld(referenceDate, now)) {
    reporter.warn(
      `The calendar lies around ${referenceDate}, which may be outside a client's search window. ` +
        `Move it with \`mcptest recreate --date ${firstMondayOfMonth(now)}\`.`,
    );
  }
  const presets = [...new Set(options.presets ?? config.presets ?? present?.presets ?? ["base"])];
  const scale = options.scale ?? config.scale ?? present?.data.scale ?? 1;
  if (presets.includes("large"))
    return { referenceDate, presets, scale, counts: countsOf(config.counts, scale) };
  if (options.scale !== undefined) reporter.warn("The scale has no effect without the preset large.");
  return { referenceDate, presets };
}

export function isSameChoice(one: Choice, other: Choice): boolean {
  const keyOf = ({ referenceDate, presets, scale, counts }: Choice): string =>
    JSON.stringify([referenceDate, presets.toSorted(), scale, counts]);
  return keyOf(one) === keyOf(other);
}
