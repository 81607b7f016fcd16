import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "../../../core/engine/plan.js";
import type { Context } from "../../../core/engine/provisioner.js";
import { accountOf, messageAt } from "../../../core/manifest/maildir.js";
import type { Manifest } from "../../../core/manifest/manifest.js";
import { McptestError, unlessMissing } from "../../../core/support/errors.js";
import { inheritOwner, makeFolder, writeAtomically } from "../../../core/support/files.js";
import { readFile, readlink } from "../../../core/support/quick-fs.js";
import { accountsIn, loginOf } from "../logins.js";
import { KEYWORDS_FILE, keywordsText, mailboxesOf, type Mailbox } from "../seeded.js";
import { isFile, RAW_NAMES_FILE, SUBSCRIPTIONS_FILE, type DovecotFolder } from "./folder.js";
import { hasRawNames } from "./names.js";
import { PAUSE_FILE } from "./pause.js";
import { isSameList, UID_LIST, uidListOf, uidListText, type UidList } from "./uid-list.js";

/** Makes Dovecot's own files say what the manifest says: logins, UIDs, keywords and subscriptions. */
export class ImapState {
  private readonly accounts: readonly string[];
  private readonly mailboxes: readonly Mailbox[];
  private readonly lists = new Map<string, UidList>();
  /** By path. An empty one is left out. */
  private readonly texts = new Map<string, { text: string; item: string }>();
  private readonly passwd: string;

  constructor(
    private readonly folder: DovecotFolder,
    private readonly root: string,
    { user, secret }: Pick<Context, "user" | "secret">,
    manifest: Manifest,
  ) {
    this.accounts = accountsIn(manifest);
    this.mailboxes = mailboxesOf(manifest, true);
    const uids = new Map(this.mailboxes.map(({ path }) => [path, new Map<string, number>()]));
    for (const { path, imapUid } of manifest.ofKind("mail")) {
      if (imapUid === undefined)
        throw new McptestError("fixtures", "The manifest gives its mail no UIDs.", "Run `mcptest generate`.");
      const { mailbox = "", key = "" } = messageAt(path) ?? {};
      uids.get(mailbox)?.set(key, imapUid);
    }
    for (const [mailbox, inIt] of uids) this.lists.set(mailbox, uidListOf(inIt));

    const paths = [...uids.keys()];
    const hash = `{SHA256}${createHash("sha256").update(secret).digest("base64")}`;
    const logins = this.accounts.map((account) => {
      const isRaw = hasRawNames(account, paths);
      const names = paths
        .filter((path) => accountOf(path) === account)
        .map((path) => path.split("/").slice(1));
      this.texts.set(join(folder.placeOf(account), SUBSCRIPTIONS_FILE), {
        text: `V\t2\n\n${names.map((name) => `${name.join("\t")}\n`).join("")}`,
        item: `subscriptions of ${account}`,
      });
      this.texts.set(join(folder.homeOf(account), RAW_NAMES_FILE), {
        text: isRaw ? "yes" : "",
        item: "logins",
      });
      // One field for Dovecot 2.3, and one for 2.4.
      const fields = isRaw ? "userdb_folder_names=:UTF-8 userdb_mailbox_list_utf8=yes" : "";
      return `${loginOf(user, account)}:${hash}::::::${fields}\n`;
    });
    this.passwd = join(folder.path, "passwd");
    this.texts.set(this.passwd, { text: logins.join(""), item: "logins" });
  }

  /** All that `differences` reads. While none of these changes, it would find what it found last. */
  get watched(): string[] {
    const ofMailboxes = this.mailboxes.flatMap(({ path }) =>
      [UID_LIST, KEYWORDS_FILE].map((file) => join(this.folder.placeOf(path), file)),
    );
    const links = this.accounts.map((account) => this.linkOf(account));
    return [...this.texts.keys(), ...links, ...ofMailboxes, join(this.folder.path, PAUSE_FILE)];
  }

