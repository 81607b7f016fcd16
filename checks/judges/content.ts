import { posix } from "node:path";
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { sha256 } from "../../core/support/hash.js";
import type { Item } from "../../core/manifest/schema.js";
import { Failure, Unchecked } from "../verdict.js";
import { haveSameLines } from "../text.js";
import type { Binary, Reply } from "../client/reply.js";
import type { Connector } from "../client/connector.js";
import { judgeArchive, judgeDocument, judgeText } from "./documents.js";
import { forbidStackTrace } from "./items.js";
import { factsOf, looksAlike } from "./pictures.js";
import { judgeScan } from "./scans.js";

/** The SDK's client drops a connection over a larger message. */
const LARGE_BYTES = 10 * 2 ** 20;
/** Many models refuse a longer side, and with it the whole conversation. */
const LONGEST_SIDE = 8000;
const CAUSE =
  /passwor|encrypt|protect|too (large|big|long|wide|tall)|exceed|limit|empty|\b0 bytes|encoding|charset|unsupported/i;
const TEXTS = ["text", "data", "markup", "contact", "event", "task", "mail"];
const DOCUMENTS = ["pdf", "document", "spreadsheet", "presentation"];
/** Models take only these as images, so any other may come as a resource. */
const VIEWABLE = ["image/png", "image/jpeg", "image/gif", "image/webp"];

type Context = Pick<Connector, "config"> & { setting: Pick<Connector["setting"], "manifest"> };

/**
 * Whether a file or an attachment came back as the right kind of content, with the right text or bytes.
 * @param name What it is called, where that is not the name of the item.
 */
export async function judgeFile(
  reply: Reply,
  item: Item,
  { config, setting }: Context,
  name = "",
): Promise<string> {
  const { expect, size, mediaType } = item;
  const names = [item.path, name];
  const exact = reply.binaries.find(({ bytes }) => sha256(bytes) === item.sha256);
  const isLocked = "password" in expect && expect.password !== undefined;

  if (size === 0 || size > LARGE_BYTES || isLocked || expect.mayRefuse !== undefined) {
    forbidStackTrace(reply);
    if (exact && expect.type !== "image") return "The same bytes.";
    if (reply.refusal) return `Refused with ${reply.refusal}.`;
    const hasContent = reply.binaries.length > 0 || (item.marker !== undefined && reply.holds(item.marker));
    if (!hasContent && (size === 0 || CAUSE.test(reply.withoutEchoes(names))))
      return "No content, as fits this file.";
  }
  if (item.source !== undefined && expect.type === "binary")
    return judgeUnknown(reply, item, exact, await setting.manifest.read(item));
  if (reply.refusal)
    throw new Failure(
      "The server returned an error for the file.",
      `Its content (${mediaType})`,
      reply,
    ).because("The server returns an error for a file that can be read.");

  if (TEXTS.includes(expect.type) || (mediaType === "image/svg+xml" && reply.binaries.length === 0)) {
    if (exact && (item.deliveredAsFile !== undefined || expect.type === "mail")) return "The same bytes.";
    const original = await setting.manifest.read(item);
    // IMAP gives an attached mail with CRLF, however it is stored.
    if (expect.type === "mail" && reply.binaries.some(({ bytes }) => haveSameLines(bytes, original)))
      return "The same lines.";
    if (exact && !/\S/.test(reply.text))
      throw new Failure("The text came back as raw bytes.", "Text content", reply).because(
        "A text comes as raw bytes, which a model cannot read.",
      );
    return judgeText(reply, item, original);
  }
  if (expect.type === "archive" && reply.binaries.length === 0) return judgeArchive(reply, expect);
  if (DOCUMENTS.includes(expect.type) && config.documents !== "bytes") {
    const isScan = expect.type === "pdf" && expect.ocrText !== undefined;
    if (exact && !isScan && !reply.holds(item.marker ?? ""))
      throw new Failure(
        "The document came back as raw bytes.",
        "Its text. If bytes are intended, set `documents: bytes`",
        reply,
      ).because("A document comes as raw bytes in place of its text.");
    if (!isScan) return judgeDocument(reply, expect);
    const pdf = await setting.manifest.read(item);
    const verdict = await judgeScan(reply, expect, pdf, { names, capText: config.capText });
    // A stamp on a scanned page is in that page's picture too.
    if (expect.pages > (expect.scannedPages?.length ?? 1)) judgeDocument(reply, expect);
    return verdict;
  }
  if (expect.type === "image")
    return judgeImage(reply, item, expect, await setting.manifest.read(item), exact);
  return judgeBytes(reply, item, exact);
}

