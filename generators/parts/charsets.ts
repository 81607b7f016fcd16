import iconv from "iconv-lite";
import type { Charset } from "../../seeds/content/plain.js";
import { UnfitText } from "../unfit-text.js";

/** Throws at a character that the charset lacks, for which the library would write a question mark. */
export function encodeText(text: string, charset: Charset): Buffer {
  const survives = (piece: string): boolean =>
    iconv.decode(iconv.encode(piece, charset), charset, { stripBOM: false }) === piece;
  if (survives(text)) return iconv.encode(text, charset);
  const lost = Array.from(text).find((character) => !survives(character));
  throw UnfitText.at(text, lost ?? "", `which ${charset} lacks`);
}
