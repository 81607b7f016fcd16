import { existsSync } from "node:fs";
import { realpath, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { MarkedFolder } from "../../core/engine/mark.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { Envelope, FilePlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { accountOf, messageAt } from "../../core/manifest/maildir.js";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { makeOneFolder, writeAtomically } from "../../core/support/files.js";
import { walk } from "../../core/support/folder-tree.js";
import { assertContained, foldersAbove, isWithin, resolveLinks } from "../../core/support/paths.js";
import { announce } from "./imap/announce.js";
import { DovecotFolder, RAW_NAMES_FILE } from "./imap/folder.js";
import { assertServable, storedMailbox } from "./imap/names.js";
import { readMessage } from "./message-file.js";
import { foldersOf } from "./seeded.js";
import type { ImapSettings, MailSettings } from "./settings.js";
import { sentIn } from "./smtp/folder.js";

type Settings = Pick<MailSettings, "root" | "smtp"> & { readonly imap?: Pick<ImapSettings, "folder"> };

export async function openStore(
  { root, imap, smtp }: Settings,
  { user }: Pick<Context, "user">,
): Promise<Store> {
  await new MarkedFolder(root, "mail", user).assertOurs(`The mail root ${root}`);
  return new MailStore(await realpath(root), imap && new DovecotFolder(imap.folder, user), smtp);
}

export async function openServedStore(settings: MailSettings, context: Context): Promise<Store> {
  const [store, { imap }] = [await openStore(settings, context), settings];
  if (imap) store.announce = (path) => announce(imap, context, path);
  return store;
}

class MailStore implements Store {
  constructor(
    private readonly root: string,
    private readonly dovecot: DovecotFolder | undefined,
    private readonly smtp: string | undefined,
  ) {}

  /** As a delivery agent does, it writes into tmp/ and renames, so that no reader meets half a message. */
  async put({ path: given, modified, leastUid }: FilePlacement, bytes: Buffer): Promise<Stored> {
    const options = {
      modified: modified === undefined ? undefined : new Date(modified),
      inExistingFolder: true,
    };
    const write = (location: string): Promise<void> =>
      writeAtomically(location, bytes, { ...options, by: join(location, "../../tmp") });
    const path = await this.arrive(given, write, leastUid);
    return readMessage(this.root, this.dovecot, path, bytes);
  }

  /** In one step, since Dovecot renames a second file of the same key. */
  async move(from: string, to: string): Promise<boolean> {
    const source = await this.locate(from);
    await this.arrive(to, (location) => rename(source, location));
    return true;
  }

  sent(): Promise<Envelope[]> {
    if (this.smtp !== undefined) return sentIn(this.smtp);
    throw new McptestError(
      "usage",
      "The account has no SMTP server, so no mail can have been sent.",
      "Set `mail: { smtp: true }` in the config, and run `mcptest recreate`.",
    );
  }

  async list(kind: Kind, mailbox?: string): Promise<Stored[]> {
    const way =
      mailbox === undefined ? undefined : [...foldersAbove(`${mailbox}/cur/message`), `${mailbox}/new`];
    const stored: Stored[] = [];
    for await (const { path, stats } of walk(this.root, (folder) => way?.includes(folder) ?? true)) {
      const found = stats.isFile() ? messageAt(path)?.mailbox : undefined;
      if (found !== undefined && found === (mailbox ?? found)) stored.push({ kind, path });
    }
    return stored;
  }

  async read(path: string): Promise<Buffer> {
    await this.locate(path);
    return (await readMessage(this.root, this.dovecot, path)).bytes;
  }

  async get(given: string): Promise<Stored | undefined> {
    const path = this.asServed(given);
    await this.locate(path);
    const found = await unlessMissing(readMessage(this.root, this.dovecot, path));
    if (found) return found;
    const { mailbox, key } = messageAt(path) ?? {};
    const renamed = (await this.list("mail", mailbox)).find((one) => messageAt(one.path)?.key === key);
    return renamed && unlessMissing(readMessage(this.root, this.dovecot, renamed.path));
  }

  async remove(path: string): Promise<void> {
    await rm(await this.locate(path), { force: true });
  }

  /** Has `write` put a mail in its place, and gives its path. */
  private async arrive(
    given: string,
    write: (location: string) => Promise<void>,
    leastUid?: number,
  ): Promise<string> {
    const path = this.asServed(given);
    const location = await this.locate(path);
    const { mailbox = "", key = "" } = messageAt(path) ?? {};
    if (this.dovecot) assertServable(mailbox);
    await this.assertInside(`${mailbox}/tmp`);
    if (!(await unlessMissing(write(location).then(() => true)))) {
      for (const folder of foldersOf(mailbox)) await makeOneFolder(join(this.root, folder));
      await write(location);
    }
    await this.dovecot?.enlist(mailbox, key, leastUid);
    return path;
  }

  /** Dovecot would rename a folder whose name is not in the form that it expects. */
  private asServed(path: string): string {
    const mailbox = messageAt(path)?.mailbox;
    if (!this.dovecot || !mailbox?.includes("/")) return path;
    const isRaw = existsSync(join(this.dovecot.homeOf(accountOf(mailbox)), RAW_NAMES_FILE));
    return storedMailbox(mailbox, isRaw) + path.slice(mailbox.length);
  }

  private async locate(path: string): Promise<string> {
    assertContained(path);
    if (!messageAt(path))
      throw new McptestError(
        "usage",
        `"${path}" is not the path of a mail.`,
        "Give ACCOUNT/FOLDER/cur/NAME.",
      );
    await this.assertInside(path);
    return join(this.root, path);
  }

  private async assertInside(path: string): Promise<void> {
    if (isWithin(this.root, await resolveLinks(join(this.root, path)))) return;
    throw new McptestError(
      "refused",
      `A symlink leads "${path}" out of the mail root ${this.root}.`,
      "Run `mcptest reset`, which removes the link.",
    );
  }
}
