import { USUAL_COUNTS } from "../core/manifest/counts.js";
import { table } from "../scripts/render.js";
import { OCIS_COMMAND, Project, SANDBOX_OCIS } from "../tests/support/project.js";
import {
  FILLINGS,
  PUTS_PER_FILLING,
  measureIdleReset,
  measureLoad,
  measureOneChange,
  measureScale,
  measureSinglePuts,
} from "./large-rounds.js";
import { Samples, dropStartUpCosts } from "./measure.js";

const GOALS = { loadTimesFaster: 30, idleTimesAtMost: 2, scaleTimesAtMost: 12, megabytes: 500 };

async function measureAccount(samples: Samples, rounds: number): Promise<void> {
  await using project = await Project.create(
    { presets: ["large"], ocis: SANDBOX_OCIS },
    { generated: false },
  );
  console.error("Seeding the large preset");
  await samples.time("recreate", () => project.must("recreate"));
  await using account = await project.open();
  console.error("Sampling single PUTs");
  await measureSinglePuts(samples, account);
  for (let round = 1; round <= rounds; round++) {
    console.error(`Round ${round} of ${rounds}`);
    await measureLoad(samples, account);
    await measureIdleReset(samples, account);
    await measureOneChange(samples, account);
  }
}

/** The time of a PUT is taken to grow in a straight line from each sampled filling to the next. */
function onePutEach(samples: Samples): number {
  const times = FILLINGS.map((filling) => samples.median(`PUT at ${filling}`));
  const means = times.slice(1).map((time, index) => (time + (times[index] ?? time)) / 2);
  return (USUAL_COUNTS.events * means.reduce((sum, mean) => sum + mean)) / means.length;
}

function report(samples: Samples, rounds: number): string[] {
  const format = (ms: number): string => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(1)} s`);
  const time = (name: string): string => format(samples.median(name));
  const verdict = (isMet: boolean): string => (isMet ? "met" : "MISSED");
  const atMost = (work: string, baseline: string, goal: number): string[] => {
    const ratio = samples.median(work) / samples.median(baseline);
    return [
      time(work),
      baseline,
      time(baseline),
      `${ratio.toFixed(2)}×`,
      `at most ${goal}×`,
      verdict(ratio <= goal),
    ];
  };
  const faster = onePutEach(samples) / samples.median("load");
  const writes = samples.median("one change, writes");
  const [usual, tenfold] = [samples.median("scale 1, MB"), samples.median("scale 10, MB")];
  const puts = FILLINGS.map((filling) => `${time(`PUT at ${filling}`)} at ${100 * filling}%`);
  return [
    `Medians of ${rounds} rounds on ${OCIS_COMMAND ? "the real oCIS" : "the oCIS stand-in"}; scale 10 ran once.`,
    "",
    ...table([
      ["Work", "Time", "Baseline", "Time", "Ratio", "Goal", ""],
      [
        `load ${USUAL_COUNTS.events} events`,
        time("load"),
        "one PUT each, extrapolated",
        format(onePutEach(samples)),
        `${faster.toFixed(1)}× faster`,
        `${GOALS.loadTimesFaster}× faster`,
        verdict(faster >= GOALS.loadTimesFaster),
      ],
      ["reset, nothing changed", ...atMost("idle reset", "bare requests", GOALS.idleTimesAtMost)],
      [
        "reset, one event changed",
        time("one change"),
        "the load",
        time("load"),
        `writes: ${writes}`,
        "writes: 1",
        verdict(writes === 1),
      ],
      ["generate --scale 10", ...atMost("scale 10", "scale 1", GOALS.scaleTimesAtMost)],
    ]),
    "",
    `Extrapolated from ${PUTS_PER_FILLING} PUTs at each filling of the calendar: ${puts.join(", ")}.`,
    `Peak memory of generate: ${usual.toFixed(0)} MB at scale 1, ${tenfold.toFixed(0)} MB at scale 10 ` +
      `(goal: under ${GOALS.megabytes}, ${verdict(tenfold < GOALS.megabytes)})`,
    `recreate from nothing, once: ${time("recreate")}`,
  ];
}

export async function benchLarge(rounds = 3): Promise<string[]> {
  const samples = new Samples();
  dropStartUpCosts();
  await measureAccount(samples, rounds);
  console.error("Generating at scales 1 and 10");
  for (let round = 0; round < rounds; round++) {
    await measureScale(samples, 1);
    if (round === Math.floor(rounds / 2)) await measureScale(samples, 10);
  }
  return report(samples, rounds);
}
