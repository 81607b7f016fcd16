import type { SeedOptions } from "../engine/fixtures/choice.js";
import { McptestError } from "../support/errors.js";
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
import { checkSeeding } from "./load.js";
import { isDown, Planner, type PlanOptions } from "./planner.js";
import { provisionAccount } from "./provision.js";
import { clearProxy, startProxy } from "./proxy.js";
import { Survey } from "./survey.js";

export interface ResetOptions extends RunOptions, Selection, SeedOptions, ItemOptions, PlanOptions {}

/** @param afterFailure By default the state tells, except within a turn, whose own test is not over. */
export function reset(project: Project, options: ResetOptions, afterFailure?: boolean): Promise<Report> {
  return Run.of(options, async (run) => {
    if (!(await project.state.exists())) {
      throw new McptestError(
        "refused",
        `There is no state in ${project.state.folder}, so no account is known to be ours.`,
        "Run `mcptest recreate` first.",
      );
    }
    await withAccount(project, run, async () => {
      await clearProxy(project, run);
      const isOpen = afterFailure === undefined && (await project.state.hasUnwatchedTest());
      const session = await openSession(project, run, {
        only: options.only,
        afterFailure: afterFailure ?? isOpen,
        starting: true,
        provisioning: false,
      });
      const { members } = session;
      const kinds = members.flatMap((member) => member.kinds);
      const fixtures = await Fixtures.open(project, run, options, options.only && kinds);
      await run.check(members, (member) => assertRecorded(project, session, member));
      if (fixtures.turnsLarge) await checkSeeding(members, fixtures, run, options);
      run.haltIfFailed();
      const planner = new Planner(run, await fixtures.manifestFor(kinds), options, fixtures);
      if (run.dryRun) return run.finish(members, (member) => planner.preview(member));

      // Every target is planned before any is written, so that a refusal for one leaves all as they are.
      const down: Member[] = [];
      await run.check(members, async (member) =>
        (await isDown(member)) ? down.push(member) : planner.plan(member),
      );
      run.haltIfRefused();
      await run.check(down, async (member) => {
        await restart(project, member, run);
        await planner.plan(member);
      });
      run.haltIfRefused();
      await planner.finish();
      await startProxy(project, run);
      if (isOpen && !options.only && !run.hasFailed) await project.state.noteOpenTest(false);
    });
  });
}

/** After a reboot or a `stop`. Its port may have moved, which is a change to the account. */
async function restart(project: Project, member: Member, run: Run): Promise<void> {
  if (member.handOver) throw notRunning(member);
  await member.server?.start(run);
  await new Survey(project, run, false).inspectOne(member);
  await provisionAccount(member, run);
}
