import { McptestError } from "../../core/support/errors.js";
import { assertWritable } from "../../core/support/files.js";
import { readFolder } from "../../core/support/folder-tree.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { NOTHING_TO_DO, inTurn, type Plan } from "../../core/engine/plan.js";
import { isListening } from "../../core/support/port.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/engine/provisioner.js";
import { commandLine } from "../../core/support/shell.js";
import { refuseOtherFiles, refuseUnlessProfile } from "./adoptable.js";
import { JoplinApi } from "./api.js";
import { planData } from "./data.js";
import { connect, identify, portsServing, type Identity } from "./identity.js";
import { Profile } from "./profile.js";
import { joplinEnvironment, unitCommands, type JoplinSettings } from "./settings.js";
import { planUpkeep } from "./upkeep.js";

export function openJoplin(settings: JoplinSettings, context: Context): Provisioner {
  return new JoplinProvisioner(settings, context, new Profile(settings.profile, context.user));
}

class JoplinProvisioner implements Provisioner {
  readonly subject: string;

  constructor(
    private readonly settings: JoplinSettings,
    private readonly context: Context,
    private readonly profile: Profile,
  ) {
    this.subject = profile.subject;
  }

  async inspect(): Promise<Ownership> {
    const ownership = await this.profile.ownership();
    await this.profile.refuseIfSynced({ readDatabase: true });
    if (ownership === "foreign" && !this.context.adopting) return ownership;
    const isHandMade = ownership === "foreign" || (await this.profile.readMark())?.adopted;
    if (ownership === "foreign") await refuseUnlessProfile(this.profile);
    if (isHandMade && !this.settings.ownProgram) {
      throw new McptestError(
        "refused",
        `${this.subject} was made by your own Joplin, and another version could migrate its database for good.`,
        "Set `joplin.command` to the Joplin that you use with it.",
      );
    }
    if (ownership === "foreign") await this.profile.refuseLinkedData();
    await assertWritable(this.profile.path);
    if (!(await identify(this.profile, this.settings.port, this.context))) await this.refuseIfOpen();
    return ownership;
  }

  async planAccount(): Promise<Plan> {
    return (await import("./account.js")).planProfile(this.profile, this.settings, this.context);
  }

  async planData(manifest: Manifest, deep: boolean): Promise<Plan> {
    const { context, profile } = this;
    if (!context.adopting) await profile.assertOurs(this.subject);
    await profile.refuseIfSynced({ readDatabase: false });
    const api = new JoplinApi(this.settings.port, context.secret, context);
    const data = await planData(api, () => this.connect(), context, manifest, deep);
    return inTurn(data, await planUpkeep(profile.path, context));
  }

  async planRemoval(): Promise<Plan> {
    const mark = await this.profile.readMark();
    if (!mark) return NOTHING_TO_DO;
    if (mark.adopted) await refuseOtherFiles(this.profile);
    await this.refuseIfOpen(await isListening(this.settings.port));
    return {
      changes: [{ action: "delete", item: "profile" }],
      apply: () => this.profile.remove(this.context),
    };
  }

  /** The profile's files, which hold more than the API shows. Logs and locks change while it is read. */
  read(): AsyncIterable<LiveItem> {
    return readFolder(this.profile.path, (path) =>
      /^(log[^/]*\.txt|mcptest-server\.\w+|clipper-pid\.txt|tmp|cache)$/.test(path),
    );
  }

  private async connect(): Promise<Identity> {
    const identity = await connect(this.profile, this.settings.port, this.context);
    if (identity.revision === undefined) {
      const { path } = this.profile;
      this.context.reporter.warn(
        "Joplin was started without mcptest's preload, so its search is stale until ten seconds after its next start. " +
          (this.settings.externalCommand
            ? `Switch to our unit: ${unitCommands(path, this.context.user)}\nOr start`
            : "Start") +
          ` it with NODE_OPTIONS=${commandLine([joplinEnvironment(path).NODE_OPTIONS])}.`,
      );
    }
    return identity;
  }

  private async refuseIfOpen(onItsPort = false): Promise<void> {
    const ports = onItsPort ? [this.settings.port] : await portsServing(this.profile);
    if (!ports || (await this.settings.startedByUs())) return;
    throw new McptestError(
      "refused",
      `${this.subject} is open in a Joplin that mcptest did not start, on port ${ports.join(", ")}.`,
      "Stop that Joplin first.",
    );
  }
}
