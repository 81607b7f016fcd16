import { sha256 } from "../../core/support/hash.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { ContainerOf, ItemOf } from "../../core/manifest/schema.js";
import { foldersAbove } from "../../core/support/paths.js";
import type { Refusals } from "../../core/engine/refusals.js";
import { SPECIAL_FOLDERS } from "../../core/manifest/maildir.js";
import { accountsIn } from "./logins.js";

/** Dovecot's names for the lowercase flags of a mailbox. */
interface KeywordsFile extends Pick<ItemOf<"mail">, "path" | "size" | "sha256" | "modified"> {
  readonly text: string;
}

export type MaildirFile = ItemOf<"mail"> | KeywordsFile;

export interface SeededMaildir {
  /** Each before those inside it. */
  readonly folders: ReadonlySet<string>;
  readonly files: ReadonlyMap<string, MaildirFile>;
}

export const KEYWORDS_FILE = "dovecot-keywords";
const KEYWORDS_MODIFIED = "2026-01-01T00:00:00Z";

export type Mailbox = Pick<ContainerOf<"mailbox">, "path" | "keywords">;

/** @param forImap Adds the folders that IMAP clients count on in every account. */
export function mailboxesOf(manifest: Manifest, forImap = false): Mailbox[] {
  const seeded = manifest.containers("mailbox");
  if (!forImap) return seeded;
  const paths = new Set(seeded.map(({ path }) => path));
  const usual = accountsIn(manifest).flatMap((account) =>
    ["INBOX", ...SPECIAL_FOLDERS].map((name) => `${account}/${name}`),
  );
  return [...seeded, ...usual.filter((path) => !paths.has(path)).map((path) => ({ path }))];
}

export function seededMaildir(
  mailboxes: readonly Mailbox[],
  manifest: Manifest,
  refusals: Refusals,
): SeededMaildir {
  const files = new Map<string, MaildirFile>();
  for (const mail of manifest.ofKind("mail")) files.set(mail.path, mail);
  for (const { path, keywords = [] } of mailboxes) {
    if (keywords.length === 0) continue;
    const file = keywordsFile(path, keywords);
    files.set(file.path, file);
  }
  const folders = mailboxes.flatMap(({ path }) => foldersOf(path));
  const isAccepted = (path: string): boolean => refusals.causeAt(path) === undefined;
  if (refusals.size > 0) for (const path of files.keys()) if (!isAccepted(path)) files.delete(path);
  return { folders: new Set(folders.filter(isAccepted)), files };
}

/** Each before those inside it. */
export function foldersOf(mailbox: string): string[] {
  return [...foldersAbove(mailbox), mailbox, ...["cur", "new", "tmp"].map((part) => `${mailbox}/${part}`)];
}

/** Line 0 names the flag "a", line 1 the flag "b". */
export function keywordsText(keywords: readonly string[]): string {
  return keywords.map((keyword, index) => `${index} ${keyword}\n`).join("");
}

function keywordsFile(mailbox: string, keywords: readonly string[]): KeywordsFile {
  const text = keywordsText(keywords);
  const path = `${mailbox}/${KEYWORDS_FILE}`;
  return { path, text, size: Buffer.byteLength(text), sha256: sha256(text), modified: KEYWORDS_MODIFIED };
}
