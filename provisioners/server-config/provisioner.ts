import { unlessMissing } from "../../core/support/errors.js";
import { digestOf } from "../../core/support/hash.js";
import { NOTHING_TO_DO, inTurn, type Plan } from "../../core/engine/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/engine/provisioner.js";
import { AliasFile } from "./alias-file.js";
import { ConfigFile } from "./config-file.js";
import { unlessForbidden } from "./guard.js";
import { refuseNeighboursPlaces } from "./neighbours.js";
import { MARK } from "./mark.js";
import type { ServerConfigSettings } from "./settings.js";
import { ALL_SECTIONS } from "./shapes.js";
import { stat } from "../../core/support/quick-fs.js";

export function openServerConfig(settings: ServerConfigSettings, context: Context): Provisioner {
  return new ServerConfigProvisioner(settings, context);
}

class ServerConfigProvisioner implements Provisioner {
  readonly subject: string;
  private readonly config: ConfigFile;
  private readonly aliases: AliasFile | undefined;

  constructor(
    private readonly settings: ServerConfigSettings,
    private readonly context: Context,
  ) {
    this.subject = `The user "${context.user}" in ${settings.file}`;
    this.config = new ConfigFile(settings, context);
    this.aliases =
      settings.aliasFile === undefined
        ? undefined
        : new AliasFile(settings.aliasFile, settings.client, context);
  }

  async inspect(): Promise<Ownership> {
    const entries = await this.config.entries();
    entries.refuseOtherAlias();
    await this.aliases?.refuseOtherUser();
    if (!this.settings.own) await refuseNeighboursPlaces(entries, this.settings, this.context);
    const ownership = entries.foreign.length > 0 ? "foreign" : entries.isMarked ? "ours" : "absent";
    // Planning finds out whether the shapes are known and both files can be edited.
    if (this.context.recreating && (ownership !== "foreign" || this.context.adopting))
      await this.planAccount();
    return ownership;
  }

  async planAccount(): Promise<Plan> {
    return inTurn(
      await this.planEntries(),
      this.askingForRestart((await this.aliases?.planAdding()) ?? NOTHING_TO_DO),
    );
  }

  /**
   * A wrong entry or alias could lead a test to somebody's real data, so a reset looks at both. Where they are
   * right it writes nothing, and it also works for a user who may not read them.
   */
  async planData(): Promise<Plan> {
    const alias = this.askingForRestart(
      (await unlessForbidden(this.aliases?.planConfirming())) ?? NOTHING_TO_DO,
    );
    if (this.settings.own) return inTurn(await this.planOwnFile(), alias);
    const entries = await unlessForbidden(this.config.entries());
    if (!entries) return alias;
    await refuseNeighboursPlaces(entries, this.settings, this.context);
    return inTurn(await this.planEntries(), alias);
  }

  async planRemoval(): Promise<Plan> {
    return inTurn(
      (await this.aliases?.planRemoval()) ?? NOTHING_TO_DO,
      await this.config.planRemoval(this.context),
    );
  }

  private async planEntries(): Promise<Plan> {
    const plan = await this.config.planWriting(this.context);
    // No server can have read a user's entries in our own file before there were any.
    const isNew = this.settings.own && plan.changes.length > 0 && !(await this.config.entries()).isMarked;
    return isNew ? plan : this.askingForRestart(plan, this.settings.file);
  }

  private askingForRestart(plan: Plan, file = this.settings.aliasFile): Plan {
    if (plan.changes.every(({ item }) => item === MARK)) return plan;
    const apply = async (): Promise<void> => {
      await plan.apply();
      this.context.reporter.warn(
        `${file ?? ""} has changed, so restart the MCP servers that read it. Until then, tests may reach another account.`,
      );
    };
    return { changes: plan.changes, apply };
  }

  /** Parsing costs more than the rest of a reset, so it is left out while the file is as it was when last right. */
  private async planOwnFile(): Promise<Plan> {
    const { settings, context } = this;
    const stats = await unlessMissing(stat(settings.file));
    const stamp = digestOf([stats?.ino, stats?.ctimeMs, settings, context.secrets]);
    if (context.memory.evidence === stamp) return NOTHING_TO_DO;
    const plan = await this.planEntries();
    return plan === NOTHING_TO_DO ? { changes: [], apply: () => context.memory.record(stamp) } : plan;
  }

  async *read(): AsyncIterable<LiveItem> {
    const { document } = await this.config.entries();
    const { user } = this.context;
    const entries = ALL_SECTIONS.flatMap((section) => {
      const value = document.get([section, user]);
      return value === undefined ? [] : [[section, { [user]: value }] as const];
    });
    yield {
      path: "entries.json",
      content: Buffer.from(JSON.stringify(Object.fromEntries(entries), null, 2)),
    };
  }
}
