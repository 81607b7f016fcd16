import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { accountOf } from "../../../core/manifest/maildir.js";
import { McptestError, systemCode, unlessMissing } from "../../../core/support/errors.js";
import { writeAtomically } from "../../../core/support/files.js";
import { poll } from "../../../core/support/poll.js";
import { readdir, readFile } from "../../../core/support/quick-fs.js";
import { loginOf } from "../logins.js";
import { parseUidList, UID_LIST, uidLine, uidListOf, uidListText, type UidList } from "./uid-list.js";

/** Outlives `destroy`, since a client's cache does too. */
export const LAST_VALIDITY = "uidvalidity";
/** In the home of a login whose folder names are in UTF-8. */
export const RAW_NAMES_FILE = "names-in-utf8";
/** Under its usual name, it would stand in the way of a mailbox called "subscriptions". */
export const SUBSCRIPTIONS_FILE = "dovecot-subscriptions";
/** Dovecot's counter for the mailboxes that clients make. It counts by renaming an empty file beside it. */
const COUNTER = "dovecot-uidvalidity";

/** A client can name a mailbox like one of Dovecot's files, which puts a folder in its place. */
export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** What Dovecot keeps apart from the Maildirs. Each login has `mail`, `control` and `index` in its home. */
export class DovecotFolder {
  private readonly lists = new Map<string, { stamp: string; list: UidList }>();

  constructor(
    readonly path: string,
    private readonly user: string,
  ) {}

  homeOf(account: string): string {
    return join(this.path, "logins", loginOf(this.user, account));
  }

  /** @param mailbox ACCOUNT/FOLDER, or ACCOUNT alone. */
  placeOf(mailbox: string, part: "control" | "index" = "control"): string {
    const account = accountOf(mailbox);
    return join(this.homeOf(account), part, mailbox.slice(account.length));
  }

  /** Undefined where no client has seen the mailbox yet. */
  uidsIn(mailbox: string): UidList | undefined {
    const path = join(this.placeOf(mailbox), UID_LIST);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const stamp = [stats.ino, stats.size, stats.ctimeMs].join();
    if (this.lists.get(path)?.stamp !== stamp)
      this.lists.set(path, { stamp, list: parseUidList(readFileSync(path, "utf8")) });
    return this.lists.get(path)?.list;
  }

  /** Drops the UIDs and the index of a mailbox and of those below it. No client may be logged in. */
  async forget(mailbox: string): Promise<void> {
    for (const part of ["control", "index"] as const)
      await rm(this.placeOf(mailbox, part), { recursive: true, force: true });
  }

  /** The last of `count` UIDVALIDITYs in a row that no mailbox has had. Dovecot goes on counting above it. */
  async raiseValidity(accounts: readonly string[], count = 1): Promise<number> {
    const file = join(this.path, LAST_VALIDITY);
    const counters: string[] = [];
    for (const control of accounts.map((account) => this.placeOf(account)))
      for (const name of (await unlessMissing(readdir(control))) ?? [])
        if (name.startsWith(`${COUNTER}.`) && isFile(join(control, name))) counters.push(join(control, name));
    const used = counters.map((path) => parseInt(path.slice(-8), 16) || 0);
    const last = Math.max(Number(await unlessMissing(readFile(file, "utf8"))) || 0, ...used);
    const validity = Math.max(last, Math.floor(Date.now() / 1000)) + count;
    await writeAtomically(file, String(validity));
    for (const path of counters) await rm(path, { force: true });
    for (const account of accounts) await this.countFrom(account, validity);
    return validity;
  }

  async countFrom(account: string, validity: number): Promise<void> {
    const [counter, hex] = [join(this.placeOf(account), COUNTER), validity.toString(16).padStart(8, "0")];
    await writeAtomically(`${counter}.${hex}`, "");
    await writeAtomically(counter, hex);
  }

  /** The UID of a mail that has just arrived. Dovecot lets others append to its list, under its lock. */
  async enlist(mailbox: string, key: string, least = 1): Promise<number> {
    const path = join(this.placeOf(mailbox), UID_LIST);
    if (!this.uidsIn(mailbox)) {
      const validity = await this.raiseValidity([accountOf(mailbox)]);
      await writeAtomically(path, uidListText(uidListOf(new Map()), validity));
    }
    const attempt = (): number | undefined => {
      try {
        writeFileSync(`${path}.lock`, "", { flag: "wx" });
      } catch (error) {
        if (systemCode(error) === "EEXIST") return undefined;
        throw error;
      }
      try {
        const { next = 1, uids } = this.uidsIn(mailbox) ?? {};
        const uid = uids?.get(key) ?? Math.max(next, least);
        if (!uids?.has(key)) appendFileSync(path, uidLine(key, uid));
        return uid;
      } finally {
        rmSync(`${path}.lock`);
      }
    };
    const uid = await poll(() => Promise.resolve(attempt()), { everyMs: 5, forMs: 30_000 });
    if (uid) return uid;
    throw new McptestError("locked", `Dovecot keeps ${mailbox} locked.`, "Run `mcptest reset`.");
  }
}
