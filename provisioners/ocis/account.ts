import type { HttpClient } from "../../core/http.js";
import { NOTHING_TO_DO, type Plan } from "../../core/plan.js";
import type { Context, LiveItem, Ownership } from "../../core/provisioner.js";
import { adminClient } from "./client.js";
import { MARK, type OcisSettings } from "./settings.js";
import { UserAdmin, canLogIn, type GraphUser } from "./user.js";

/** The test user's login, as it was when first looked at in this run. */
export class OcisAccount {
  private constructor(
    private readonly settings: OcisSettings,
    private readonly context: Context,
    private readonly admin: UserAdmin,
    private readonly found: GraphUser | undefined,
    private passwordWorks: boolean,
  ) {}

  static async open(settings: OcisSettings, context: Context, asUser: HttpClient): Promise<OcisAccount> {
    const admin = new UserAdmin(await adminClient(settings, context), context);
    const found = await admin.find();
    // A wrong password for a real person's account could lock it.
    const mayTry = found !== undefined && (found.displayName === MARK || context.adopting);
    return new OcisAccount(settings, context, admin, found, mayTry && (await canLogIn(asUser)));
  }

  async inspect(): Promise<Ownership> {
    const ownership = !this.found ? "absent" : this.found.displayName === MARK ? "ours" : "foreign";
    if (ownership === "foreign" && !this.context.adopting) return ownership;
    if (this.plan().changes.length > 0) await this.admin.assertRights(this.settings.admin.user);
    return ownership;
  }

  /** An administrator cannot read a user's files, so the copy needs the user's own login. */
  async unlock(keep: (item: LiveItem) => Promise<void>): Promise<void> {
    if (!this.found) return;
    await keep({ path: "ocis-user.json", content: Buffer.from(JSON.stringify(this.found, null, 2)) });
    this.context.reporter.warn(
      `The copy of the ${this.settings.label} account leaves out its trash and old file versions.`,
    );
    if (this.passwordWorks) return;
    await this.admin.update(this.found, this.loginFields());
    this.passwordWorks = true;
    this.context.reporter.warn(
      `config.json had no working password for ${this.settings.label}, so the user has a new one.`,
    );
  }

  plan(): Plan {
    const { found } = this;
    const item = `user ${this.context.user}`;
    if (!found) return { changes: [{ action: "create", item }], apply: () => this.admin.create() };
    if (found.displayName === MARK && this.passwordWorks) return NOTHING_TO_DO;
    const fields = { displayName: MARK, ...(this.passwordWorks ? {} : this.loginFields()) };
    return { changes: [{ action: "update", item }], apply: () => this.admin.update(found, fields) };
  }

  async planRemoval(): Promise<Plan> {
    const { found } = this;
    if (found?.displayName !== MARK) return NOTHING_TO_DO;
    await this.admin.assertRights(this.settings.admin.user);
    const item = `user ${this.context.user} and its files`;
    return { changes: [{ action: "delete", item }], apply: () => this.admin.delete(found) };
  }

  private loginFields(): object {
    const enable = this.found?.accountEnabled === false ? { accountEnabled: true } : {};
    return { passwordProfile: { password: this.context.secret }, ...enable };
  }
}
