// Finds the mails in an mbox. The libraries for it cut a mail at any line that begins with "From ", and do not tell
// where in the file it lies, so all mails would have to be held or copied until their fixtures are written.
import { createReadStream } from "node:fs";
import { posix } from "node:path";
import { bytesAt } from "../../formats/copy.js";
import { Flaw, type IncludedFile, type Source } from "../source.js";

export interface Range {
  readonly start: number;
  /** Exclusive. */
  readonly end: number;
}

const MOST_MAILS = 50_000;
const LONGEST_SEPARATOR = 1000;
/** Not every program quotes a "From " in a body, so it takes a date or a lone sender after it, and then a header. */
const SEPARATOR =
  /\nFrom (?:\S{0,400} ?\r?|(?=[^\n]{0,400}\d{4})[^\n]{0,400}\d:\d\d[^\n]{0,80})\n(?=[!-9;-~]{1,100}:|>From )/g;
const BEGINNING = /^(?:\xef\xbb\xbf)?\s*From [^\n]*\n/;

async function beginningOf({ path, size }: IncludedFile): Promise<string | undefined> {
  const start = await bytesAt({ path, start: 0, end: Math.min(size, LONGEST_SEPARATOR) });
  return BEGINNING.exec(start.toString("latin1"))?.[0];
}

/** Thunderbird and Apple Mail give theirs no extension. */
export async function isMbox(file: Source): Promise<boolean> {
  if (file.size === 0 && file.find(`${posix.basename(file.name)}.msf`)) return true;
  return /(\.mbo?x|\/mbox)$/i.test(file.name) || (await beginningOf(file)) !== undefined;
}

/** Each without its separator. */
export async function mailsIn(file: IncludedFile): Promise<Range[]> {
  if (file.size === 0) return [];
  let start = (await beginningOf(file))?.length;
  if (start === undefined) throw new Flaw('is no mbox, since it does not begin with "From ".');
  const ranges: Range[] = [];
  let [text, offset] = ["", 0];
  for await (const chunk of createReadStream(file.path, "latin1")) {
    const overlap = text.slice(-LONGEST_SEPARATOR);
    offset += text.length - overlap.length;
    text = overlap + (chunk as string);
    for (const { 0: separator, index } of text.matchAll(SEPARATOR)) {
      if (offset + index < start) continue;
      ranges.push({ start, end: offset + index + 1 });
      start = offset + index + separator.length;
    }
    if (ranges.length >= MOST_MAILS) throw new Flaw(`holds more than the limit of ${MOST_MAILS} mails.`);
  }
  return [...ranges, { start, end: file.size }];
}
