import type { ProtectedZipContent } from "../../seeds/content/archive.js";
import { encryptWithAes } from "../parts/zip-aes.js";
import { encrypt } from "../parts/zip-crypto.js";
import { deflated, ENCRYPTED, packZip, UTF8_NAME } from "../parts/zip-file.js";

export function render({ password, cipher, members }: ProtectedZipContent): Buffer {
  const entries = members.map(({ path, text }) => {
    const entry = { ...deflated(Buffer.from(path), Buffer.from(text)), flags: ENCRYPTED | UTF8_NAME };
    if (cipher === "aes-256") return encryptWithAes(entry, password);
    return { ...entry, data: encrypt(entry.data, password, entry.checksum) };
  });
  return packZip(entries);
}
