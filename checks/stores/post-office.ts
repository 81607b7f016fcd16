// The account's mail as the checks of writes see it: where each message lies, and what was sent.
import { readFile } from "node:fs/promises";
import type { Store } from "../../core/engine/store.js";
import { messageAt, type MessagePath } from "../../core/manifest/maildir.js";
import type { ExpectOf } from "../../core/manifest/expect/index.js";

export interface Filed extends MessagePath {
  readonly path: string;
}

/** By mailbox and key, which stay when the flags change. */
export type Filing = ReadonlyMap<string, Filed>;

export interface Refiling {
  readonly gone: Filed[];
  readonly added: Filed[];
  /** As they are now. */
  readonly reflagged: Filed[];
}

export interface SentMail extends Pick<ExpectOf<"mail">, "subject" | "to" | "cc"> {
  /** The envelope's. */
  readonly recipients: readonly string[];
  /** Unfolded and decoded. */
  readonly headers: readonly string[];
  readonly text: string;
  readonly attachments: readonly { readonly name: string; readonly bytes: Buffer }[];
}

export function idOf({ mailbox, key }: MessagePath): string {
  return `${mailbox}/${key}`;
}

export async function filingOf(store: Store): Promise<Filing> {
  const all = (await store.list("mail")).flatMap(({ path }) => {
    const place = messageAt(path);
    return place ? [[idOf(place), { ...place, path }] as const] : [];
  });
  return new Map(all);
}

export function refilingBetween(before: Filing, after: Filing): Refiling {
  const sorted = ({ letters }: Filed): string => letters.split("").sort().join("");
  const now = [...after.values()];
  return {
    gone: [...before.values()].filter((one) => !after.has(idOf(one))),
    added: now.filter((one) => !before.has(idOf(one))),
    reflagged: now.filter((one) => sorted(before.get(idOf(one)) ?? one) !== sorted(one)),
  };
}

/** @param skipped How many of the oldest to leave out. */
export async function sentBy(store: Store, skipped: number): Promise<SentMail[]> {
  const envelopes = ((await store.sent?.()) ?? []).slice(skipped);
  return Promise.all(envelopes.map(async ({ to, file }) => parse(await readFile(file), to)));
}

async function parse(bytes: Buffer, recipients: readonly string[]): Promise<SentMail> {
  const { Message, decodeWords, textOf } = await import("../../generators/include/mail/message.js");
  const { isBody } = await import("../../generators/include/mail/expect.js");
  const message = await Message.parse(bytes);
  if (!message) return { recipients, headers: [], subject: "", to: [], cc: [], text: "", attachments: [] };
  const [head = ""] = bytes.toString().split(/\r?\n\r?\n/, 1);
  const bodies = message.parts.filter(isBody);
  return {
    recipients,
    headers: head
      .replace(/\r?\n(?=[ \t])/g, "")
      .split(/[\r\n]+/)
      .map(decodeWords),
    subject: decodeWords(message.header("subject") ?? ""),
    to: message.mailboxes("to"),
    cc: message.mailboxes("cc"),
    text: bodies.map(textOf).join("\n"),
    attachments: message.parts
      .filter((part) => !bodies.includes(part))
      .map(({ node, bytes }) => ({ name: message.nameOf(node), bytes })),
  };
}
