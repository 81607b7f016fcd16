import { table } from "../scripts/render.js";
import { OCIS_COMMAND, Project } from "../tests/support/project.js";
import { startOcis } from "../tests/support/servers.js";
import { Baselines } from "./baselines.js";
import { HEADINGS, judged, verdict, type Row } from "./goals.js";
import { ADD_ROWS, CHANGES_ROWS, firstAdds } from "./items.js";
import { Samples, dropStartUpCosts } from "./measure.js";
import { measureAccount, measureCommand, measureGenerate } from "./rounds.js";

const MOST_MEGABYTES = 400;
const ROWS: readonly Row[] = [
  ["reset, nothing changed", "by hand: reset", { timesFaster: 200 }],
  ["reset, nothing changed", "floor", { timesAtMost: 2 }],
  ["reset, one change each", "by hand: reset", { timesFaster: 25 }],
  ["mcptest reset", "node -e 0", { timesAtMost: 6 }],
  ["recreate", "by hand: recreate", { timesFaster: 4 }],
  ["generate", "generate.py", { timesAtMost: 0.8 }],
  ["generate, nothing changed", "generate.py", { timesFaster: 6 }],
  ...ADD_ROWS,
  ...CHANGES_ROWS,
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
  const rows = ROWS.map((row) =>
    OCIS_COMMAND === undefined && row[1].startsWith("by hand")
      ? judged(samples, row).with(-1, "binds only on oCIS")
      : judged(samples, row),
  );
  const megabytes = samples.median("generate, MB");
  return [
    `Medians of ${rounds} rounds on ${OCIS_COMMAND ? "the real oCIS" : "the oCIS stand-in"}; \`mcptest reset\` always on the stand-in.`,
    "",
    ...table([HEADINGS, ...rows]),
    "",
    "The floor is the bare requests that a reset needs, all at once.",
    firstAdds(samples),
    `Peak memory of generate: ${megabytes.toFixed(0)} MB (goal: under ${MOST_MEGABYTES}, ${verdict(megabytes < MOST_MEGABYTES)})`,
  ];
}

export async function benchBase(rounds = 5): Promise<string[]> {
  return report(await measure(rounds), rounds);
}
