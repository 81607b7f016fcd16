import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Stored } from "../../core/engine/store.js";
import { messageAt } from "../../core/manifest/maildir.js";
import { unlessMissing } from "../../core/support/errors.js";
import { KEYWORDS_FILE } from "./seeded.js";

/** @param known Its bytes, where they need not be read. */
export async function readMessage(
  root: string,
  path: string,
  known?: Buffer,
): Promise<Stored & { bytes: Buffer }> {
  const { mailbox = "", letters = "" } = messageAt(path) ?? {};
  const bytes = known ?? (await readFile(join(root, path)));
  if (!/[a-z]/.test(letters)) return { kind: "mail", path, bytes };
  const table = (await unlessMissing(readFile(join(root, mailbox, KEYWORDS_FILE), "utf8"))) ?? "";
  const keywords: string[] = [];
  for (const [, index, name = ""] of table.matchAll(/^(\d\d?) (.+)/gm)) keywords[Number(index)] = name;
  return { kind: "mail", path, bytes, keywords };
}
