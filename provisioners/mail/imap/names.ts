// Dovecot takes all folder names of an account to be in IMAP's modified UTF-7, or all in UTF-8.
// It renames a folder that does not fit as soon as a client lists it.
import { decodedFolder, encodedFolder, folderOf } from "../../../core/manifest/imap.js";
import { accountOf } from "../../../core/manifest/maildir.js";
import { McptestError } from "../../../core/support/errors.js";

const IN_SEEDS = " in your seeds or your `include` folder";

const isEncoded = (name: string): boolean => decodedFolder(name) !== name;
const isRaw = (name: string): boolean => encodedFolder(decodedFolder(name)) !== name;

/** Whether the account has its names in UTF-8. Throws for names that Dovecot cannot serve as they are. */
export function hasRawNames(account: string, mailboxes: readonly string[]): boolean {
  const names = mailboxes.filter((mailbox) => accountOf(mailbox) === account).map(folderOf);
  for (const name of names) assertServable(`${account}/${name}`, IN_SEEDS);
  const inbox = names.find((name) => /^inbox(\/|$)/i.test(name) && !name.startsWith("INBOX"));
  if (inbox !== undefined) throw unservable(`${account}/${inbox}`, "IMAP reserves its name", "INBOX");
  const [raw, encoded] = [names.find(isRaw), names.find(isEncoded)];
  if (raw === undefined || encoded === undefined) return raw !== undefined;
  const cause = `its name is plain text, while "${encoded}" beside it is in IMAP's modified UTF-7`;
  throw unservable(`${account}/${raw}`, cause, encodedFolder(decodedFolder(raw)));
}

/** Where a mailbox that a test names has to lie, in an account whose names are of this kind. */
export function storedMailbox(mailbox: string, isRawAccount: boolean): string {
  const name = decodedFolder(folderOf(mailbox)).replace(/^inbox(?=\/|$)/i, "INBOX");
  return `${accountOf(mailbox)}/${isRawAccount ? name : encodedFolder(name)}`;
}

/** @param where Ends the hint. */
export function assertServable(mailbox: string, where = ""): void {
  const name = decodedFolder(folderOf(mailbox));
  const fit = name
    .replace(/\p{Cc}/gu, " ")
    .replace(/^~+/, "")
    .replace(/(?<=^|\/)dovecot[-.](?=index|keywords|subscriptions|uid)/g, "dovecot_");
  if (fit !== name) throw unservable(mailbox, "Dovecot does not take such a name", fit || "_", where);
}

function unservable(mailbox: string, cause: string, name: string, where = IN_SEEDS): McptestError {
  return new McptestError(
    "config",
    `The mail folder "${mailbox}" cannot be served over IMAP: ${cause}.`,
    `Rename it to "${name}"${where}.`,
  );
}
