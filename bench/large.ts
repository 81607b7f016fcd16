import { USUAL_COUNTS } from "../core/manifest/counts.js";
import { table } from "../scripts/render.js";
import { OCIS_COMMAND, Project } from "../tests/support/project.js";
import { startOcis } from "../tests/support/servers.js";
import { duration, HEADINGS, judged, verdict } from "./goals.js";
import { CHANGES_ROWS } from "./items.js";
import {
  FILLINGS,
  PUTS_PER_FILLING,
  measureChangeEach,
  measureIdleReset,
  measureLoad,
  measureOneChange,
  measureScale,
  measureSinglePuts,
} from "./large-rounds.js";
import { Samples, dropStartUpCosts } from "./measure.js";

const MOST_MEGABYTES = 500;

async function measureAccount(samples: Samples, rounds: number): Promise<void> {
  await using ocis = await startOcis();
  await using small = await Project.create({ user: "small", ocis: ocis.config });
  await using base = await small.open();
  await base.recreate();
  await using project = await Project.create(
    { presets: ["base", "large"], ocis: ocis.config },
    { generated: false },
  );
  console.error("Seeding the large preset");
  await samples.time("recreate", () => project.must("recreate", "--allow-load"));
  await using account = await project.open();
  console.error("Sampling single PUTs");
  await measureSinglePuts(samples, account);
  for (let round = 1; round <= rounds; round++) {
    console.error(`Round ${round} of ${rounds}`);
    await measureLoad(samples, account);
    await measureIdleReset(samples, account);
    await measureOneChange(samples, account);
    await measureChangeEach(samples, "reset, one change each", account);
    await measureChangeEach(samples, "the same with base alone", base);
  }
}

/** The time of a PUT is taken to grow in a straight line from each sampled filling to the next. */
function onePutEach(samples: Samples): number {
  const times = FILLINGS.map((filling) => samples.median(`PUT at ${filling}`));
  const means = times.slice(1).map((time, index) => (time + (times[index] ?? time)) / 2);
  return (USUAL_COUNTS.events * means.reduce((sum, mean) => sum + mean)) / means.length;
}

function report(samples: Samples, rounds: number): string[] {
  const time = (name: string): string => duration(samples.median(name));
  samples.add("one PUT each, extrapolated", onePutEach(samples));
  const writes = samples.median("one change, writes");
  const [usual, tenfold] = [samples.median("scale 1, MB"), samples.median("scale 10, MB")];
  const puts = FILLINGS.map((filling) => `${time(`PUT at ${filling}`)} at ${100 * filling}%`);
  return [
    `Medians of ${rounds} rounds on ${OCIS_COMMAND ? "the real oCIS" : "the oCIS stand-in"}; scale 10 ran once.`,
    "",
    ...table([
      HEADINGS,
      judged(samples, ["load", "one PUT each, extrapolated", { timesFaster: 30 }]),
      judged(samples, ["reset, nothing changed", "bare requests", { timesAtMost: 2 }]),
      judged(samples, ["reset, one change each", "the same with base alone", { timesAtMost: 3 }]),
      [
        "reset, one event changed",
        time("one change"),
        "the load",
        time("load"),
        `writes: ${writes}`,
        "writes: 1",
        verdict(writes === 1),
      ],
      ...CHANGES_ROWS.map((row) => judged(samples, row)),
      judged(samples, ["scale 10", "scale 1", { timesAtMost: 12 }]),
    ]),
    "",
    `The load is of ${USUAL_COUNTS.events} events. Extrapolated from ${PUTS_PER_FILLING} PUTs at each filling of the calendar: ${puts.join(", ")}.`,
    `Peak memory of generate: ${usual.toFixed(0)} MB at scale 1, ${tenfold.toFixed(0)} MB at scale 10 ` +
      `(goal: under ${MOST_MEGABYTES}, ${verdict(tenfold < MOST_MEGABYTES)})`,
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
