// Which mail folder a place below mail/ stands for, in the layouts that mail programs keep on disk.
import { posix } from "node:path";
import type { ContainerSeed } from "../../../seeds/seed.js";
import { Flaw, type Source } from "../source.js";

/** The account of an mbox or a Maildir that lies in mail/ itself. */
const UNNAMED_ACCOUNT = "imported";
const MAILDIR_PART = /^(cur|new|tmp)$/;
/** Apple Mail's folder around an mbox, and Thunderbird's for the folders below one. */
const MBOX_SUFFIX = /\.(mbox|sbd)$/i;
/** The indexes and states of Dovecot, Courier, mbsync, Thunderbird and Apple Mail. */
const UPKEEP =
  /(\/(dovecot[.-][^/]*|courier[^/]*|maildirfolder|maildirsize|subscriptions|table_of_contents|\.[^/]*|tmp\/\d[^/]*)|\.msf)$/;

export function isInMaildir({ name }: Source): boolean {
  return /\/(cur|new)\/[^./][^/]*$/.test(name);
}

export function isUpkeep({ name, folders }: Source): boolean {
  return UPKEEP.test(name) || folders.includes(".notmuch");
}

/** The account, and then the folder's names. Only the account where the place is no mail folder. */
export function mailboxOf(folders: readonly string[]): string[] {
  const [top = ""] = folders;
  const lacksAccount = top.startsWith(".") || MAILDIR_PART.test(top) || MBOX_SUFFIX.test(top);
  const [account = "", ...below] = lacksAccount ? [UNNAMED_ACCOUNT, ...folders] : folders;
  const isMaildir = MAILDIR_PART.test(below.at(-1) ?? "");
  const names = (isMaildir ? below.slice(0, -1) : below)
    .filter((name, index) => !(isMaildir && index === 0 && /^\.?Maildir$/i.test(name)))
    // KMail keeps the folders below Work in .Work.directory. In Maildir++, .Work.2026 is Work/2026.
    .flatMap((name) =>
      isMaildir && name.startsWith(".")
        ? name
            .replace(/\.directory$/, "")
            .split(".")
            .filter(Boolean)
        : name,
    )
    .map((name, index) =>
      index === 0 && /^inbox\.(mbox|sbd)$/i.test(name) ? "INBOX" : name.replace(MBOX_SUFFIX, ""),
    );
  if (names.some((name) => MAILDIR_PART.test(name) || /^\.*$/.test(name)))
    throw new Flaw("would need a mail folder named cur, new, tmp or nothing, which a Maildir cannot hold.");
  return [account, ...(isMaildir && names.length === 0 ? ["INBOX"] : names)];
}

/** An mbox is a mail folder by its name, unless it is a .mbox that lies in one. */
export function mailboxOfMbox({ name, folders }: Source): string[] {
  const [file, parent = ""] = [posix.basename(name), folders.at(-1)];
  const isApples = file === "mbox" && MBOX_SUFFIX.test(parent);
  const liesInFolder = /\.mbox$/i.test(file) && folders.length > 1 && !/\.sbd$/i.test(parent);
  return mailboxOf(
    isApples || liesInFolder ? folders : [...folders, `${file.replace(/\.mbo?x$/i, "")}.mbox`],
  );
}

export function mailboxAt(folders: readonly string[], isEmpty: boolean): ContainerSeed[] {
  // What such a folder is shows only in what it holds.
  const isPlain = isEmpty || !folders.some((name) => /^\.|^Maildir$/i.test(name));
  if (folders.includes(".notmuch") || !(isPlain || MAILDIR_PART.test(folders.at(-1) ?? ""))) return [];
  const mailbox = mailboxOf(folders);
  return mailbox.length < 2 ? [] : [{ kind: "mailbox", path: mailbox.join("/") }];
}
