import { existsSync } from "node:fs";
import { assertWritable, ignoreInGit } from "../../core/support/files.js";
import { readFolder, unlessOvertaken } from "../../core/support/folder-tree.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { MarkedFolder, markIsGone } from "../../core/engine/mark.js";
import { inTurn, NOTHING_TO_DO, type Plan } from "../../core/engine/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/engine/provisioner.js";
import { planData, type Repairing } from "./data.js";
import type { MailSettings } from "./settings.js";

const served = (): Promise<typeof import("./served.js")> => import("./served.js");

export function openMail(settings: MailSettings, context: Context): Provisioner {
  return new MailProvisioner(new MarkedFolder(settings.root, "mail", context.user), settings, context);
}

class MailProvisioner implements Provisioner {
  readonly subject: string;

  constructor(
    private readonly root: MarkedFolder,
    private readonly settings: MailSettings,
    private readonly context: Context,
  ) {
    this.subject = `The mail root ${root.path}`;
  }

  async inspect(): Promise<Ownership> {
    const ownership = await this.root.ownership();
    if (ownership === "foreign" && !this.context.adopting) return ownership;
    if (ownership === "foreign") await (await import("./adoptable.js")).refuseUnlessMailRoot(this.root.path);
    await assertWritable(this.root.path);
    return ownership;
  }

  async planAccount(): Promise<Plan> {
    return inTurn(await this.planRetiring(), await this.planMark());
  }

  /** No reset would look after a server that the config has turned off. */
  private async planRetiring(): Promise<Plan> {
    const plans = (this.settings.retired ?? []).map(async ({ label, folder, pid, stop }): Promise<Plan> => {
      const apply = async (): Promise<void> => {
        await stop(this.context);
        if (existsSync(folder)) await (await served()).emptyServerFolder(folder, this.context);
      };
      return { changes: (await pid()) === undefined ? [] : [{ action: "delete", item: label }], apply };
    });
    return inTurn(...(await Promise.all(plans)));
  }

  private async planMark(): Promise<Plan> {
    const ownership = await this.root.ownership();
    if (ownership === "ours") return NOTHING_TO_DO;
    const action = ownership === "absent" ? "create" : "update";
    const apply = async (): Promise<void> => {
      await this.root.mark();
      await ignoreInGit(this.root.path);
    };
    return { changes: [{ action, item: "mail root" }], apply };
  }

  async planData(manifest: Manifest, deep: boolean): Promise<Plan> {
    const { settings, context } = this;
    const planFiles = (beforeRepair?: Repairing["beforeRepair"]): Promise<Plan> =>
      planData(settings, { planRoot: () => this.planRoot(), beforeRepair }, context, manifest, deep);
    if (!settings.imap && settings.smtp === undefined) return planFiles();
    return (await served()).planServed(settings, context, manifest, deep, planFiles);
  }

  /** A mail that has come and gone has used up a UID. */
  async excuseOwnWrites(manifest: Manifest): Promise<void> {
    if (this.settings.imap) await (await served()).giveBackUids(this.settings, this.context, manifest);
  }

  /** A test may have deleted or emptied the root, which leaves it free to take again. */
  private async planRoot(): Promise<Plan> {
    const ownership = await this.root.ownership();
    if (ownership === "absent") return this.planMark();
    if (ownership === "ours")
      return { changes: [], apply: () => unlessOvertaken(ignoreInGit(this.root.path)) };
    if (!this.context.adopting) throw markIsGone(this.subject);
    return NOTHING_TO_DO;
  }

  async planRemoval(): Promise<Plan> {
    const { settings, context, root } = this;
    const apply = async (): Promise<void> => {
      for (const folder of [settings.imap?.folder, settings.smtp])
        if (folder !== undefined) await (await served()).emptyServerFolder(folder, context);
      await root.remove(context);
    };
    const changes = (await root.readMark()) ? [{ action: "delete", item: "mail root" } as const] : [];
    return inTurn(await this.planRetiring(), { changes, apply });
  }

  read(): AsyncIterable<LiveItem> {
    return readFolder(this.root.path);
  }
}
