import { readFile, readdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { McptestError } from "../../core/support/errors.js";
import { writeAtomically } from "../../core/support/files.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../placeholders.js";
import { folderOf, maildirKeyOf, placeOf } from "../subjects.js";
import type { Fields, Store, Stored } from "./store.js";

/** The mailbox of a message at ACCOUNT/FOLDER/cur/NAME, under its decoded name. */
export function mailboxOf({ path, expect }: Pick<Item, "path"> & Partial<Item>): {
  account: string;
  folder: string;
} {
  const [account = "", ...folders] = folderOf(folderOf(path)).split("/");
  return { account, folder: (expect?.type === "mail" && expect.folder) || folders.join("/") };
}

/** A path in the mailbox that a run's own messages go to: not the large one, since a server may read only so many. */
export function scratchPathOf(manifest: Manifest): string {
  const usual = manifest.ofKind("mail").find(({ preset }) => preset !== "large");
  const mailbox = usual ? placeOf(usual) : manifest.containers("mailbox")[0]?.path;
  if (mailbox !== undefined) return `${mailbox}/cur/message`;
  throw new McptestError(
    "config",
    "The account has no mailbox.",
    "Add base to the presets, and run `mcptest reset`.",
  );
}

/** The messages below the mail root. */
export class MaildirStore implements Store {
  readonly label = "the test user's Maildir";

  /** @param inbox The `cur` folder for new messages, relative to the root. */
  constructor(
    private readonly root: string,
    private readonly inbox: string,
  ) {}

  addressOf({ path, expect }: Item): Promise<Values> {
    return Promise.resolve(address(path, expect.type === "mail" ? expect.messageId : undefined));
  }

  fetch({ path }: Item): Promise<Buffer> {
    return readFile(join(this.root, path));
  }

  plant(marker: string, { title = "", body = "" }: Fields): Promise<void> {
    const message = [
      "From: mcptest <check@mcptest.example>",
      "To: mcptest <check@mcptest.example>",
      `Date: ${new Date().toUTCString().replace("GMT", "+0000")}`,
      `Message-ID: ${messageIdOf(marker)}`,
      `Subject: ${title}`,
      "Content-Type: text/plain; charset=utf-8",
      "",
      `${body}\n`,
    ];
    const name = `${Math.floor(Date.now() / 1000)}.${marker}.mcptest:2,S`;
    return writeAtomically(join(this.root, this.inbox, name), message.join("\n"));
  }

  async find(marker: string): Promise<Stored[]> {
    return (await readdir(join(this.root, this.inbox)))
      .filter((name) => name.includes(marker))
      .map((name) => ({ address: address(`${this.inbox}/${name}`, messageIdOf(marker)), fields: {} }));
  }

  remove(stored: Stored): Promise<void> {
    return rm(join(this.root, this.inbox, String(stored.address["item.name"])), { force: true });
  }
}

function messageIdOf(marker: string): string {
  return `<${marker}@mcptest.example>`;
}

function address(path: string, messageId: string | undefined): Values {
  const name = posix.basename(path);
  return {
    ...mailboxOf({ path }),
    "item.id": maildirKeyOf(path),
    "item.uid": messageId,
    "item.name": name,
    "item.path": path,
  };
}
