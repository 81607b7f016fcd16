import { posix } from "node:path";
import type { Store } from "../../core/engine/store.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../mapping/placeholders.js";
import { folderOf, maildirKeyOf, placeOf } from "../mapping/subjects.js";
import { BackendAdapter, type Fields, type Found, type Makeshift, type StoreAdapter } from "./adapter.js";
import { MAKESHIFT_MAILBOX } from "./makeshift.js";
import { renderMail } from "./render.js";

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
  return `${mailbox ?? MAKESHIFT_MAILBOX}/cur/message`;
}

/** The messages below the mail root. */
export class MaildirAdapter extends BackendAdapter implements StoreAdapter {
  readonly label = "the test user's Maildir";

  /** @param mailbox For new messages. */
  constructor(
    open: () => Promise<Store>,
    private readonly mailbox: string,
    makeshift?: Makeshift,
  ) {
    super(open, makeshift);
  }

  addressOf({ path, expect }: Item): Promise<Values> {
    return Promise.resolve(address(path, expect.type === "mail" ? expect.messageId : undefined));
  }

  async plant(marker: string, fields: Fields): Promise<void> {
    const modified = new Date().toISOString();
    const path = `${this.mailbox}/cur/${Math.floor(Date.now() / 1000)}.${marker}.mcptest:2,S`;
    const bytes = await renderMail(messageIdOf(marker), modified, fields);
    await (await this.store()).put({ kind: "mail", path, modified }, bytes);
  }

  async find(marker: string): Promise<Found[]> {
    return (await (await this.store()).list("mail", this.mailbox))
      .filter(({ path }) => path.includes(marker))
      .map(({ path }) => ({ path, address: address(path, messageIdOf(marker)), fields: {} }));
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
