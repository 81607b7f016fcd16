import type { TextContent } from "../../seeds/content/plain.js";

export function render({ text, encoding }: TextContent): Buffer {
  return Buffer.from(text, encoding);
}
