import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Stored } from "../../core/engine/store.js";
import { messageAt } from "../../core/manifest/maildir.js";
import { unlessMissing } from "../../core/support/errors.js";
import type { DovecotFolder } from "./imap/folder.js";
import { KEYWORDS_FILE } from "./seeded.js";

/** @param known Its bytes, where they need not be read. */
export async function readMessage(
  root: string,
  dovecot: DovecotFolder | undefined,
  path: string,
  known?: Buffer,
): Promise<Stored & { bytes: Buffer }> {
  const { mailbox = "", key = "", letters = "" } = messageAt(path) ?? {};
  const bytes = known ?? (await readFile(join(root, path)));
  const imapUid = dovecot?.uidsIn(mailbox)?.uids.get(key);
  const message = { kind: "mail", path, bytes, ...(imapUid && { imapUid }) } as const;
  if (!/[a-z]/.test(letters)) return message;
  // Dovecot notes the keywords that its clients make in its own copy of the table.
  const folder = dovecot?.placeOf(mailbox) ?? join(root, mailbox);
  const table = (await unlessMissing(readFile(join(folder, KEYWORDS_FILE), "utf8"))) ?? "";
  const keywords: string[] = [];
  for (const [, index, name = ""] of table.matchAll(/^(\d\d?) (.+)/gm)) keywords[Number(index)] = name;
  return { ...message, keywords };
}
