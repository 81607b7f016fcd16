import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { McptestError } from "../../core/support/errors.js";
import { entriesOf, type TreeEntry } from "../../core/support/folder-tree.js";
import { isHousekeeping } from "../../core/engine/mark.js";

const PARTS = ["cur", "new", "tmp"];
const HEADER = /^(From|To|Subject|Date|Message-ID|Received|Return-Path|Delivered-To|MIME-Version|X-[\w-]+):/i;
const LARGEST_MAIL = 100 * 2 ** 20;

/** The files and folders that mail programs keep beside the mail. */
const KEPT_BY_PROGRAMS = {
  Dovecot:
    /^\.?dovecot[-.](acl|attr|index|keywords|lda|list|mailbox|shared|sieve|svbin|uid|virtual)|^\.?(subscriptions|sieve)$|^(fts-flatcurve|(lucene|xapian)-indexes)$/,
  Courier: /^courier(imap|pop3)|^maildir(folder|size)$/,
  mbsync: /^\.(mbsyncstate|isyncuidmap\.db$|uidvalidity$)/,
  indexers: /^\.(notmuch|mu|noindex|noupdate|nnmaildir)$/,
  Evolution: /\.(cmeta|ibex\.index(\.data)?)$/,
};

/** The usual names of a person's or an account's first Maildir, and how far below one root they can lie. */
const DEEPEST = new Map([
  ["maildir", 1],
  [".maildir", 1],
  ["inbox", 2],
]);

/** An adoption empties the root, so a path that names a home or documents folder by mistake must not pass. */
export async function refuseUnlessMailRoot(root: string): Promise<void> {
  const owners = new Set<number>();

  function refuse(problem: string): never {
    throw new McptestError(
      "refused",
      `${root} is not one user's mail root, so it is not adopted: ${problem}.`,
      "Set `mail.root` to a folder that holds the test user's Maildirs and nothing else.",
    );
  }

  /** @param isInAccount Whether a folder above has an inbox, and so is one account's. */
  async function check(folder?: TreeEntry, isInAccount = false): Promise<void> {
    const path = folder?.path ?? "";
    const entries = await entriesOf(folder?.location ?? root, path && `${path}/`);
    const parts = entries.filter((entry) => entry.stats.isDirectory() && PARTS.includes(nameOf(entry)));
    const inParts = (
      await Promise.all(parts.map((part) => entriesOf(part.location, `${part.path}/`)))
    ).flat();
    // Git drops an empty "cur". But "new" and "tmp" alone are common names, so their files have to show it.
    const isMaildir = parts.map(nameOf).includes("cur") || (parts.length > 0 && inParts.every(isMail));
    const others = entries.filter((entry) => !(isMaildir && parts.includes(entry)) && !belongs(entry));
    const stray =
      others.find(({ stats }) => !stats.isDirectory()) ??
      inParts.find(({ stats }) => isMaildir && stats.isDirectory());
    if (stray) refuse(`"${stray.path}" is no part of a Maildir`);
    if (
      isMaildir &&
      !isInAccount &&
      path.split("/").length > (DEEPEST.get(basename(path).toLowerCase()) ?? Infinity)
    )
      refuse(`"${path}" lies so deep that a folder above it looks like a root of its own`);
    for (const { stats } of parts) if (stats.uid !== 0) owners.add(stats.uid);
    if (owners.size > 1) refuse(`its Maildirs belong to several users (uid ${[...owners].join(", ")})`);
    const isAccount = /^[^/]+$/.test(path) && others.some((entry) => /^inbox$/i.test(nameOf(entry)));
    for (const inner of others) await check(inner, isInAccount || isAccount);
  }

  await check();
}

const nameOf = ({ path }: TreeEntry): string => basename(path);

function isMail({ path, location, stats }: TreeEntry): boolean {
  if (isHousekeeping(path)) return true;
  return stats.isFile() && stats.size < LARGEST_MAIL && HEADER.test(readFileSync(location, "latin1"));
}

function belongs(entry: TreeEntry): boolean {
  return (
    isHousekeeping(entry.path) || Object.values(KEPT_BY_PROGRAMS).some((names) => names.test(nameOf(entry)))
  );
}
