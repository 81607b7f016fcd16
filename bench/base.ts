import { table } from "../scripts/render.js";
import { OCIS_COMMAND, Project } from "../tests/support/project.js";
import { startOcis } from "../tests/support/servers.js";
import { Baselines } from "./baselines.js";
import { Samples, dropStartUpCosts } from "./measure.js";
import { measureAccount, measureCommand, measureGenerate } from "./rounds.js";

type Goal = { readonly timesFaster: number } | { readonly timesAtMost: number };

const MOST_MEGABYTES = 400;
const ROWS: readonly [work: string, baseline: string, goal: Goal][] = [
  ["reset, nothing changed", "by hand: reset", { timesFaster: 50 }],
  ["reset, one change each", "by hand: reset", { timesFaster: 10 }],
  ["mcptest reset", "node -e 0", { timesAtMost: 6 }],
  ["recreate", "by hand: recreate", { timesFaster: 3 }],
  ["generate", "generate.py", { timesAtMost: 1.25 }],
  ["generate, nothing changed", "generate.py", { timesFaster: 6 }],
];

async function measure(rounds: number): Promise<Samples> {
  const samples = new Samples();
  const baselines = await Baselines.prepare();
  dropStartUpCosts();
  await using ocis = await startOcis();
  await using sandbox = await Project.create();
  await sandbox.must("recreate");
  for (let round = 1; round <= rounds; round++) {
    console.error(`Round ${round} of ${rounds}`);
    await baselines.byHand(samples, ocis);
    await measureAccount(samples, ocis.config);
    await measureCommand(samples, sandbox);
    await baselines.generate(samples);
    await measureGenerate(samples);
  }
  return samples;
}

function report(samples: Samples, rounds: number): string[] {
  const time = (name: string): string => `${samples.median(name).toFixed(0)} ms`;
  const rows = ROWS.map(([work, baseline, goal]) => {
    const share = samples.median(work) / samples.median(baseline);
    const [ratio, wanted, isMet] =
      "timesFaster" in goal
        ? [`${(1 / share).toFixed(1)}× faster`, `${goal.timesFaster}× faster`, 1 / share >= goal.timesFaster]
        : [`${share.toFixed(2)}×`, `at most ${goal.timesAtMost}×`, share <= goal.timesAtMost];
    const binds = OCIS_COMMAND !== undefined || !baseline.startsWith("by hand");
    return [
      work,
      time(work),
      baseline,
      time(baseline),
      ratio,
      wanted,
      !binds ? "binds only on oCIS" : isMet ? "met" : "MISSED",
    ];
  });
  const megabytes = samples.median("generate, MB");
  return [
    `Medians of ${rounds} rounds on ${OCIS_COMMAND ? "the real oCIS" : "the oCIS stand-in"}; \`mcptest reset\` always on the stand-in.`,
    "",
    ...table([["Work", "Time", "Baseline", "Time", "Ratio", "Goal", ""], ...rows]),
    "",
    `The floor, one bare request to each server at once: ${time("floor")}`,
    `Peak memory of generate: ${megabytes.toFixed(0)} MB (goal: under ${MOST_MEGABYTES}, ${megabytes < MOST_MEGABYTES ? "met" : "MISSED"})`,
  ];
}

export async function benchBase(rounds = 5): Promise<string[]> {
  return report(await measure(rounds), rounds);
}
