import type { Manifest } from "../../core/manifest/manifest.js";
import type { Plan } from "../../core/engine/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/engine/provisioner.js";
import type { OcisAccount } from "./account.js";
import { userClient, type OcisClient } from "./client.js";
import { excuseOwnWrites, openDrive, planData } from "./data.js";
import type { OcisEvidence, OcisSettings } from "./settings.js";

export async function openOcis(settings: OcisSettings, context: Context): Promise<Provisioner> {
  const http = await userClient(settings, context);
  if (context.recreating) http.service.login?.forgetServer();
  return new OcisProvisioner(settings, context, http);
}

class OcisProvisioner implements Provisioner {
  readonly subject: string;
  private askedBasicAuth?: Promise<void>;
  private loaded?: Promise<OcisAccount>;

  constructor(
    private readonly settings: OcisSettings,
    private readonly context: Context,
    private readonly http: OcisClient,
  ) {
    this.subject = `The user "${context.user}" of ${settings.label} at ${settings.url}`;
  }

  async inspect(): Promise<Ownership> {
    return (await this.account()).inspect();
  }

  async unlock(keep: (item: LiveItem) => Promise<void>): Promise<void> {
    await (await this.account()).unlock(keep);
  }

  async backOut(): Promise<void> {
    await (await this.account()).backOut();
  }

  async planAccount(): Promise<Plan> {
    return (await this.account()).plan();
  }

  /** The first login makes the drive. */
  async enter(): Promise<void> {
    const { http, context } = this;
    const { drive } = await openDrive(http, context);
    const issuer = http.service.login?.issuer;
    await context.memory.record({ driveId: drive.id, issuer, folders: [] } satisfies OcisEvidence);
  }

  async planData(manifest: Manifest, deep: boolean): Promise<Plan> {
    const plan = await planData(this.http, this.context, manifest, deep);
    if (this.context.recreating) await (this.askedBasicAuth ??= (await this.account()).warnUnlessBasicAuth());
    return plan;
  }

  excuseOwnWrites(manifest: Manifest): Promise<void> {
    return excuseOwnWrites(this.http, this.context, manifest);
  }

  async planRemoval(): Promise<Plan> {
    return (await this.account()).planRemoval();
  }

  async *read(): AsyncIterable<LiveItem> {
    const { readEntries, refuseTrash } = await import("./copy.js");
    const { drive, root } = await openDrive(this.http, this.context);
    yield* readEntries(drive, root.entries);
    // Last, so that it also sees what was deleted during the reading.
    await refuseTrash(drive, this.context.user);
  }

  /** Loaded on demand, so that a reset needs neither the Graph client nor the admin's password. */
  private account(): Promise<OcisAccount> {
    return (this.loaded ??= import("./account.js").then(({ OcisAccount }) =>
      OcisAccount.open(this.settings, this.context, this.http),
    ));
  }
}
