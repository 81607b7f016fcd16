import { open } from "node:fs/promises";
import { McptestError } from "../../core/support/errors.js";
import { sha256 } from "../../core/support/hash.js";
import type { CopyContent } from "../../seeds/content/plain.js";

export async function render(copy: CopyContent): Promise<Buffer> {
  const bytes = await bytesAt(copy);
  if (sha256(bytes) === copy.sha256) return bytes;
  throw new McptestError("fixtures", `${copy.path} changed while it was read.`, "Run the command again.");
}

export async function bytesAt(
  place: Pick<CopyContent, "path" | "start" | "end" | "isInMbox">,
): Promise<Buffer> {
  const { path, start = 0, end, isInMbox } = place;
  const file = await open(path);
  try {
    if (end === undefined) return await file.readFile();
    const { buffer, bytesRead } = await file.read({
      buffer: Buffer.allocUnsafe(end - start),
      position: start,
    });
    const bytes = buffer.subarray(0, bytesRead);
    return isInMbox ? withoutMboxMarks(bytes) : bytes;
  } finally {
    await file.close();
  }
}

/** An mbox adds an empty line after each mail, and a > before each line that could pass for the next one's start. */
function withoutMboxMarks(bytes: Buffer): Buffer {
  const blank = /\n(\r?\n)$/.exec(bytes.subarray(-3).toString("latin1"))?.[1] ?? "";
  const mail = bytes.subarray(0, bytes.length - blank.length);
  if (!mail.includes(">From ")) return mail;
  return Buffer.from(mail.toString("latin1").replace(/(?<=\n)>(?=>*From )/g, ""), "latin1");
}
