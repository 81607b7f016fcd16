import { createCipheriv, createHash, createHmac, pbkdf2Sync } from "node:crypto";
import { u16, type Entry } from "./zip-file.js";

// WinZip's AES-256 in its form AE-2, which 7-Zip writes too.

const [KEY, BLOCK, SALT, VERIFIER, SIGNATURE] = [32, 16, 16, 2, 10];

/** Node's counter mode counts big-endian, and this one little-endian, from 1. */
function keyStream(key: Buffer, length: number): Buffer {
  const counters = Buffer.alloc(Math.ceil(length / BLOCK) * BLOCK);
  for (let block = 0; block * BLOCK < length; block++) counters.writeUInt32LE(block + 1, block * BLOCK);
  return createCipheriv("aes-256-ecb", key, null).update(counters);
}

export function encryptWithAes(entry: Entry, password: string): Entry {
  // From the content and not by chance, so that the bytes are the same on every run.
  const salt = createHash("sha256").update(entry.name).update(entry.data).digest().subarray(0, SALT);
  const keys = pbkdf2Sync(password, salt, 1000, 2 * KEY + VERIFIER, "sha1");
  const stream = keyStream(keys.subarray(0, KEY), entry.data.length);
  const secret = entry.data.map((byte, index) => byte ^ stream.readUInt8(index));
  const signature = createHmac("sha1", keys.subarray(KEY, 2 * KEY))
    .update(secret)
    .digest();
  return {
    ...entry,
    version: 51,
    method: 99,
    // The signature takes its place.
    checksum: 0,
    data: Buffer.concat([salt, keys.subarray(2 * KEY), secret, signature.subarray(0, SIGNATURE)]),
    // The field's id and length, AE-2, 256 bits, and the compression under the cipher.
    extra: Buffer.concat([u16(0x9901, 7, 2), Buffer.from("AE\x03"), u16(entry.method)]),
  };
}
