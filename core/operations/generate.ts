import type { SeedOptions } from "../engine/fixtures/choice.js";
import { Fixtures } from "../engine/fixtures/fixtures.js";
import { refuseOverlap } from "../engine/overlap.js";
import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { selector, type Selection } from "../engine/session.js";

export interface GenerateOptions extends RunOptions, Selection, SeedOptions {
  /** Write nothing, and report `ok: false` if the output folder is stale. */
  readonly check?: boolean;
}

export async function generate(project: Project, options: GenerateOptions): Promise<Report> {
  const { check = false, dryRun = false } = options;
  const report = await Run.of({ ...options, dryRun: dryRun || check }, async (run) => {
    await refuseOverlap(project.config.places);
    const isSelected = selector(project, options);
    const selected = options.only && (await project.targets()).filter(({ name }) => isSelected(name));
    await (
      await Fixtures.open(
        project,
        run,
        options,
        selected?.flatMap(({ kinds }) => kinds),
      )
    ).generate();
  });
  return { ...report, ok: !check || report.changes.length === 0 };
}
