// From what a store holds to the shape of `expect`.
import type { NoteDetails } from "../../core/engine/store.js";
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { imapMailboxOf } from "../../core/manifest/imap.js";
import { FLAGS, messageAt } from "../../core/manifest/maildir.js";
import { messageOf } from "../../core/support/errors.js";
import { decode } from "../../core/support/text-file.js";
import { expectMail, isBody } from "../include/mail/expect.js";
import { Message, textOf } from "../include/mail/message.js";
import { Flaw } from "../include/source.js";
import type { Entry, Reading, Setting } from "./entry.js";
import { readCard, readEntry } from "./read-dav.js";

/** A longer file is told by its size and its checksum. */
export const LONGEST_TEXT = 1024 * 1024;

/** It does not throw for what a client has written, however broken. */
export async function readingOf(entry: Entry, setting: Setting): Promise<Reading> {
  const { kind, note, bytes = Buffer.alloc(0) } = entry;
  try {
    if (note) return { expect: expectNote(note, bytes, setting), uid: note.uid };
    if (kind === "file") return { expect: entry.made?.expect ?? expectFile(bytes) };
    if (kind === "mail") return { expect: await expectMessage(entry, bytes, setting) };
    return kind === "contact" ? await readCard(bytes) : readEntry(bytes, setting.referenceDate);
  } catch (error) {
    const cause = messageOf(error);
    return { problem: error instanceof Flaw ? `It ${cause}` : cause.replace(/^it /, "It ") };
  }
}

export function textIn(bytes: Buffer | undefined): string | undefined {
  return bytes && bytes.length <= LONGEST_TEXT && !bytes.includes(0) ? decode(bytes, "utf-8") : undefined;
}

function expectFile(bytes: Buffer): ExpectOf<"text" | "binary"> {
  const text = textIn(bytes);
  return text === undefined ? { type: "binary", size: bytes.length } : { type: "text", text };
}

function expectNote(
  { attachments, todo, trashed }: NoteDetails,
  body: Buffer,
  setting: Setting,
): ExpectOf<"note"> {
  return {
    type: "note",
    body: body.toString(),
    attachments: attachments.map(({ title, mediaType, sha256 }) =>
      withOriginal({ name: title, mediaType, sha256 }, setting),
    ),
    todo: todo && { due: todo.due ?? null, done: todo.completed !== undefined },
    unlisted: trashed === undefined ? undefined : true,
  };
}

async function expectMessage(entry: Entry, bytes: Buffer, setting: Setting): Promise<ExpectOf<"mail">> {
  const message = await Message.parse(bytes);
  if (!message) throw new Flaw("is no message: it does not begin with a header.");
  const { expect } = expectMail(message, 0);
  const plain = message.parts.filter(isBody).filter(({ mediaType }) => mediaType === "text/plain");
  const body = plain.map(textOf).join("\n\n").replaceAll("\r\n", "\n");
  const text = body.replace(/\n$/, "").split("\n\n").filter(Boolean);
  return {
    ...expect,
    text,
    htmlOnly: (expect.html && text.length === 0) || undefined,
    attachments: expect.attachments.map((attachment) => withOriginal(attachment, setting)),
    ...filingOf(entry),
  };
}

/** What a mail's path says, which holds also where its bytes are broken. */
export function filingOf({
  path,
  keywords = [],
}: Entry): Pick<ExpectOf<"mail">, "folder" | "flags" | "keywords"> {
  const { letters = "" } = messageAt(path) ?? {};
  const named = letters.match(/[a-z]/g)?.map((letter) => keywords[letter.charCodeAt(0) - 97] ?? letter);
  return {
    folder: imapMailboxOf(path),
    flags: Object.entries(FLAGS).flatMap(([letter, name]) => (letters.includes(letter) ? name : [])),
    keywords: named,
  };
}

function withOriginal<A extends { name: string; sha256?: string }>(attachment: A, setting: Setting): A {
  const same = setting.ofKind("file").filter(({ sha256 }) => sha256 === attachment.sha256);
  const sameAs = (same.find(({ path }) => path.endsWith(`/${attachment.name}`)) ?? same[0])?.id;
  return sameAs === undefined ? attachment : { ...attachment, sameAs };
}
