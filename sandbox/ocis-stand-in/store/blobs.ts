import { createHash, randomUUID } from "node:crypto";
import { createReadStream, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Content } from "./records.js";

const BLOB_NAME = /^[0-9a-f-]{36}$/;

/** File contents, which never change once written. Their names on disk are random and never a client's. */
export class Blobs {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  list(): string[] {
    return readdirSync(this.folder).filter((name) => BLOB_NAME.test(name));
  }

  async write(source: AsyncIterable<Buffer>): Promise<Required<Content>> {
    const blob = randomUUID();
    const [sha1, md5] = [createHash("sha1"), createHash("md5")];
    let adler = 1;
    let size = 0;
    const file = await open(join(this.folder, blob), "wx", 0o600);
    try {
      for await (const chunk of source) {
        sha1.update(chunk);
        md5.update(chunk);
        adler = adler32(adler, chunk);
        size += chunk.length;
        await file.appendFile(chunk);
      }
    } catch (error) {
      this.remove(blob);
      throw error;
    } finally {
      await file.close();
    }
    const ADLER32 = adler.toString(16).padStart(8, "0");
    return { blob, size, checksums: { SHA1: sha1.digest("hex"), MD5: md5.digest("hex"), ADLER32 } };
  }

  /** Opens at once, so that a download outlives the deletion of its file. */
  read(blob: string, range?: { start: number; end: number }): Readable {
    const path = join(this.folder, blob);
    return createReadStream(path, { fd: openSync(path, "r"), ...range });
  }

  remove(blob: string): void {
    rmSync(join(this.folder, blob), { force: true });
  }
}

/** RFC 1950, section 8.2. Node's zlib does not export it. */
function adler32(previous: number, data: Buffer): number {
  const MODULUS = 65521;
  // Short enough that the sums stay small integers for V8.
  const RUN = 2048;
  let low = previous & 0xffff;
  let high = previous >>> 16;
  for (let start = 0; start < data.length; start += RUN) {
    const end = Math.min(start + RUN, data.length);
    for (let index = start; index < end; index++) {
      low += data[index] ?? 0;
      high += low;
    }
    low %= MODULUS;
    high %= MODULUS;
  }
  return high * 0x10000 + low;
}
