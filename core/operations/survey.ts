import { McptestError } from "../support/errors.js";
import type { Project } from "../engine/project.js";
import type { Ownership } from "../engine/provisioner.js";
import type { Run } from "../engine/run.js";
import type { Member } from "../engine/session.js";

/** Finds out whose each account is, before anything is written. */
export class Survey {
  private readonly found = new Map<Member, Ownership>();
  private readonly started: Member[] = [];

  constructor(
    private readonly project: Project,
    private readonly run: Run,
    private readonly adopting: boolean,
  ) {}

  /** Undefined in a dry run where a sandbox server is down, which only starting it could change. */
  ownershipOf(member: Member): Ownership | undefined {
    return this.found.get(member);
  }

  /** Halts the run if any is foreign or has a problem, after it has looked at all that are up. */
  async inspect(members: readonly Member[], { startNew }: { startNew: boolean }): Promise<void> {
    const down: Member[] = [];
    await this.run.check(members, async (member) => {
      if (member.server && !(await member.server.isUp())) down.push(member);
      else await this.inspectOne(member);
    });
    this.run.haltIfFailed();

    // Last, since it may take an install.
    await this.run.check(down, async (member) => {
      const isNew = !(await member.server?.exists());
      if (isNew && (this.run.dryRun || !startNew)) this.found.set(member, "absent");
      else if (!this.run.dryRun) {
        this.started.push(member);
        await member.server?.start(this.run);
        await this.inspectOne(member);
      }
    });
    await this.haltIfFailed();
  }

  async inspectOne(member: Member): Promise<void> {
    await this.judge(member, (await member.provisioner()).inspect());
  }

  async claim(members: readonly Member[]): Promise<void> {
    if (this.run.dryRun) return;
    await this.run.check(members, async (member) => {
      if (this.found.get(member) !== "absent") return;
      const claiming = (await member.provisioner()).claim?.();
      if (claiming) await this.judge(member, claiming, "has stored data although it has no login");
    });
    await this.haltIfFailed();
  }

  /** Whether the test user's login works as it is, after `claim`. A failed one may count against the user. */
  async canLogIn(member: Member): Promise<boolean> {
    const [ownership, provisioner] = [this.found.get(member), await member.provisioner()];
    if (ownership === "absent") return provisioner.claim !== undefined;
    return ownership === "ours" && (await provisioner.planAccount()).changes.length === 0;
  }

  async backOut(): Promise<void> {
    if (this.run.dryRun) return;
    await this.run.check([...this.found.keys()], async (member) => (await member.provisioner()).backOut?.());
  }

  async stopStarted(): Promise<void> {
    await Promise.all(this.started.map(async ({ server }) => server?.stop(this.run)));
  }

  private async haltIfFailed(): Promise<void> {
    if (this.run.hasFailed) await this.stopStarted();
    this.run.haltIfFailed();
  }

  private async judge(
    member: Member,
    finding: Promise<Ownership>,
    problem = "exists, and is not marked as mcptest's",
  ): Promise<void> {
    const ownership = await finding;
    this.found.set(member, ownership);
    if (ownership !== "foreign" || this.adopting) return;
    const { user, worker, person } = this.project.config;
    const adopt =
      (worker ?? person) === undefined ? `, or take it over with \`mcptest recreate --adopt ${user}\`` : "";
    throw new McptestError(
      "refused",
      `${(await member.provisioner()).subject} ${problem}.`,
      `It may hold real data. Choose another name or path${adopt}.`,
    );
  }
}
