import { NOTHING_TO_DO, type Plan } from "../../core/engine/plan.js";
import type { Context, LiveItem, Ownership } from "../../core/engine/provisioner.js";
import { adminClient, BASIC_AUTH, type OcisClient } from "./client.js";
import { refuseTrash } from "./copy.js";
import { Drive } from "./drive.js";
import { MARK, type OcisSettings } from "./settings.js";
import { describeShare, endShares, listSharedItems, sharesIn, type Share } from "./shares.js";
import { UserAdmin, canLogIn, driveIdOf, type GraphUser } from "./user.js";

/** The test user's login, as it was when first looked at in this run. */
export class OcisAccount {
  /** Set once an adoption has begun its copy. */
  private adoption?: { readonly shares: readonly Share[] };
  private hasEnabled = false;

  private constructor(
    private readonly settings: OcisSettings,
    private readonly context: Context,
    private readonly admin: UserAdmin,
    private readonly asUser: OcisClient,
    private readonly found: GraphUser | undefined,
    private passwordWorks: boolean,
  ) {}

  static async open(settings: OcisSettings, context: Context, asUser: OcisClient): Promise<OcisAccount> {
    const admin = new UserAdmin(await adminClient(settings, context), context);
    const found = await admin.find();
    asUser.service.login?.forgetToken();
    // A wrong password for a real person's account could lock it.
    const mayTry = found !== undefined && (found.displayName === MARK || context.adopting);
    return new OcisAccount(settings, context, admin, asUser, found, mayTry && (await canLogIn(asUser)));
  }

  async inspect(): Promise<Ownership> {
    const ownership = !this.found ? "absent" : this.found.displayName === MARK ? "ours" : "foreign";
    if (ownership === "foreign" && !this.context.adopting) return ownership;
    if (this.plan().changes.length > 0) await this.admin.assertRights(this.settings.admin.user);
    const drive = ownership === "foreign" ? await this.drive() : undefined;
    if (drive) await refuseTrash(drive, this.context.user);
    return ownership;
  }

  /** An administrator cannot read a user's files, so the copy needs the user's own login. */
  async unlock(keep: (item: LiveItem) => Promise<void>): Promise<void> {
    const { found, context } = this;
    if (!found) return;
    const keepJson = (path: string, value: unknown): Promise<void> =>
      keep({ path, content: Buffer.from(JSON.stringify(value, null, 2)) });
    await keepJson("ocis-user.json", found);
    if (!this.passwordWorks) {
      this.hasEnabled = found.accountEnabled === false;
      await this.setPassword(found);
      context.reporter.warn(
        `No working password was known for "${context.user}" in ${this.settings.label}, so the user has a new one. ` +
          "It is in the credentials file.",
      );
    }
    this.adoption = { shares: await this.shares() };
    await keepJson("ocis-shares.json", [...new Set(this.adoption.shares.map(({ item }) => item))]);
  }

  /** The old password is not known, so the new one stays. */
  async backOut(): Promise<void> {
    if (this.found && this.hasEnabled) await this.admin.update(this.found, { accountEnabled: false });
  }

  plan(): Plan {
    const { found } = this;
    const item = `user ${this.context.user}`;
    if (!found) return { changes: [{ action: "create", item }], apply: () => this.admin.create() };
    if (found.displayName === MARK && this.passwordWorks) return NOTHING_TO_DO;
    const fields = { displayName: MARK, ...(this.passwordWorks ? {} : this.loginFields()) };
    // The data's turn may be minutes away, and what others saved until then would be in no copy.
    const ended = this.adoption?.shares ?? [];
    return {
      changes: [...ended.map(describeShare), { action: "update", item }],
      apply: async () => {
        for (const share of ended)
          this.context.reporter.progress(`${this.settings.label}: removing ${describeShare(share).item}`);
        await endShares(this.asUser, ended);
        await this.admin.update(found, fields);
      },
    };
  }

  async planRemoval(): Promise<Plan> {
    const { found } = this;
    if (found?.displayName !== MARK) return NOTHING_TO_DO;
    await this.admin.assertRights(this.settings.admin.user);
    const item = `user ${this.context.user} and its files`;
    return {
      changes: [...(await this.shares()).map(describeShare), { action: "delete", item }],
      apply: async () => {
        // The server keeps the shares of a deleted user on its books, and only the user can end them.
        if (!this.passwordWorks) await this.setPassword(found);
        await endShares(this.asUser, await this.shares());
        await this.admin.delete(found);
        this.asUser.service.login?.forgetToken();
        await this.settings.afterRemoval?.(found.id);
      },
    };
  }

  /** mcptest does without it where it has a token, but the clients under test have only the password. */
  async warnUnlessBasicAuth(): Promise<void> {
    const { login } = this.asUser.service;
    if (!login?.issuer) return;
    const request = { method: "GET", path: "graph/v1.0/me", headers: login.basic, expect: [200, 401] };
    if ((await this.asUser.anonymous().send(request)).status === 200) return;
    this.context.reporter.warn(
      `${this.settings.label} turns Basic auth down, so a client cannot log in as "${this.context.user}" with the password. ` +
        `Start the server with ${BASIC_AUTH}.`,
    );
  }

  private async drive(): Promise<Drive | undefined> {
    const id = this.found && this.passwordWorks ? await driveIdOf(this.found, this.asUser) : undefined;
    return id === undefined ? undefined : new Drive(this.asUser, id, this.context.signal);
  }

  private async shares(): Promise<Share[]> {
    const drive = await this.drive();
    return drive ? sharesIn(drive.id, await listSharedItems(this.asUser)) : [];
  }

  private async setPassword(user: GraphUser): Promise<void> {
    await this.admin.update(user, this.loginFields());
    this.passwordWorks = true;
  }

  private loginFields(): object {
    const enable = this.found?.accountEnabled === false ? { accountEnabled: true } : {};
    return { passwordProfile: { password: this.context.secret }, ...enable };
  }
}
