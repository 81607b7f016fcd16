import { decodedFolder } from "../../../core/manifest/imap.js";
import type { Expect } from "../../../core/manifest/expect/index.js";
import { FLAGS } from "../../../core/manifest/maildir.js";
import { sha256 } from "../../../core/support/hash.js";
import type { CopyContent } from "../../../seeds/content/plain.js";
import { FIXED_INSTANT } from "../../../seeds/dates.js";
import type { Seed } from "../../../seeds/seed.js";
import { bytesAt } from "../../formats/copy.js";
import { assertWithin, copyOf, Flaw, labelOf, LIMITS, type Entry, type Source } from "../source.js";
import { expectMail } from "./expect.js";
import { isInMaildir, mailboxOf, mailboxOfMbox } from "./folders.js";
import { mailsIn } from "./mbox.js";
import { Message } from "./message.js";

/** Thunderbird leaves a deleted mail in its mbox, with this bit in X-Mozilla-Status. */
const EXPUNGED = 8;
/** Of a mail's text, in its key. The keys of a large mbox have to fit into memory. */
const MOST_CHARACTERS = { usual: 2000, inMbox: 400 };

interface Found {
  readonly id: string;
  readonly mailbox: readonly string[];
  readonly content: CopyContent;
  readonly message: Message | undefined;
  /** The letters in a Maildir's name for it. */
  readonly flags?: string;
}

/** An .eml, or a mail in a Maildir. */
export async function readMail(source: Source): Promise<Seed[]> {
  const mailbox = mailboxOf(source.folders);
  if (mailbox.length < 2) throw new Flaw("must lie in mail/ACCOUNT/FOLDER/, such as mail/work/INBOX/.");
  const { bytes, content } = await copyOf(source);
  // A disk that allows no colon has another sign in its place.
  const flags = isInMaildir(source) ? (/[:;!\uf022]2,([A-Za-z]*)$/.exec(source.name)?.[1] ?? "") : undefined;
  return [seedOf({ id: source.name, mailbox, content, message: await Message.parse(bytes), flags }, source)];
}

/** Holds one mail at a time. Each fixture is later read from its place in the file. */
export async function readMbox(source: Source): Promise<Entry[]> {
  const mailbox = mailboxOfMbox(source);
  const mails = (await mailsIn(source)).map((range, index) => ({ range, id: `${source.name}/${index + 1}` }));
  const wanted = mails.filter(({ id }) => !source.isOff(id));
  for (const { id, range } of wanted)
    assertWithin(LIMITS.mail, range.end - range.start, `has a mail (id ${id})`);
  const entries: Entry[] = [{ kind: "mailbox", path: mailbox.join("/") }];
  for (const { id, range } of wanted) {
    source.signal.throwIfAborted();
    const place = { path: source.path, ...range, isInMbox: true } as const;
    const bytes = await bytesAt(place);
    const message = await Message.parse(bytes);
    if (parseInt(message?.header("x-mozilla-status") ?? "0", 16) & EXPUNGED) continue;
    const content = { format: "copy", ...place, size: bytes.length, sha256: sha256(bytes) } as const;
    entries.push(seedOf({ id, mailbox, content, message }, source));
  }
  return entries;
}

function seedOf({ id, mailbox, content, message, flags }: Found, source: Source): Seed {
  const most = content.isInMbox ? MOST_CHARACTERS.inMbox : MOST_CHARACTERS.usual;
  const { expect: read, time: modified = FIXED_INSTANT } = message ? expectMail(message, most) : {};
  // A broken message is a test case like any other, so it is seeded although little can be expected of it.
  if (!read) source.warn("cannot be read as a message. It is seeded as it is, and a reader may refuse it.");
  const set = Object.entries(FLAGS).filter(([letter]) => (flags ?? "S").includes(letter));
  const folder = mailbox.slice(1).join("/");
  const decoded = decodedFolder(folder);
  const expect: Expect = read
    ? {
        ...read,
        ...(flags !== undefined && { flags: set.map(([, name]) => name) }),
        ...(flags !== undefined && decoded !== folder && { folder: decoded }),
      }
    : { type: "binary", size: content.size, mayRefuse: "The file is no message" };
  const name = `${Date.parse(modified) / 1000}.${sha256(id).slice(0, 16)}.mcptest`;
  const path = `${mailbox.join("/")}/cur/${name}:2,${set.map(([letter]) => letter).join("")}`;
  return {
    id,
    kind: "mail",
    ...labelOf(source),
    path,
    mediaType: "message/rfc822",
    modified,
    content,
    expect,
  };
}
