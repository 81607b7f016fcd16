// How a mail in a Maildir appears over IMAP.
import { createRequire } from "node:module";
import type Iconv from "iconv-lite";
import { accountOf, messageAt } from "./maildir.js";

/** Few names need it, so a run with nothing to do does not load it. */
const iconv = (): typeof Iconv => createRequire(import.meta.url)("iconv-lite") as typeof Iconv;

/** The name below the account, as it lies on the disk. */
export function folderOf(mailbox: string): string {
  return mailbox.slice(accountOf(mailbox).length + 1);
}

/** A name on the disk is plain text, or in IMAP's modified UTF-7. */
export function decodedFolder(name: string): string {
  return /&[\w+,]*-/.test(name) ? iconv().decode(Buffer.from(name), "utf-7-imap") : name;
}

export function encodedFolder(name: string): string {
  return iconv().encode(name, "utf-7-imap").toString();
}

/** As people read it, with "/" between its levels. */
export function imapMailboxOf(path: string): string {
  return decodedFolder(folderOf(messageAt(path)?.mailbox ?? ""));
}

/** IMAP ends every line with CRLF. */
export function imapSizeOf(bytes: Buffer): number {
  let size = bytes.length;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) if (bytes[at - 1] !== 13) size++;
  return size;
}

/** By path. In each mailbox they count from 1, in the order in which the mails arrived. */
export function imapUidsOf(mails: readonly { path: string; modified: string }[]): Map<string, number> {
  const last = new Map<string | undefined, number>();
  const arrivals = mails.map(({ path, modified }) => ({ path, at: Date.parse(modified) }));
  arrivals.sort((a, b) => a.at - b.at || (a.path < b.path ? -1 : 1));
  return new Map(
    arrivals.map(({ path }) => {
      const mailbox = messageAt(path)?.mailbox;
      const uid = (last.get(mailbox) ?? 0) + 1;
      last.set(mailbox, uid);
      return [path, uid];
    }),
  );
}
