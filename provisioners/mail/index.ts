import { assertWritable } from "../../core/files.js";
import { readFolder } from "../../core/folder-tree.js";
import type { Manifest } from "../../core/manifest.js";
import { MarkedFolder } from "../../core/mark.js";
import { NOTHING_TO_DO, inTurn, type Plan } from "../../core/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/provisioner.js";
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
    if (ownership !== "foreign" || this.context.adopting) await assertWritable(this.root.path);
    return ownership;
  }

  async planAccount(): Promise<Plan> {
    const ownership = await this.root.ownership();
    if (ownership === "ours") return NOTHING_TO_DO;
    const action = ownership === "absent" ? "create" : "update";
    return { changes: [{ action, item: "mail root" }], apply: () => this.root.mark() };
  }

  async planData(manifest: Manifest, deep: boolean): Promise<Plan> {
    // A test may have deleted or emptied the root, which leaves it free to take again.
    const isFree = (await this.root.ownership()) === "absent";
    if (!isFree && !this.context.adopting) await this.root.assertOurs(this.subject);
    const data = await planData(this.root.path, this.context, manifest, deep);
    return isFree ? inTurn(await this.planAccount(), data) : data;
  }

  async planRemoval(): Promise<Plan> {
    if (!(await this.root.readMark())) return NOTHING_TO_DO;
    return { changes: [{ action: "delete", item: "mail root" }], apply: () => this.root.remove() };
  }

  read(): AsyncIterable<LiveItem> {
    return readFolder(this.root.path);
  }
}
