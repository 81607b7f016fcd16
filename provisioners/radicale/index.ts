import { McptestError, systemCode } from "../../core/errors.js";
import type { Manifest } from "../../core/manifest.js";
import { markIsGone } from "../../core/mark.js";
import { NOTHING_TO_DO, inTurn, type Plan } from "../../core/plan.js";
import type { Context, LiveItem, Ownership, Provisioner } from "../../core/provisioner.js";
import { propfind } from "../../core/webdav.js";
import { deleteOrEmpty, planData, recordedSize } from "./data.js";
import { download } from "./download.js";
import { holdsData, nextSecond, reach, refuseOpenServer } from "./free-name.js";
import { Home } from "./home.js";
import { HtpasswdLogin } from "./login.js";
import { propertyNames, readProperties } from "./properties.js";
import type { RadicaleSettings } from "./settings.js";

export async function openRadicale(settings: RadicaleSettings, context: Context): Promise<Provisioner> {
  return new RadicaleProvisioner(settings, context, await Home.open(settings, context));
}

class RadicaleProvisioner implements Provisioner {
  readonly subject: string;
  private readonly login: HtpasswdLogin;
  private undoUnlock?: () => Promise<void>;

  constructor(
    private readonly settings: RadicaleSettings,
    private readonly context: Context,
    private readonly home: Home,
  ) {
    this.subject = `The Radicale account "${context.user}" (${settings.htpasswd})`;
    this.login = new HtpasswdLogin(settings, context);
  }

  async inspect(): Promise<Ownership> {
    const { hashes, standing } = await this.login.find();
    const ownership =
      standing === "manages" ? "ours" : standing || hashes.length === 0 ? "absent" : "foreign";
    if (ownership === "foreign" && !this.context.adopting) return ownership;
    await reach(this.home);
    this.home.allowFor(recordedSize(this.context));
    if (!this.context.recorded && !this.settings.knownSetup)
      await refuseOpenServer(this.settings, this.context);
    if (ownership === "ours" && (await this.login.workingHash())) await this.home.collections();
    else await this.login.file.assertEditable();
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
    } finally {
      if (!free) await this.login.remove();
    }
    return free ? "absent" : "foreign";
  }

  async unlock(keep: (item: LiveItem) => Promise<void>): Promise<void> {
    const { hashes } = await this.login.find();
    const lines = hashes.map((hash) => `${this.context.user}:${hash}\n`).join("");
    if (lines) await keep({ path: "htpasswd-line", content: Buffer.from(lines, "latin1") });
    this.context.reporter.warn(
      "The copy of the Radicale account leaves out any item that the server hides as broken.",
    );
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
    const { home, context } = this;
    const items = await planData({ home, context, manifest, deep, alone: this.settings.knownSetup ?? false });
    const plan = deep
      ? inTurn(await (await import("./shares.js")).planUnsharing(home, context.user), items)
      : items;
    if (plan.changes.length > 0 && !context.adopting) await this.assertMarked();
    return plan;
  }

  async planRemoval(): Promise<Plan> {
    const { standing } = await this.login.find();
    if (!standing) return NOTHING_TO_DO;
    await this.login.file.assertEditable();
    const apply = async (): Promise<void> => {
      if (standing === "manages") await this.removeData();
      // No request may follow the deletion: any login makes the home again.
      await this.login.remove();
    };
    return { changes: [{ action: "delete", item: `login ${this.context.user} and its collections` }], apply };
  }

  async *read(): AsyncIterable<LiveItem> {
    for (const collection of await this.home.collections()) {
      if (collection.shared) continue;
      const { name } = collection;
      if (collection.kind === "other") await this.refuseContentOf(name);
      const stored = (await propertyNames(this.home, name)).filter((property) => !VOLATILE.test(property));
      const properties = Object.fromEntries(await readProperties(this.home, name, stored));
      yield { path: name, properties: { kind: collection.kind, ...properties } };
      const items = [...(await this.home.items(collection)).keys()];
      for await (const batch of download(this.home, this.context.reporter, collection, items))
        yield* batch.map((item) => ({ path: `${name}/${item.name}`, content: item.content }));
    }
  }

  /** Our record may be out of date. Where this user may not read the htpasswd, it and the password have to do. */
  private async assertMarked(): Promise<void> {
    const login = await this.login.find().catch((error: unknown) => {
      if (systemCode(error) !== "EACCES") throw error;
    });
    if (login && login.standing !== "manages") throw markIsGone(this.subject);
  }

  private async refuseContentOf(name: string): Promise<void> {
    const listing = await propfind(this.home.http, this.home.pathOf(name), 1, ["{DAV:}resourcetype"]);
    if (!listing?.children.length) return;
    throw new McptestError(
      "refused",
      `"${name}" in Radicale is neither a calendar nor an address book, so what it holds cannot be copied.`,
      "Move it out of the user's storage folder.",
    );
  }

  private async removeData(): Promise<void> {
    await this.login.write("manages");
    this.home.allowFor(recordedSize(this.context));
    const writer = new (await import("./writer.js")).Writer(this.home);
    if (await writer.deleteCollection()) return;
    for (const collection of await this.home.collections()) {
      if (collection.shared || !(await deleteOrEmpty(this.home, writer, collection))) continue;
      this.context.reporter.warn(
        `Radicale does not let the test user delete "${collection.name}". Remove the folder of ` +
          `"${this.context.user}" from its storage, or the name will count as taken.`,
      );
    }
  }
}

/** Computed from the items or from the history, so no part of what a collection holds. */
const VOLATILE = /\}(getetag|getctag|sync-token|getlastmodified|getcontentlength)$/;