function judgeBytes(reply: Reply, item: Pick<Item, "mediaType" | "sha256">, exact?: Binary): string {
  if (!exact)
    throw new Failure(
      "The reply does not have the file's bytes.",
      `The SHA-256 ${item.sha256}`,
      reply,
    ).because("A file's bytes are missing or changed.");
  if (exact.kind === "resource" || item.mediaType.startsWith(`${exact.kind}/`)) return "The same bytes.";
  throw new Failure(
    `The file came back as ${exact.kind} content.`,
    `A resource, ${item.mediaType}`,
    reply,
  ).because("A file comes as the wrong kind of content.");
}

async function judgeImage(
  reply: Reply,
  { mediaType }: Item,
  { width, height }: ExpectOf<"image">,
  original: Buffer,
  exact?: Binary,
): Promise<string> {
  const fail = (cause: string, detail: string, expected = `Image content, ${mediaType}`): Failure =>
    new Failure(detail, expected, reply).because(cause);
  const isHuge = Math.max(width, height) > LONGEST_SIDE;
  if (exact?.kind === "resource" && (isHuge || !VIEWABLE.includes(mediaType))) return "The same bytes.";
  const image = exact ?? reply.binaries.find(({ kind }) => kind === "image");
  if (!image || (!exact && !(await looksAlike(original, image.bytes))))
    throw fail("An image is missing, or shows another picture.", "The reply does not have the picture.");
  const facts = exact ? { mediaType, side: Math.max(width, height) } : await factsOf(image.bytes);
  if (image.kind !== "image" || image.mediaType !== facts.mediaType)
    throw fail(
      "An image comes as the wrong kind of content, or with a wrong type.",
      `The image came back as ${image.kind} content of type "${image.mediaType}".`,
      `Image content, ${facts.mediaType}`,
    );
  if (facts.side > LONGEST_SIDE)
    throw fail(
      "A very large image is not scaled down.",
      `The image has a side of ${facts.side} pixels.`,
      `At most ${LONGEST_SIDE}, or a notice`,
    );
  return exact ? "The same image." : "The picture, converted.";
}

/** A file of the user's, of which only the bytes are known. It may be encrypted or damaged. */
async function judgeUnknown(
  reply: Reply,
  item: Item,
  exact: Binary | undefined,
  original: Buffer,
): Promise<string> {
  forbidStackTrace(reply);
  if (reply.refusal)
    throw new Unchecked("The server returns an error for a file of which only the bytes are known.").because(
      "Only the bytes of these files are known: a reply with those bytes would get them checked.",
    );
  const image = reply.binaries.find(({ kind }) => kind === "image");
  if (!exact && image && item.mediaType.startsWith("image/") && (await looksAlike(original, image.bytes)))
    return "The picture, converted.";
  if (exact ?? reply.binaries.some(({ kind }) => kind !== "image")) return judgeBytes(reply, item, exact);
  if (reply.binaries.length === 0 && !/\S/.test(reply.text))
    throw new Failure("The reply is empty.", `The content of ${posix.basename(item.path)}`, reply).because(
      "A file is read as empty.",
    );
  if (/\S/.test(original.toString()) && reply.holds(original.toString())) return "The same text.";
  throw new Unchecked("The server converts a file of which only the bytes are known.").because(
    "Only the bytes of these files are known: a reply with those bytes would get them checked.",
  );
}
