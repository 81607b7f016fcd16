import PostalMime, { type Address, type Email } from "postal-mime";
import type { Expect, ExpectOf } from "../../../core/manifest/expect/index.js";
import { sha256 } from "../../../core/support/hash.js";
import type { Mailbox } from "../../../seeds/content/mail.js";
import { FIXED_INSTANT, formatInstant } from "../../../seeds/dates.js";
import type { ContainerSeed, Seed } from "../../../seeds/seed.js";
import { copyOf, Flaw, labelOf, type Source } from "../source.js";

const MOST_PASSAGES = 20;
/** A date with no zone would be read in this machine's. */
const ZONED_DATE = /\d:\d\d\s*([+-]\d{4}|UTC?|GMT|[ECMP][SD]T|Z)\b/;
/** Not in UTF-16, and not with CR alone at its end. */
const FIRST_HEADER = /^[!-9;-~]+[ \t]*:[^\0\r\n]*(\r*\n|$)/;
const HTML_TYPE = /(?<=^content-type:\s{0,80})text\/html/gim;
const DISGUISE = "x-mcptest-no-";

/** The top folder is the account, and holds no mail itself. */
export function mailboxAt(folders: readonly string[]): ContainerSeed | undefined {
  if (folders.slice(1).some((name) => ["cur", "new", "tmp"].includes(name)))
    throw new Flaw(
      "has a name that a Maildir keeps for itself. Put the .eml files into the mail folder itself.",
    );
  return folders.length < 2 ? undefined : { kind: "mailbox", path: folders.join("/") };
}

export async function readMail(source: Source): Promise<Seed[]> {
  const { name, folders } = source;
  if (folders.length < 2) throw new Flaw("must lie in mail/ACCOUNT/FOLDER/, such as mail/work/INBOX/.");
  const { bytes, content } = await copyOf(source);
  const email = await parse(withoutPreamble(bytes));
  // A broken message is a test case like any other, so it is seeded although little can be expected of it.
  if (!email) source.warn("cannot be read as a message. It is seeded as it is, and a reader may refuse it.");
  const expect: Expect = email
    ? expectationOf(email)
    : { type: "binary", size: bytes.length, mayRefuse: "The file is no message" };
  const modified = (expect.type === "mail" ? expect.date : undefined) ?? FIXED_INSTANT;
  const key = `${Date.parse(modified) / 1000}.${sha256(name).slice(0, 16)}.mcptest`;
  const path = `${folders.join("/")}/cur/${key}:2,S`;
  return [
    {
      id: name,
      kind: "mail",
      ...labelOf(source),
      path,
      mediaType: "message/rfc822",
      modified,
      content,
      expect,
    },
  ];
}

async function parse(bytes: Buffer): Promise<Email | undefined> {
  const written = bytes.toString("latin1");
  if (!FIRST_HEADER.test(written)) return undefined;
  // Otherwise the parser would write out an attached message's headers, in this machine's language and zone.
  const read = (text: string): Promise<Email> =>
    PostalMime.parse(Buffer.from(text, "latin1"), { forceRfc822Attachments: true });
  try {
    const email = await read(written);
    if (email.html === undefined) return email;
    // It also makes up text from HTML parts, in a form that no other reader has. So these are hidden from it.
    const { text } = await read(written.replace(HTML_TYPE, `${DISGUISE}$&`));
    return { ...email, text: text?.replaceAll(DISGUISE, "") };
  } catch {
    return undefined;
  }
}

/** An editor's byte order mark, and the line that begins a message in an mbox. */
function withoutPreamble(bytes: Buffer): Buffer {
  const [preamble = ""] =
    /^(?:\xef\xbb\xbf)?(?:From [^\n]*\n)?/.exec(bytes.toString("latin1", 0, 1000)) ?? [];
  return bytes.subarray(preamble.length);
}

function expectationOf(email: Email): ExpectOf<"mail"> {
  const { subject = "", from, to, cc, headers, messageId, inReplyTo, text = "", html, attachments } = email;
  const stated = headers.find(({ key }) => key === "date")?.value ?? "";
  const time = ZONED_DATE.test(stated) ? Date.parse(stated) : NaN;
  return {
    type: "mail",
    subject,
    from: mailboxesOf(from && [from])[0] ?? { name: "", address: "" },
    to: mailboxesOf(to),
    cc: mailboxesOf(cc),
    date: time >= 0 && time < Date.UTC(2200, 0) ? formatInstant(time) : undefined,
    messageId,
    inReplyTo,
    text: text
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter(Boolean)
      .slice(0, MOST_PASSAGES),
    html: html !== undefined,
    htmlOnly: (html !== undefined && text.trim() === "") || undefined,
    attachments: attachments
      .filter(({ filename, related }) => filename && !related)
      .map(({ filename, mimeType, content }) => ({
        name: filename ?? "",
        mediaType: mimeType,
        // The parser changes the line ends of a part that is not in base64.
        sha256: /^(text|message)\//.test(mimeType)
          ? undefined
          : sha256(typeof content === "string" ? content : new Uint8Array(content)),
      })),
  };
}

function mailboxesOf(addresses: readonly Address[] = []): Mailbox[] {
  return addresses.flatMap((one) => one.group ?? [one]).map(({ name, address }) => ({ name, address }));
}
