import { posix } from "node:path";
import type { Store } from "../../core/engine/store.js";
import { imapMailboxOf } from "../../core/manifest/imap.js";
import { accountOf, messageAt } from "../../core/manifest/maildir.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../mapping/placeholders.js";
import { folderOf, itemsOf, maildirKeyOf, placeOf } from "../mapping/subjects.js";
import {
  ANYWHERE,
  BackendAdapter,
  type Fields,
  type Found,
  type Makeshift,
  type StoreAdapter,
} from "./adapter.js";
import { MAKESHIFT_MAILBOX } from "./makeshift.js";
import { renderMail } from "./render.js";

/**
 * A low UID is also that of a real mail, should a tool be logged in elsewhere.
 * No real mailbox has counted this far, and it still fits a signed 32-bit number.
 */
const FIRST_SCRATCH_UID = 2_140_000_000;

/** The mailbox of a message at ACCOUNT/FOLDER/cur/NAME, under its decoded name. */
export function mailboxOf({ path, expect }: Pick<Item, "path"> & Partial<Item>): {
  account: string;
  folder: string;
} {
  return {
    account: accountOf(path),
    folder: (expect?.type === "mail" && expect.folder) || imapMailboxOf(path),
  };
}

/** A path in the mailbox that a run's own messages go to: not the large one, since a server may read only so many. */
export function scratchPathOf(manifest: Manifest): string {
  const usual = manifest.ofKind("mail").find(({ preset }) => preset !== "large");
  const mailbox = usual ? placeOf(usual) : manifest.containers("mailbox")[0]?.path;
  return `${mailbox ?? MAKESHIFT_MAILBOX}/cur/message`;
}

export function scratchMailboxOf(manifest: Manifest): string {
  return folderOf(folderOf(scratchPathOf(manifest)));
}

/** The messages below the mail root. */
export class MaildirAdapter extends BackendAdapter implements StoreAdapter {
  readonly label = "the test user's Maildir";

  constructor(
    open: () => Promise<Store>,
    private readonly manifest: Manifest,
    makeshift?: Makeshift,
  ) {
    super(open, makeshift);
  }

  addressOf(item: Item): Promise<Values> {
    const { path, expect } = item;
    const messageId = expect.type === "mail" ? expect.messageId : undefined;
    return Promise.resolve(address(path, messageId, item.kind === "mail" ? item.imapUid : undefined));
  }

  /** Among the fields, `mailbox` and the Maildir's `letters` say where it lies and with which flags. */
  async plant(marker: string, fields: Fields): Promise<void> {
    const { mailbox = scratchMailboxOf(this.manifest), letters = "S" } = fields;
    const modified = new Date().toISOString();
    const path = `${mailbox}/cur/${Math.floor(Date.now() / 1000)}.${marker}.mcptest:2,${letters}`;
    const bytes = await renderMail(messageIdOf(marker), modified, fields);
    const store = await this.store();
    await store.put({ kind: "mail", path, modified, leastUid: FIRST_SCRATCH_UID }, bytes);
    await store.announce?.(path);
  }

  /** A server gives a mail that it moves or copies a new name, so elsewhere the content counts too. */
  async find(marker: string, place = scratchMailboxOf(this.manifest)): Promise<Found[]> {
    const store = await this.store();
    const isAnywhere = place === ANYWHERE;
    const account = accountOf(scratchMailboxOf(this.manifest));
    const seeded = new Set(
      isAnywhere ? itemsOf(this.manifest, "mail").map(({ path }) => maildirKeyOf(path)) : [],
    );
    const mayBeCopy = (path: string): boolean =>
      isAnywhere && accountOf(path) === account && !seeded.has(messageAt(path)?.key ?? "");
    const found: Found[] = [];
    for (const listed of await store.list("mail", isAnywhere ? undefined : place)) {
      const isNamed = listed.path.includes(marker);
      const stored = isNamed || mayBeCopy(listed.path) ? await store.get(listed.path) : undefined;
      if (!stored || !(isNamed || stored.bytes?.includes(marker))) continue;
      const { path, imapUid } = stored;
      found.push({ path, address: address(path, messageIdOf(marker), imapUid), fields: {} });
    }
    return found;
  }
}

function messageIdOf(marker: string): string {
  return `<${marker}@mcptest.example>`;
}

function address(path: string, messageId: string | undefined, imapUid: number | undefined): Values {
  return {
    ...mailboxOf({ path }),
    "item.id": maildirKeyOf(path),
    "item.uid": messageId,
    "item.name": posix.basename(path),
    "item.path": path,
    "item.imapUid": imapUid,
    "item.imapMailbox": imapMailboxOf(path),
  };
}
