import type { SeedOptions } from "../engine/fixtures/choice.js";
import { Fixtures, type ItemOptions } from "../engine/fixtures/fixtures.js";
import type { Project } from "../engine/project.js";
import type { Report } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import {
  assertRecorded,
  notRunning,
  openSession,
  withAccount,
  type Member,
  type Selection,
} from "../engine/session.js";
import type { Manifest } from "../manifest/manifest.js";
import { Planner, stoppedPartOf, type PlanOptions } from "./planner.js";

export interface VerifyOptions
  extends Omit<RunOptions, "dryRun">, Selection, SeedOptions, ItemOptions, Pick<PlanOptions, "deep"> {}

/** The changes that a reset would make. It starts no server and writes nothing. */
export async function verify(project: Project, options: VerifyOptions): Promise<Report> {
  const report = await compare(project, options, async (run, members) => {
    const kinds = members.flatMap((member) => member.kinds);
    const fixtures = await Fixtures.open(project, run, options, options.only && kinds);
    return [members, new Planner(run, await fixtures.manifestFor(kinds), options, fixtures)];
  });
  return { ...report, ok: report.changes.length === 0 };
}

/** Unlike `verify`, it goes by the manifest that a test has, whatever has been generated or edited since. */
export function compareData(
  project: Project,
  manifest: Manifest,
  options: RunOptions & Selection,
): Promise<Report> {
  return compare(project, options, (run, members) =>
    Promise.resolve([members.filter(({ kinds }) => kinds.length > 0), new Planner(run, manifest)]),
  );
}

function compare(
  project: Project,
  options: RunOptions & Selection,
  choose: (run: Run, selected: readonly Member[]) => Promise<[readonly Member[], Planner]>,
): Promise<Report> {
  return Run.of({ ...options, dryRun: true }, (run) =>
    withAccount(project, run, async () => {
      const session = await openSession(project, run, {
        only: options.only,
        afterFailure: await project.state.hasUnwatchedTest(),
        starting: false,
        provisioning: false,
      });
      const [members, planner] = await choose(run, session.members);
      await run.finish(members, async (member) => {
        assertRecorded(project, session, member);
        const stopped = await stoppedPartOf(member);
        if (stopped) throw notRunning(stopped);
        await planner.carryOut(member);
      });
    }),
  );
}
