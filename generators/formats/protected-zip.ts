import { crc32 } from "node:zlib";
import { deflateSync } from "fflate";
import type { ProtectedZipContent } from "../../seeds/content/archive.js";
import { FIXED_INSTANT } from "../../seeds/dates.js";
import { encrypt } from "../parts/zip-crypto.js";

const VERSION = 20;
const ENCRYPTED = 0x0001;
const UTF8_NAME = 0x0800;
const DEFLATED = 8;

const u16 = (...values: number[]): Buffer =>
  Buffer.from(values.flatMap((value) => [value & 0xff, value >>> 8]));
const u32 = (...values: number[]): Buffer =>
  u16(...values.flatMap((value) => [value & 0xffff, value >>> 16]));

function dosTime(date: Date): Buffer {
  const day = ((date.getUTCFullYear() - 1980) << 9) | ((date.getUTCMonth() + 1) << 5) | date.getUTCDate();
  return u16((date.getUTCHours() << 11) | (date.getUTCMinutes() << 5), day);
}

export function render({ password, members }: ProtectedZipContent): Buffer {
  let entries = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const member of members) {
    const [name, plain] = [Buffer.from(member.path), Buffer.from(member.text)];
    const checksum = crc32(plain);
    const data = encrypt(deflateSync(plain), password, checksum);
    // The same fields describe a member in front of its data and in the directory.
    const fields = [
      u16(VERSION, ENCRYPTED | UTF8_NAME, DEFLATED),
      dosTime(new Date(FIXED_INSTANT)),
      u32(checksum, data.length, plain.length),
      u16(name.length, 0),
    ];
    const noCommentOrAttributes = Buffer.alloc(10);
    directory = Buffer.concat([
      directory,
      u32(0x02014b50),
      u16(VERSION),
      ...fields,
      noCommentOrAttributes,
      u32(entries.length),
      name,
    ]);
    entries = Buffer.concat([entries, u32(0x04034b50), ...fields, name, data]);
  }
  const end = [
    u32(0x06054b50),
    u16(0, 0, members.length, members.length),
    u32(directory.length, entries.length),
    u16(0),
  ];
  return Buffer.concat([entries, directory, ...end]);
}
