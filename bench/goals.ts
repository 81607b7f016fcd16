import type { Samples } from "./measure.js";

export type Goal =
  { readonly timesFaster: number } | { readonly timesAtMost: number } | { readonly msMoreAtMost: number };
export type Row = readonly [work: string, baseline: string, goal: Goal];

export const HEADINGS = ["Work", "Time", "Baseline", "Time", "Ratio", "Goal", ""];

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export const verdict = (isMet: boolean): string => (isMet ? "met" : "MISSED");

/** The medians of a work and its baseline, and how their ratio compares with the goal. */
export function judged(samples: Samples, [work, baseline, goal]: Row): string[] {
  const [time, usual] = [samples.median(work), samples.median(baseline)];
  if ("msMoreAtMost" in goal) {
    const outcome = [`${duration(time - usual)} more`, `at most ${goal.msMoreAtMost} ms more`];
    return [
      work,
      duration(time),
      baseline,
      duration(usual),
      ...outcome,
      verdict(time - usual <= goal.msMoreAtMost),
    ];
  }
  const outcome =
    "timesFaster" in goal
      ? [
          `${(usual / time).toFixed(1)}× faster`,
          `${goal.timesFaster}× faster`,
          verdict(usual / time >= goal.timesFaster),
        ]
      : [
          `${(time / usual).toFixed(2)}×`,
          `at most ${goal.timesAtMost}×`,
          verdict(time / usual <= goal.timesAtMost),
        ];
  return [work, duration(time), baseline, duration(usual), ...outcome];
}
