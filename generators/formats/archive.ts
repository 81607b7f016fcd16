import { buffer } from "node:stream/consumers";
import { TarArchive, ZipArchive } from "archiver";
import { gzipSync } from "fflate";
import type { ArchiveContent } from "../../seeds/content/archive.js";
import { FIXED_INSTANT } from "../../seeds/dates.js";

/** Nothing passes through Node's zlib, whose output differs between builds. */
export async function render({ container, members }: ArchiveContent): Promise<Buffer> {
  const archive = container === "zip" ? new ZipArchive({ store: true }) : new TarArchive();
  for (const { path, text } of members)
    archive.append(text, { name: path, date: FIXED_INSTANT, mode: 0o644 });
  const [bytes] = await Promise.all([buffer(archive), archive.finalize()]);
  return container === "zip" ? bytes : Buffer.from(gzipSync(bytes, { mtime: 0 }));
}
