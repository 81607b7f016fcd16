// The answer key of a user's mail.
import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { sha256 } from "../../../core/support/hash.js";
import { formatInstant } from "../../../seeds/dates.js";
import { decodeWords, headerOf, textOf, type Message, type MimeNode, type Part } from "./message.js";

type Mail = ExpectOf<"mail">;

const MOST_PASSAGES = 20;
const ZONE =
  /(?<=\d:\d\d(?:\.\d+)?(?: ?[AP]M)?) *(?:((?:GMT|UTC?)? ?[+-]\d\d?(?::?\d\d)?)( [A-Z]{3,5}$)?|(?![AP]M\b)([A-Z][A-Z_/. ]*?)(?= \d{4}$|$))/i;
/** RFC 5322 reads any other name, such as CET, as unknown. */
const KNOWN_ZONE = /\d|^(UTC?|GMT|[ECMP][SD]T|Z)$/i;

/**
 * @param mostCharacters How much of its text the key holds.
 * @returns With the time to file it under, if it states one.
 */
export function expectMail(message: Message, mostCharacters: number): { expect: Mail; time?: string } {
  const bodies = message.parts.filter(isBody);
  const [plain = [], html = []] = ["text/plain", "text/html"].map((type) =>
    bodies.filter(({ mediaType }) => mediaType === type).map(textOf),
  );
  const text = passagesOf(plain.join("\n"), mostCharacters);
  const attached = message.parts.filter(
    (part) => !bodies.includes(part) && isAttachment(part, html.join("\n")),
  );
  const { time, ...dating } = datingOf(message.header("date") ?? "");
  const expect: Mail = {
    type: "mail",
    subject: decodeWords(message.header("subject") ?? ""),
    from: message.mailboxes("from")[0] ?? { name: "", address: "" },
    to: message.mailboxes("to"),
    cc: message.mailboxes("cc"),
    ...dating,
    messageId: message.header("message-id") || undefined,
    inReplyTo: message.header("in-reply-to") || undefined,
    text,
    html: html.length > 0,
    htmlOnly: (html.length > 0 && text.length === 0) || undefined,
    attachments: attached.map(({ node, mediaType, bytes }) => ({
      name: message.nameOf(node),
      mediaType,
      // Readers change the line ends of a text that is not in base64.
      sha256: /^(text|message)\//.test(mediaType) && node.encoding !== "base64" ? undefined : sha256(bytes),
    })),
  };
  // A piece of a string keeps the whole of it in memory, and a copy does not.
  return { expect: structuredClone(expect), time };
}

export function isBody({ node, mediaType }: Part, index: number): boolean {
  return (
    /^text\/(plain|html)$/.test(mediaType) &&
    node.disposition !== "attachment" &&
    (!node.filename || index === 0)
  );
}

/** Not a picture that the HTML shows, another form of the body, a signature or a delivery report. */
function isAttachment({ node, mediaType }: Part, html: string): boolean {
  if (node.disposition === "attachment" || mediaType === "message/rfc822") return true;
  const [id, location] = [
    headerOf(node, "content-id").replace(/[<>]/g, ""),
    headerOf(node, "content-location"),
  ];
  const references = [id && `cid:${id}`, id && `cid:${encodeURIComponent(id)}`, location].filter(Boolean);
  const isShown = (reference: string): boolean =>
    html
      .split(reference)
      .slice(1)
      .some((rest) => /^["'\s)>]/.test(rest));
  const isEmbedded =
    /^(image|font)\/|^text\/css/.test(mediaType) && liesIn(node, "related") && references.some(isShown);
  const belongsToText = ["alternative", "report", "signed", "encrypted"].includes(
    (node.parentNode && node.parentNode.multipart) || "",
  );
  return !isEmbedded && (Boolean(node.filename) || !belongsToText);
}

function liesIn({ parentNode }: MimeNode, multipart: string): boolean {
  return parentNode && (parentNode.multipart === multipart || liesIn(parentNode, multipart));
}

/** Readers differ in what they show for bytes that the charset lacks, so a passage ends there. */
function passagesOf(text: string, mostCharacters: number): string[] {
  const whole = text.trimStart();
  // Not inside a word or a character.
  const start =
    whole.length > mostCharacters ? whole.slice(0, mostCharacters).replace(/\s\S*$|\p{Cs}$/u, "") : whole;
  return start
    .split(/[\r\n\uFFFD]/)
    .filter((line) => !/[^\P{Cc}\t]/u.test(line))
    .flatMap((line) => line.trim() || [])
    .slice(0, MOST_PASSAGES);
}

function datingOf(header: string): Pick<Mail, "date" | "statedDay"> & { time?: string } {
  const stated = header
    .replace(/\([^()]*\)/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  // JavaScript would guess at the order of 01.12.2026.
  if (!/\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|^\d{4}-\d\d-\d\d/i.test(stated)) return {};
  const [, offset, , name] = ZONE.exec(stated) ?? [];
  const zone = offset ?? name;
  const isKnown = zone !== undefined && KNOWN_ZONE.test(zone);
  // Without a zone it would be read in this machine's.
  const zoned = `${stated.replace(ZONE, "").replace(/(?<=\d)T(?=\d)/, " ")} ${isKnown ? zone : "UTC"}`;
  const milliseconds = Date.parse(zoned);
  if (!(milliseconds >= Date.UTC(1000, 0) && milliseconds < Date.UTC(10_000, 0))) return {};
  const instant = formatInstant(Math.floor(milliseconds / 1000) * 1000);
  // A disk keeps no other time for a file.
  const time = instant >= "1970" && instant < "2200" ? instant : undefined;
  return isKnown ? { date: instant, time } : { statedDay: instant.slice(0, 10), time };
}
