import type { EncodedTextContent } from "../../seeds/content/plain.js";
import { encodeText } from "../parts/charsets.js";

export function render({ text, charset, bom }: EncodedTextContent): Buffer {
  return encodeText(bom ? `\ufeff${text}` : text, charset);
}
