import type { SeedOptions } from "../choice.js";
import { McptestError } from "../errors.js";
import { Fixtures } from "../fixtures.js";
import type { Manifest } from "../manifest.js";
import type { Project } from "../project.js";
import type { Report } from "../report.js";
import { Run, type RunOptions } from "../run.js";
import {
  assertRecorded,
  notRunning,
  openSession,
  withAccount,
  type Member,
  type Selection,
} from "../session.js";
import { assertMayApply, checkSeeding, type LoadOptions } from "./load.js";
import { previewData, provisionAccount } from "./provision.js";
import { Survey } from "./survey.js";

export interface ResetOptions extends RunOptions, Selection, SeedOptions, LoadOptions {
  /** Read every item back, and trust no recorded evidence. */
  readonly deep?: boolean;
}

export function reset(project: Project, options: ResetOptions): Promise<Report> {
  return Run.of(options, async (run) => {
    if (!(await project.state.exists())) {
      throw new McptestError(
        "refused",
        `There is no state in ${project.state.folder}, so no account is known to be ours.`,
        "Run `mcptest recreate` first.",
      );
    }
    await withAccount(project, run, async () => {
      const session = await openSession(project, run, {
        only: options.only,
        starting: true,
        provisioning: false,
      });
      const { members } = session;
      const kinds = members.flatMap((member) => member.kinds);
      const fixtures = await Fixtures.open(project, run, options, options.only && kinds);
      await run.check(members, (member) => assertRecorded(project, session, member));
      if (fixtures.turnsLarge) await checkSeeding(members, fixtures, run, options);
      run.haltIfFailed();
      const manifest = fixtures.current(kinds) ?? (await fixtures.generate());

      let latest = manifest;
      const regenerate = async (): Promise<Manifest> => (latest = await fixtures.generate());
      await run.finish(members, async (member) => {
        if (run.dryRun) return previewData(member, run, manifest, fixtures.isPreview);
        await restart(project, member, run);
        await repair(member, run, manifest, regenerate, options);
      });
      // Those that needed no fixture have followed the old manifest.
      if (latest.data.checksum !== manifest.data.checksum && !run.hasFailed)
        await run.finish(members, (member) => repair(member, run, latest, regenerate, options));
    });
  });
}

/** After a reboot or a `stop`. Its port may have moved, which is a change to the account. */
async function restart(project: Project, member: Member, run: Run): Promise<void> {
  const local = member.server ?? member.app;
  if (!local || (await local.isUp())) return;
  if (member.handOver) throw notRunning(member);
  await member.server?.start(run);
  await new Survey(project, run, false).inspectOne(member);
  await provisionAccount(member, run);
}

async function repair(
  member: Member,
  run: Run,
  manifest: Manifest,
  regenerate: () => Promise<Manifest>,
  { deep = false, ...options }: ResetOptions,
): Promise<void> {
  const provisioner = await member.provisioner();
  let plan;
  try {
    plan = await provisioner.planData(manifest, deep);
    assertMayApply(member, plan, options);
    await plan.apply();
  } catch (error) {
    // A reset does not look at the fixtures until it needs one.
    if (!(error instanceof McptestError) || error.code !== "fixtures") throw error;
    const again = await provisioner.planData(await regenerate(), deep);
    assertMayApply(member, again, options);
    await again.apply();
    plan ??= again;
  }
  run.note(member.name, plan.changes);
}
