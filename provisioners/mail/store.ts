import { readFile, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { MarkedFolder } from "../../core/engine/mark.js";
import type { Context } from "../../core/engine/provisioner.js";
import type { FilePlacement, Store, Stored } from "../../core/engine/store.js";
import type { Kind } from "../../core/manifest/schema.js";
import { McptestError } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import { walk } from "../../core/support/folder-tree.js";
import { assertContained, foldersAbove, isWithin, resolveLinks } from "../../core/support/paths.js";
import type { MailSettings } from "./provisioner.js";

const MESSAGE = /^(?<mailbox>.+)\/(cur|new)\/[^/]+$/;

export async function openStore({ root }: MailSettings, { user }: Context): Promise<Store> {
  await new MarkedFolder(root, "mail", user).assertOurs(`The mail root ${root}`);
  return new MailStore(await realpath(root));
}

class MailStore implements Store {
  constructor(private readonly root: string) {}

  /** It makes no folder, or a root that has just vanished would come back without its mark. */
  async put({ kind, path, modified }: FilePlacement, bytes: Buffer): Promise<Stored> {
    await writeAtomically(await this.locate(path), bytes, {
      modified: new Date(modified),
      inExistingFolder: true,
    });
    return { kind, path };
  }

  async list(kind: Kind, mailbox?: string): Promise<Stored[]> {
    const way =
      mailbox === undefined ? undefined : [...foldersAbove(`${mailbox}/cur/message`), `${mailbox}/new`];
    const stored: Stored[] = [];
    for await (const { path, stats } of walk(this.root, (folder) => way?.includes(folder) ?? true)) {
      const found = stats.isFile() ? MESSAGE.exec(path)?.groups?.mailbox : undefined;
      if (found !== undefined && found === (mailbox ?? found)) stored.push({ kind, path });
    }
    return stored;
  }

  async read(path: string): Promise<Buffer> {
    return readFile(await this.locate(path));
  }

  async remove(path: string): Promise<void> {
    await rm(await this.locate(path), { force: true });
  }

  private async locate(path: string): Promise<string> {
    assertContained(path);
    if (!MESSAGE.test(path))
      throw new McptestError(
        "usage",
        `"${path}" is not the path of a mail.`,
        "Give ACCOUNT/FOLDER/cur/NAME.",
      );
    const location = join(this.root, path);
    if (isWithin(this.root, await resolveLinks(location))) return location;
    throw new McptestError(
      "refused",
      `A symlink leads "${path}" out of the mail root ${this.root}.`,
      "Run `mcptest reset`, which removes the link.",
    );
  }
}
