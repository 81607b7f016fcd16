import { countsOf, type Counts } from "./counts.js";
import type { ProjectConfig } from "./project.js";
import { assertDate, firstMondayOfMonth } from "./reference-date.js";
import type { Reporter } from "./reporter.js";

export interface SeedOptions {
  /** By default the config's, else the manifest's, else `base`. */
  readonly presets?: readonly string[];
  /** As YYYY-MM-DD. By default the config's, else the last one given, else this month's first Monday. */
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

export interface LastChoice extends Choice {
  /** Whether an option gave the date. Any other follows the calendar, or it would leave clients' search windows. */
  readonly isDateKept: boolean;
}

/** @param mayMoveDate False for a run that leaves the calendar as it is. */
export function choose(
  options: SeedOptions,
  config: ProjectConfig,
  last: LastChoice | undefined,
  reporter: Reporter,
  mayMoveDate = true,
): LastChoice {
  const isDateKept = config.date === undefined && (options.date !== undefined || last?.isDateKept === true);
  const earlier = isDateKept || !mayMoveDate ? last?.referenceDate : undefined;
  const referenceDate = options.date ?? config.date ?? earlier ?? firstMondayOfMonth(new Date());
  assertDate(referenceDate);
  const presets = [...new Set(options.presets ?? config.presets ?? last?.presets ?? ["base"])];
  const scale = options.scale ?? config.scale ?? last?.scale ?? 1;
  if (presets.includes("large"))
    return { referenceDate, isDateKept, presets, scale, counts: countsOf(config.counts, scale) };
  if (options.scale !== undefined) reporter.warn("The scale has no effect without the preset large.");
  return { referenceDate, isDateKept, presets };
}

/** Equal for choices that give the same data. */
export function choiceKey({ referenceDate, presets, scale, counts }: Choice): string {
  return JSON.stringify([referenceDate, presets.toSorted(), scale, counts]);
}
