import { readFile } from "node:fs/promises";
import { McptestError } from "../../core/support/errors.js";
import { sha256 } from "../../core/support/hash.js";
import type { CopyContent } from "../../seeds/content/plain.js";

export async function render(copy: CopyContent): Promise<Buffer> {
  const bytes = await readFile(copy.path);
  if (sha256(bytes) === copy.sha256) return bytes;
  throw new McptestError("fixtures", `${copy.path} changed while it was read.`, "Run the command again.");
}
