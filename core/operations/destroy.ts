import { McptestError } from "../support/errors.js";
import { MarkedFolder } from "../engine/mark.js";
import { NOTHING_TO_DO, type Plan } from "../engine/plan.js";
import type { Project } from "../engine/project.js";
import type { Report, TargetChange } from "../engine/report.js";
import { Run, type RunOptions } from "../engine/run.js";
import { openSession, withAccount, type Member, type Selection } from "../engine/session.js";
import { leftBehind } from "./left-behind.js";
import { planRemovingCopies } from "./own-copies.js";
import { removeProxy } from "./proxy.js";
import { Survey } from "./survey.js";

export interface DestroyOptions extends RunOptions, Selection {
  /** Asked once the plan is known and not empty. By default the answer is yes. */
  readonly confirm?: (changes: readonly TargetChange[]) => Promise<boolean>;
}

export function destroy(project: Project, options: DestroyOptions): Promise<Report> {
  return Run.of(options, (run) =>
    withAccount(project, run, async () => {
      const { members } = await openSession(project, run, {
        only: options.only,
        starting: true,
        provisioning: true,
        mayBeEmpty: true,
      });
      await new MarkedFolder(project.config.output, "output").refuseIfForeign("output");
      const survey = new Survey(project, run, false);
      try {
        await survey.inspect(members, { startNew: false });
        const plans = new Map<Member, Plan>();
        await run.check(members, async (member) => plans.set(member, await planRemoval(member, survey, run)));
        run.haltIfFailed();
        const changes = members.flatMap(
          (member) => plans.get(member)?.changes.map((change) => ({ target: member.name, ...change })) ?? [],
        );
        const locations = await project.state.locations();
        const isWhole = !options.only || [...locations.keys()].every((name) => options.only?.includes(name));
        const copies =
          isWhole && project.config.person === undefined
            ? await planRemovingCopies(project.config, run)
            : NOTHING_TO_DO;
        const outOfReach = await leftBehind(project, options);
        for (const member of members) {
          // Our mark at an address that we have no record of: most likely the same server by another name.
          if (survey.ownershipOf(member) !== "ours" || !outOfReach.delete(member.name)) continue;
          run.reporter.warn(
            `${member.label} had the address ${locations.get(member.name) ?? ""} before. If that is another one, the account there stays.`,
          );
        }
        await assertConfirmed(options, [
          ...changes,
          ...copies.changes.map((change) => ({ target: "output", ...change })),
        ]);

        // What points at the accounts goes before them.
        for (const last of [true, false]) {
          const group = members.filter((member) => (member.last ?? false) === last);
          await run.finish(group, async (member) => {
            if (!run.dryRun) await member.app?.stop(run);
            await run.carryOut(member.name, plans.get(member) ?? NOTHING_TO_DO);
            if (!run.dryRun && !outOfReach.has(member.name)) await member.record.forget();
          });
        }
        await run.carryOut("output", copies);
        for (const error of outOfReach.values()) {
          if (run.dryRun) run.reporter.warn(error.message);
          else run.fail(error);
        }
        if (run.dryRun || (await project.state.hasRecords())) return;
        await project.credentials.forget(run);
        await removeProxy(project, run);
      } finally {
        await survey.stopStarted();
      }
    }),
  );
}

async function planRemoval(member: Member, survey: Survey, run: Run): Promise<Plan> {
  if (survey.ownershipOf(member) === undefined)
    run.reporter.warn(`${member.label} is not running, so it was not looked at.`);
  if ((await member.server?.isUp()) === false) return NOTHING_TO_DO;
  return (await member.provisioner()).planRemoval();
}

export async function assertConfirmed(
  { dryRun, confirm }: DestroyOptions,
  changes: readonly TargetChange[],
): Promise<void> {
  if (dryRun || changes.length === 0 || !confirm || (await confirm(changes))) return;
  throw new McptestError(
    "usage",
    "The removal was not confirmed, so nothing was removed.",
    "Answer yes in a terminal, or pass --yes.",
  );
}
