// Dovecot takes all folder names of an account to be in IMAP's modified UTF-7, or all in UTF-8.
// It renames a folder that does not fit as soon as a client lists it.
import { decodedFolder, encodedFolder, folderOf } from "../../../core/manifest/imap.js";
import { accountOf } from "../../../core/manifest/maildir.js";
import { McptestError } from "../../../core/support/errors.js";

const isEncoded = (name: string): boolean => decodedFolder(name) !== name;
const isRaw = (name: string): boolean => encodedFolder(decodedFolder(name)) !== name;

/** Whether the account has its names in UTF-8. Throws for names that Dovecot cannot serve as they are. */
export function hasRawNames(account: string, mailboxes: readonly string[]): boolean {
  const names = mailboxes.filter((mailbox) => accountOf(mailbox) === account).map(folderOf);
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

function unservable(mailbox: string, cause: string, name: string): McptestError {
  return new McptestError(
    "config",
    `The mail folder "${mailbox}" cannot be served over IMAP: ${cause}.`,
    `Rename it to "${name}" in your seeds or your \`include\` folder.`,
  );
}
