import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import iconv from "iconv-lite";
import { z } from "zod";
import { Refusal } from "../refusal.js";
import type { Call } from "../tool.js";

export interface Mailbox {
  readonly account: string;
  readonly folder: string;
}

interface Maildir extends Mailbox {
  /** Its `new` and `cur`. */
  readonly parts: readonly string[];
}

export interface Stored extends Mailbox {
  /** The file's name without its flags, which stays when the message is read. */
  readonly id: string;
  readonly file: string;
  readonly unread: boolean;
  readonly deliveredMs: number;
}

const MAILDIR_PARTS = ["cur", "new", "tmp"];

/** Every ACCOUNT/FOLDER with a `cur` in it. Links are not followed. */
export async function mailboxesOf(call: Call): Promise<Maildir[]> {
  const root = call.own("mail_roots", z.string().min(1));
  const below = async (names: string[]): Promise<Maildir[]> => {
    const entries = await readdir(join(root, ...names), { withFileTypes: true });
    const folders = entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort();
    const deeper = folders
      .filter((name) => !MAILDIR_PARTS.includes(name))
      .map((name) => below([...names, name]));
    const [account = "", ...folder] = names.map(decodeName);
    const parts = ["new", "cur"].flatMap((part) =>
      folders.includes(part) ? join(root, ...names, part) : [],
    );
    const own = folders.includes("cur") ? [{ account, folder: folder.join("/"), parts }] : [];
    return [...own, ...(await Promise.all(deeper)).flat()];
  };
  return below([]);
}

/** Newest first. The caller's names are only compared with what is there, so none becomes a path. */
export async function messagesIn({ account, folder }: Partial<Mailbox>, call: Call): Promise<Stored[]> {
  const chosen = (await mailboxesOf(call)).filter(
    (one) => one.account === (account ?? one.account) && one.folder === (folder ?? one.folder),
  );
  if (chosen.length === 0 && (account ?? folder) !== undefined)
    throw new Refusal("There is no such account or folder. list_mailboxes gives those that exist.");
  const lists = chosen.flatMap(({ parts, ...mailbox }) => parts.map((part) => storedIn(mailbox, part)));
  return (await Promise.all(lists))
    .flat()
    .sort((a, b) => b.deliveredMs - a.deliveredMs || a.id.localeCompare(b.id));
}

async function storedIn(mailbox: Mailbox, folder: string): Promise<Stored[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  const names = entries.flatMap((entry) =>
    entry.isFile() && !entry.name.startsWith(".") ? [entry.name] : [],
  );
  return Promise.all(
    names.map(async (name) => {
      const [id = name, flags = ""] = name.split(":2,");
      const file = join(folder, name);
      return {
        ...mailbox,
        id,
        file,
        unread: !flags.includes("S"),
        deliveredMs: await deliveryOf(file, name),
      };
    }),
  );
}

/** A name usually begins with the time of delivery, which spares opening the file. */
async function deliveryOf(file: string, name: string): Promise<number> {
  const [seconds] = /^\d{9,10}(?=\D)/.exec(name) ?? [];
  return seconds ? Number(seconds) * 1000 : ((await stat(file).catch(() => undefined))?.mtimeMs ?? 0);
}

/** Some programs store a folder under its IMAP name, as in Entw&APw-rfe. */
function decodeName(name: string): string {
  return name.replace(/&[A-Za-z0-9+,]*-/g, (run) => iconv.decode(Buffer.from(run), "utf-7-imap"));
}
