// The smoke layer of `check`, against the five HTTP connectors of the example server.
import { connectorsAt, startServer } from "../tests/slow/example/server.js";
import { BIN, Project } from "../tests/support/project.js";
import { Samples, check, dropStartUpCosts, run } from "./measure.js";

export async function benchSmoke(rounds = 9): Promise<string[]> {
  await using project = await Project.create();
  await project.must("recreate");
  await using server = await startServer(JSON.parse(await project.read("output/config.json")));
  await project.configure({ connectors: await connectorsAt(server.url) });
  dropStartUpCosts();

  const samples = new Samples();
  const smoke = async (): Promise<void> => {
    const { json } = await run(process.execPath, [BIN, "check", "--json"], { cwd: project.folder });
    const reads = json.results.filter(({ id }: { id: string }) => id.startsWith("read/"));
    check(reads.length === 6, "a read of each kind of item");
  };
  await samples.time("first", smoke);
  for (let round = 0; round < rounds; round++) {
    await samples.time("node -e 0", () => run(process.execPath, ["-e", "0"]));
    await samples.time("smoke", smoke);
  }

  const baseline = samples.median("node -e 0");
  const time = (name: string): string =>
    `${samples.median(name).toFixed(0)} ms, ${(samples.median(name) / baseline).toFixed(1)}× the baseline`;
  return [
    `Medians of ${rounds} rounds on the oCIS stand-in. The baseline, \`node -e 0\`: ${baseline.toFixed(0)} ms`,
    "",
    `mcptest check, five HTTP connectors: ${time("smoke")} (goal: about a second)`,
    `Once, on a server that has just started: ${time("first")}`,
  ];
}
