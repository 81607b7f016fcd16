import { assertWritable, ignoreInGit } from "../../core/support/files.js";
import { readFolder, unlessOvertaken } from "../../core/support/folder-tree.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { MarkedFolder, markIsGone } from "../../core/engine/mark.js";
import { NOTHING_TO_DO, type Plan } from "../../core/engine/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/engine/provisioner.js";
import { planData } from "./data.js";

export interface MailSettings {
  readonly root: string;
}

export function openMail(settings: MailSettings, context: Context): Provisioner {
  return new MailProvisioner(new MarkedFolder(settings.root, "mail", context.user), context);
}

class MailProvisioner implements Provisioner {
  readonly subject: string;

  constructor(
    private readonly root: MarkedFolder,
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
    const ownership = await this.root.ownership();
    if (ownership === "ours") return NOTHING_TO_DO;
    const action = ownership === "absent" ? "create" : "update";
    const apply = async (): Promise<void> => {
      await this.root.mark();
      await ignoreInGit(this.root.path);
    };
    return { changes: [{ action, item: "mail root" }], apply };
  }

  planData(manifest: Manifest, deep: boolean): Promise<Plan> {
    return planData(this.root.path, () => this.planRoot(), this.context, manifest, deep);
  }

  /** A test may have deleted or emptied the root, which leaves it free to take again. */
  private async planRoot(): Promise<Plan> {
    const ownership = await this.root.ownership();
    if (ownership === "absent") return this.planAccount();
    if (ownership === "ours")
      return { changes: [], apply: () => unlessOvertaken(ignoreInGit(this.root.path)) };
    if (!this.context.adopting) throw markIsGone(this.subject);
    return NOTHING_TO_DO;
  }

  async planRemoval(): Promise<Plan> {
    if (!(await this.root.readMark())) return NOTHING_TO_DO;
    return {
      changes: [{ action: "delete", item: "mail root" }],
      apply: () => this.root.remove(this.context),
    };
  }

  read(): AsyncIterable<LiveItem> {
    return readFolder(this.root.path);
  }
}
