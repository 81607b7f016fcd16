import { McptestError } from "../../core/support/errors.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import { NOTHING_TO_DO, type Plan } from "../../core/engine/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/engine/provisioner.js";
import { planData, recordedSize } from "./data.js";
import type { ForeignAccount } from "./foreign-account.js";
import { failsOnLogin, holdsData, nextSecond, reach, refuseOpenServer } from "./free-name.js";
import { Home } from "./home.js";
import { accessOf, type Access } from "./job.js";
import { HtpasswdLogin } from "./login.js";
import { removeHome } from "./removal.js";
import type { RadicaleSettings } from "./settings.js";
import { planUnsharing, sharesOf } from "./shares.js";

export async function openRadicale(settings: RadicaleSettings, context: Context): Promise<Provisioner> {
  return new RadicaleProvisioner(settings, context, await Home.open(settings, context));
}

class RadicaleProvisioner implements Provisioner {
  readonly subject: string;
  private readonly login: HtpasswdLogin;
  private readonly access: Access;
  /** A reset trusts our record, so only `recreate` inspects before it plans the data. */
  private inspected = false;
  private undoUnlock?: () => Promise<void>;

  constructor(
    private readonly settings: RadicaleSettings,
    private readonly context: Context,
    private readonly home: Home,
  ) {
    this.login = new HtpasswdLogin(settings, context, () => failsOnLogin(home));
    this.subject = this.login.subject;
    this.access = accessOf(settings, context, home);
  }

  async inspect(): Promise<Ownership> {
    this.inspected = true;
    const { hashes, standing } = await this.login.find();
    const ownership =
      standing === "manages" ? "ours" : standing || hashes.length === 0 ? "absent" : "foreign";
    if (ownership === "foreign" && !this.context.adopting) return ownership;
    await reach(this.home);
    this.home.allowFor(recordedSize(this.context));
    if (!this.context.recorded && !this.settings.knownSetup)
      await refuseOpenServer(this.settings, this.context);
    const hasLogin = ownership !== "absent" && (await this.login.workingHash()) !== undefined;
    if (ownership === "ours" && hasLogin) await this.home.collections();
    else await this.login.file.assertEditable();
    if (ownership === "foreign") {
      const account = await this.foreign();
      await (hasLogin ? account.assertAdoptable() : account.assertAdoptableWithoutLogin());
    }
    return ownership;
  }

  /** Radicale keeps a user's data when their login is removed, and shows it only to a new login. */
  async claim(): Promise<Ownership> {
    const triedBefore = (await this.login.find()).standing === "is trying";
    const firstLogin = this.settings.knownSetup
      ? Infinity
      : triedBefore
        ? 0
        : await nextSecond(this.home, this.context);
    if (!(await this.login.tryOut())) return "foreign";
    let free = false;
    try {
      free = !(await holdsData(this.home, firstLogin));
      if (!free && this.context.adopting) await (await this.foreign()).assertAdoptable();
    } finally {
      if (!free) await this.login.remove();
    }
    return free ? "absent" : "foreign";
  }

  async unlock(keep: (item: LiveItem) => Promise<void>): Promise<void> {
    const { hashes } = await this.login.find();
    const lines = hashes.map((hash) => `${this.context.user}:${hash}\n`).join("");
    if (lines) await keep({ path: "htpasswd-line", content: Buffer.from(lines, "latin1") });
    if (await this.login.workingHash()) return;
    this.undoUnlock = () => this.login.putBack(hashes[0]);
    await this.login.write(undefined);
  }

  async backOut(): Promise<void> {
    await this.undoUnlock?.();
    if ((await this.login.find()).standing === "is trying") await this.login.remove();
  }

  async planAccount(): Promise<Plan> {
    const { hashes, standing } = await this.login.find();
    if (standing === "manages" && (await this.login.workingHash())) return NOTHING_TO_DO;
    const action = hashes.length === 0 || standing === "is trying" ? "create" : "update";
    return {
      changes: [{ action, item: `login ${this.context.user}` }],
      apply: () => this.login.write("manages"),
    };
  }

  async planData(manifest: Manifest, deep: boolean): Promise<Plan> {
    const plan = await planData({ ...this.access, manifest, deep, recreating: this.inspected });
    if (plan.changes.length > 0 && !this.context.adopting) await this.login.assertMarked(this.inspected);
    return plan;
  }

  async planRemoval(): Promise<Plan> {
    const { hashes, standing } = await this.login.find();
    if (!standing && hashes.length === 0 && this.context.recorded)
      return { changes: [], apply: () => this.assertNothingLeft() };
    if (!standing) return NOTHING_TO_DO;
    await this.login.file.assertEditable();
    const canLook = standing === "manages" && (await this.login.workingHash());
    const { changes } = planUnsharing(this.access, canLook ? await sharesOf(this.access) : []);
    const apply = async (): Promise<void> => {
      if (standing === "manages") {
        await this.login.assertMarked(this.inspected);
        await this.login.write("manages");
        await this.removeData();
      }
      // No request may follow the deletion: any login makes the home again.
      await this.login.remove();
    };
    const account = { action: "delete", item: `login ${this.context.user} and its collections` } as const;
    return { changes: [...changes, account], apply };
  }

  async *read(): AsyncIterable<LiveItem> {
    yield* (await this.foreign()).read();
  }

  private async foreign(): Promise<ForeignAccount> {
    return new (await import("./foreign-account.js")).ForeignAccount(this.access, this.settings.htpasswd);
  }

  /** Our login and its mark were removed by hand, which leaves the data. Nothing shows any more whose that is. */
  private async assertNothingLeft(): Promise<void> {
    const { user } = this.context;
    if ((await this.claim()) === "foreign") {
      throw new McptestError(
        "server",
        `${this.subject} has lost its login and its mark, and its data stays on the server.`,
        `If that is still the test data, remove the folder collection-root/${user} from Radicale's storage. ` +
          "Then run `mcptest destroy` again.",
      );
    }
    try {
      await this.removeData();
    } finally {
      await this.login.remove();
    }
  }

  private async removeData(): Promise<void> {
    this.home.allowFor(recordedSize(this.context));
    await removeHome(this.access, new (await import("./writer.js")).Writer(this.home));
  }
}