  async differences(): Promise<Change[]> {
    const items = [
      ...(existsSync(join(this.folder.path, PAUSE_FILE)) ? ["server, which is paused"] : []),
      ...((await this.wrongLinks()).length > 0 ? ["logins"] : []),
      ...(await this.wrongTexts()).map(([, { item }]) => item),
      ...(await this.wrongMailboxes()).map(({ path }) => `UIDs and keywords of ${path}`),
    ];
    return [...new Set(items)].map((item) => ({ action: "update", item: `IMAP ${item}` }));
  }

  /** Before these files or folders of the Maildirs change. A UID must never come to stand for other bytes. */
  async forgetAround(paths: readonly string[]): Promise<void> {
    const places = paths.map((path) => path.replace(/\/((cur|new|tmp)(\/[^/]*)?|[^/]*)$/, ""));
    await this.folder.raiseValidity(this.accounts);
    for (const place of new Set(places)) await this.folder.forget(place);
  }

  /** For a paused Dovecot. */
  async repair(): Promise<void> {
    const { folder, accounts } = this;
    for (const { path } of await this.wrongMailboxes()) await folder.forget(path);
    // Those below them are forgotten too.
    const forgotten = this.mailboxes.filter(({ path }) => !folder.uidsIn(path));
    // Each gets its own, since a client can give one mailbox the name of another.
    let validity = await folder.raiseValidity(accounts, forgotten.length);
    for (const { path, keywords } of forgotten) {
      if (keywords?.length)
        await writeAtomically(join(folder.placeOf(path), KEYWORDS_FILE), keywordsText(keywords));
      // The UID list comes last, as the sign that a mailbox is done.
      await writeAtomically(join(folder.placeOf(path), UID_LIST), uidListText(this.listOf(path), validity--));
    }
    for (const account of await this.wrongLinks()) {
      const link = this.linkOf(account);
      await rm(link, { recursive: true, force: true });
      await makeFolder(dirname(link));
      await symlink(join(this.root, account), link);
      await inheritOwner(link);
    }
    for (const [path, { text }] of await this.wrongTexts()) {
      await (text === "" ? rm(path) : writeAtomically(path, text, { mode: 0o600 }));
      // Dovecot looks at this file once in each second.
      if (path === this.passwd) await sleep(1010 - (Date.now() % 1000));
    }
  }

  private linkOf(account: string): string {
    return join(this.folder.homeOf(account), "mail");
  }

  private listOf(mailbox: string): UidList {
    return this.lists.get(mailbox) ?? uidListOf(new Map());
  }

  private wrongLinks(): Promise<string[]> {
    return those(this.accounts, async (account) => {
      const target = await readlink(this.linkOf(account)).catch(() => undefined);
      return target !== join(this.root, account);
    });
  }

  private wrongTexts(): Promise<[string, { text: string; item: string }][]> {
    return those([...this.texts], async ([path, { text }]) => !(await holds(path, text)));
  }

  /** The Maildirs alone would not tell: after APPEND and EXPUNGE they are as before, but UIDNEXT has moved. */
  private wrongMailboxes(): Promise<Mailbox[]> {
    return those(this.mailboxes, async ({ path, keywords = [] }) => {
      const found = this.folder.uidsIn(path);
      const hasKeywords = await holds(join(this.folder.placeOf(path), KEYWORDS_FILE), keywordsText(keywords));
      return !found || !hasKeywords || !isSameList(found, this.listOf(path));
    });
  }
}

/** The order of the lines means nothing, and changes when a client unsubscribes and subscribes again. */
async function holds(path: string, text: string): Promise<boolean> {
  const sorted = (lines: string): string => lines.split("\n").sort().join("\n");
  const found = isFile(path) ? await unlessMissing(readFile(path, "utf8")) : undefined;
  return sorted(found ?? "") === sorted(text);
}

async function those<T>(all: readonly T[], fits: (one: T) => Promise<boolean>): Promise<T[]> {
  const verdicts = await Promise.all(all.map(fits));
  return all.filter((_, index) => verdicts[index]);
}
