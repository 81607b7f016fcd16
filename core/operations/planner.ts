import type { Fixtures } from "../engine/fixtures/fixtures.js";
import { NOTHING_TO_DO, type Plan } from "../engine/plan.js";
import type { Run } from "../engine/run.js";
import type { Member } from "../engine/session.js";
import type { Manifest } from "../manifest/manifest.js";
import { McptestError } from "../support/errors.js";
import { assertMayApply, type LoadOptions } from "./load.js";

export interface PlanOptions extends LoadOptions {
  /** Read every item back, and trust no recorded evidence. */
  readonly deep?: boolean;
}

/** Plans what the targets should hold. `verify`, every dry run, `reset` and `recreate` all ask here. */
export class Planner {
  private readonly plans = new Map<Member, { plan: Plan; manifest: Manifest }>();

  /** @param fixtures Where the manifest is from, if its files may be generated again. */
  constructor(
    private readonly run: Run,
    private manifest: Manifest,
    private readonly options: PlanOptions = {},
    private readonly fixtures?: Fixtures,
  ) {}

  async plan(member: Member): Promise<Plan> {
    const provisioner = await member.provisioner();
    // Reading items back needs their fixtures.
    const deep = (this.options.deep ?? false) && !this.fixtures?.isPreview;
    return this.withFixtures(async () => {
      const { manifest } = this;
      const plan = await provisioner.planData(manifest, deep);
      if (!this.run.dryRun) assertMayApply(member, plan, this.options);
      this.plans.set(member, { plan, manifest });
      return plan;
    });
  }

  /** Plans too, unless that has been done. A dry run only notes the changes. */
  async carryOut(member: Member): Promise<void> {
    const planned = this.plans.get(member)?.plan ?? (await this.plan(member));
    this.run.signal.throwIfAborted();
    if (!this.run.dryRun) {
      await member.record.startOver(member.last ? undefined : this.fixtures?.items);
      await this.withFixtures(async (isRetry) => (isRetry ? await this.plan(member) : planned).apply());
    }
    this.run.note(member.name, planned.changes);
  }

  /** Carries out all that has been planned. */
  async finish(): Promise<void> {
    const { run, plans } = this;
    await run.finish([...plans.keys()], (member) => this.carryOut(member));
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

  /** For `--dry-run`, which cannot always look, since that may take the very changes which it leaves out. */
  async preview(member: Member): Promise<void> {
    const { run, manifest } = this;
    const unknown = (reason: string, { label } = member): Plan => {
      run.reporter.warn(`${label} ${reason}, so its data was not compared.`);
      return NOTHING_TO_DO;
    };
    const stopped = await stoppedPartOf(member);
    const { changes } = stopped
      ? unknown("is not running", stopped)
      : await this.plan(member).catch((error: unknown) => {
          if (!(error instanceof McptestError) || error.code !== "login") throw error;
          return unknown("does not accept the login yet");
        });
    run.note(member.name, changes);
    if (changes.length > 0 && manifest.ofKind(...member.kinds).some(({ sha256 }) => sha256 === ""))
      run.reporter.warn(
        "Items with audio or video cannot be compared without ffmpeg, and are listed as updates.",
      );
  }

  /** A reset does not look at the fixtures until it needs one. */
  private async withFixtures<T>(work: (isRetry: boolean) => Promise<T>): Promise<T> {
    try {
      return await work(false);
    } catch (error) {
      const isMissing = error instanceof McptestError && error.code === "fixtures";
      if (!isMissing || !this.fixtures || this.run.dryRun) throw error;
      this.manifest = await this.fixtures.generate();
      return work(true);
    }
  }
}

/** The member under the name and address of the server that is down. Undefined if all run. */
export async function stoppedPartOf(member: Member): Promise<Member | undefined> {
  if (!(await isDown(member))) return undefined;
  for (const part of member.parts ?? [])
    if (await isDown(part)) return { ...member, label: part.label, address: part.address };
  return member;
}

export async function isDown({ server, app }: Pick<Member, "server" | "app">): Promise<boolean> {
  return (await server?.isUp()) === false || (await app?.isUp()) === false;
}
