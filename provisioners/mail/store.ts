import { realpath, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { MarkedFolder } from "../../core/engine/mark.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { FilePlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { messageAt } from "../../core/manifest/maildir.js";
import { McptestError, unlessMissing } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import { walk } from "../../core/support/folder-tree.js";
import { assertContained, foldersAbove, isWithin, resolveLinks } from "../../core/support/paths.js";
import { makeOneFolder } from "./data.js";
import { readMessage } from "./message-file.js";
import type { MailSettings } from "./provisioner.js";
import { foldersOf } from "./seeded.js";

export async function openStore({ root }: MailSettings, { user }: Context): Promise<Store> {
  await new MarkedFolder(root, "mail", user).assertOurs(`The mail root ${root}`);
  return new MailStore(await realpath(root));
}

class MailStore implements Store {
  constructor(private readonly root: string) {}

  /** As a delivery agent does, it writes into tmp/ and renames, so that no reader meets half a message. */
  async put({ path, modified }: FilePlacement, bytes: Buffer): Promise<Stored> {
    const location = await this.locate(path);
    const mailbox = posix.dirname(posix.dirname(path));
    await this.assertInside(`${mailbox}/tmp`);
    const options = {
      modified: modified === undefined ? undefined : new Date(modified),
      inExistingFolder: true,
      by: join(this.root, mailbox, "tmp"),
    };
    const write = (): Promise<boolean> => writeAtomically(location, bytes, options).then(() => true);
    if (!(await unlessMissing(write()))) {
      for (const folder of foldersOf(mailbox)) await makeOneFolder(join(this.root, folder));
      await write();
    }
    return readMessage(this.root, path, bytes);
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
    return (await readMessage(this.root, path)).bytes;
  }

  async get(path: string): Promise<Stored | undefined> {
    await this.locate(path);
    const found = await unlessMissing(readMessage(this.root, path));
    if (found) return found;
    const { mailbox, key } = messageAt(path) ?? {};
    const renamed = (await this.list("mail", mailbox)).find((one) => messageAt(one.path)?.key === key);
    return renamed && unlessMissing(readMessage(this.root, renamed.path));
  }

  async remove(path: string): Promise<void> {
    await rm(await this.locate(path), { force: true });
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
