import { isUtf8 } from "node:buffer";
import { detect } from "chardet";
import iconv from "iconv-lite";

/** Control characters other than those for layout and colours. */
const BINARY = /(?![\t\n\f\r\u001b])\p{Cc}/u; // eslint-disable-line no-control-regex
const SAMPLE_BYTES = 2 ** 16;

/** Undefined for bytes that are no text. */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = isUtf8(bytes) ? "utf8" : detect(bytes.subarray(0, SAMPLE_BYTES));
  if (!encoding || !iconv.encodingExists(encoding)) return undefined;
  const text = iconv.decode(bytes, encoding);
  return BINARY.test(text) ? undefined : text;
}
