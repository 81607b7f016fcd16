import type { SeedOptions } from "../engine/fixtures/choice.js";
import { McptestError } from "../support/errors.js";
import { Fixtures } from "../engine/fixtures/fixtures.js";
import type { Manifest } from "../manifest/manifest.js";
import { NOTHING_TO_DO, type Plan } from "../engine/plan.js";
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
      const manifest = await fixtures.manifestFor(kinds);
      if (run.dryRun)
        return run.finish(members, (member) => previewData(member, run, fixtures, manifest, options.deep));

      const repairs = new Repairs(run, fixtures, manifest, options);
      const down: Member[] = [];
      await run.check(members, async (member) => {
        if ((await (member.server ?? member.app)?.isUp()) === false) down.push(member);
        else await repairs.plan(member);
      });
      run.haltIfRefused();
      await run.check(down, async (member) => {
        await restart(project, member, run);
        await repairs.plan(member);
      });
      run.haltIfRefused();
      await repairs.apply();
    });
  });
}

/** Every target is planned before any is written, so that a refusal for one leaves all as they are. */
class Repairs {
  private readonly plans = new Map<Member, { plan: Plan; manifest: Manifest }>();

  constructor(
    private readonly run: Run,
    private readonly fixtures: Fixtures,
    private manifest: Manifest,
    private readonly options: ResetOptions,
  ) {}

  async plan(member: Member): Promise<Plan> {
    const provisioner = await member.provisioner();
    return this.withFixtures(async () => {
      const { manifest, options } = this;
      const plan = await provisioner.planData(manifest, options.deep ?? false);
      assertMayApply(member, plan, options);
      this.plans.set(member, { plan, manifest });
      return plan;
    });
  }

  async apply(): Promise<void> {
    const { run, plans } = this;
    await run.finish([...plans.keys()], (member) => this.applyTo(member));
    // Those that needed no fixture have followed the old manifest.
    const behind = [...plans].filter(
      ([, { manifest }]) => manifest.data.checksum !== this.manifest.data.checksum,
    );
    if (run.hasFailed) return;
    await run.finish(
      behind.map(([member]) => member),
      async (member) => run.carryOut(member.name, await this.plan(member)),
    );
  }

  private async applyTo(member: Member): Promise<void> {
    const planned = this.plans.get(member)?.plan ?? NOTHING_TO_DO;
    await this.withFixtures(async (isRetry) => (isRetry ? await this.plan(member) : planned).apply());
    this.run.note(member.name, planned.changes);
  }

  /** A reset does not look at the fixtures until it needs one. */
  private async withFixtures<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
    try {
      return await work(false);
    } catch (error) {
      if (!(error instanceof McptestError) || error.code !== "fixtures") throw error;
      this.manifest = await this.fixtures.generate();
      return work(true);
    }
  }
}

/** After a reboot or a `stop`. Its port may have moved, which is a change to the account. */
async function restart(project: Project, member: Member, run: Run): Promise<void> {
  if (member.handOver) throw notRunning(member);
  await member.server?.start(run);
  await new Survey(project, run, false).inspectOne(member);
  await provisionAccount(member, run);
}
