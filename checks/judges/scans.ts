import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { Failure } from "../verdict.js";
import type { Reply } from "../client/reply.js";
import { saysCut } from "./cuts.js";
import { whichPages } from "./pictures.js";

/** OCR misreads a word now and then. */
const SHARE_READ = 0.6;
const PAGE_NOTICE =
  /(only|first) .*\bpages\b|\bpages? \d+ ?(-|–|to) ?\d+|\bat most \d+ pages|no text layer|scanned pages?/i;

/** Each scanned page has to come as OCR text or as its picture, unless the reply says that some are left out. */
export async function judgeScan(
  reply: Reply,
  scan: ExpectOf<"pdf">,
  pdf: Buffer,
  { names, capText }: { names: readonly string[]; capText?: string },
): Promise<string> {
  const pages = scan.scannedPages?.map(({ lines }) => lines) ?? [scan.ocrText ?? []];
  const images = reply.binaries.filter(({ kind }) => kind === "image").map(({ bytes }) => bytes);
  const pictured = await whichPages(picturesIn(pdf), images);
  const read = readPages(reply.withoutEchoes(names), pages);
  const shown = pages.filter((_, index) => pictured.has(index) || read.has(index)).length;
  if (shown === pages.length) return read.size === shown ? "Text by OCR." : "An image of each page.";

  const own = [...pages.flat(), ...scan.text].join("\n");
  const notice = PAGE_NOTICE.exec(reply.withoutEchoes(names))?.[0];
  const saysSo =
    saysCut(reply, capText, (words) => own.includes(words)) ||
    (notice !== undefined && !own.includes(notice));
  if (saysSo && (shown > 0 || scan.textLayer))
    return `${shown} of ${pages.length} scanned pages, and says so.`;
  throw shown === 0
    ? new Failure(
        "The scan did not come back in a form that a model can read.",
        "OCR text, or an image of each page",
        reply,
      ).because("A scan comes with neither OCR text nor images of its pages.")
    : new Failure(
        `The reply has ${shown} of ${pages.length} scanned pages, and does not say that it was cut.`,
        "Each page, or a notice that fits `capText`",
        reply,
      ).because("Pages of a scan are left out without a notice.");
}

/** A page counts by the words that no other page has. */
function readPages(text: string, pages: readonly string[][]): Set<number> {
  const wordsOf = (passage: string): Set<string> => new Set(passage.toLowerCase().match(/\p{L}{5,}/gu));
  const [found, words] = [wordsOf(text), pages.map((lines) => wordsOf(lines.join("\n")))];
  const isRead = (page: Set<string>): boolean => {
    const own = [...page].filter((word) => words.every((other) => other === page || !other.has(word)));
    const telling = own.length > 0 ? own : [...page];
    return (
      telling.length > 0 && telling.filter((word) => found.has(word)).length >= SHARE_READ * telling.length
    );
  };
  return new Set(words.flatMap((page, index) => (isRead(page) ? index : [])));
}

/** Each scanned page of our PDFs is one JPEG. A decoder stops at its end. */
function picturesIn(pdf: Buffer): Buffer[] {
  const starts = [...pdf.toString("latin1").matchAll(/stream\r?\n(?=\xff\xd8\xff)/g)];
  return starts.map((match, index) => pdf.subarray(match.index + match[0].length, starts[index + 1]?.index));
}
