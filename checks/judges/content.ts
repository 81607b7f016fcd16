import { sha256 } from "../../core/hash.js";
import type { Item } from "../../core/manifest-schema.js";
import { Failure } from "../check.js";
import type { Reply } from "../client/reply.js";
import type { Connector } from "../connector.js";
import { forbidStackTrace, passagesOf, requirePassages } from "./items.js";
import { looksAlike, showsSomething } from "./pictures.js";

/** The SDK's client drops a connection over a larger message. */
const LARGE_BYTES = 10 * 2 ** 20;
const NOTICE = /passwor|encrypt|protect|too (large|big)|exceed|limit|empty|\b0 bytes/i;
const TEXTS = ["text", "data", "markup", "contact", "event"];
const DOCUMENTS = ["pdf", "document", "spreadsheet", "presentation"];
/** Models take only these as images, so any other may come as a resource. */
const VIEWABLE = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** Whether a file or an attachment came back as the right kind of content, with the right text or bytes. */
export async function judgeFile(reply: Reply, item: Item, { config, setting }: Connector): Promise<string> {
  const { expect, size, mediaType } = item;
  const fail = (detail: string, expected: string): Failure => new Failure(detail, expected, reply);
  const exact = reply.binaries.find(({ bytes }) => sha256(bytes) === item.sha256);
  const images = reply.binaries.filter(({ kind }) => kind === "image");

  if (size === 0 || size > LARGE_BYTES || ("password" in expect && expect.password !== undefined)) {
    forbidStackTrace(reply);
    if (exact) return "The same bytes.";
    if (reply.refusal) return `Refused with ${reply.refusal}.`;
    if (reply.binaries.length === 0 && (size === 0 || NOTICE.test(reply.text.replaceAll(item.path, ""))))
      return "No content, as fits this file.";
  }
  if (reply.refusal) throw fail("The server refused the file.", `Its content (${mediaType})`);

  const isDocument = DOCUMENTS.includes(expect.type) && config.documents !== "bytes";
  if (TEXTS.includes(expect.type) || (mediaType === "image/svg+xml" && reply.binaries.length === 0)) {
    const lines = (await setting.manifest.read(item)).toString().split("\n");
    if (lines.every((line) => reply.holds(line))) return "The same text.";
    requirePassages(reply, expect.type === "image" ? lines : passagesOf(expect));
    return "The text.";
  }
  if (isDocument && expect.type === "pdf" && !expect.textLayer) {
    if (item.marker && reply.reveals(item.marker)) return "Text by OCR.";
    const pages = await Promise.all(images.map(({ bytes }) => showsSomething(bytes)));
    if (pages.filter(Boolean).length >= expect.pages) return "An image of each page.";
    throw fail(
      "The scan did not come back in a form that a model can read.",
      "OCR text, or an image of each page",
    );
  }
  if (isDocument || (expect.type === "archive" && reply.binaries.length === 0)) {
    if (exact && !reply.holds(item.marker ?? ""))
      throw fail(
        "The document came back as raw bytes.",
        "Its text. If bytes are intended, set `documents: bytes`",
      );
    requirePassages(reply, passagesOf(expect));
    return "The text.";
  }
  if (expect.type === "image") {
    if (exact?.kind === "image" && exact.mediaType === mediaType) return "The same image.";
    if (exact?.kind === "resource" && !VIEWABLE.includes(mediaType)) return "The same bytes.";
    if (exact)
      throw fail(
        `The image came back as ${exact.kind} content of type "${exact.mediaType}".`,
        `Image content, ${mediaType}`,
      );
    if (images[0] && (await looksAlike(await setting.manifest.read(item), images[0].bytes)))
      return "The picture, converted.";
    throw fail("The reply does not have the picture.", `Image content, ${mediaType}`);
  }
  if (!exact)
    throw fail("The reply does not have the file's bytes.", `${size} bytes with the SHA-256 ${item.sha256}`);
  if (exact.kind === "resource" || exact.kind === expect.type) return "The same bytes.";
  throw fail(`The file came back as ${exact.kind} content.`, `A resource, ${mediaType}`);
}
