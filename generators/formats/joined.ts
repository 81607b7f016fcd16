import type { JoinedContent } from "../../seeds/content/plain.js";
import type { BytesOf } from "../bytes-of.js";

/** Short enough for a folded vCard line, with its leading space, and for MIME. */
const BASE64_LINE = /.{1,72}/g;

export async function render({ parts }: JoinedContent, bytesOf: BytesOf): Promise<Buffer> {
  const pieces = parts.map(async (part) => {
    if ("format" in part) return bytesOf(part);
    const lines = (await bytesOf(part.base64)).toString("base64").match(BASE64_LINE) ?? [];
    return Buffer.from(lines.join(part.lineBreak));
  });
  return Buffer.concat(await Promise.all(pieces));
}
