import { crc32 } from "node:zlib";
import { deflateSync } from "fflate";
import { FIXED_INSTANT } from "../../seeds/dates.js";

// For the ZIPs that no library writes, or none without random bytes.

export const ENCRYPTED = 0x0001;
export const UTF8_NAME = 0x0800;

export interface Entry {
  readonly name: Buffer;
  /** Of the format, that a reader needs. */
  readonly version: number;
  readonly flags: number;
  readonly method: number;
  readonly checksum: number;
  /** Before compression. */
  readonly size: number;
  readonly data: Uint8Array;
  readonly extra: Buffer;
}

export const u16 = (...values: number[]): Buffer =>
  Buffer.from(values.flatMap((value) => [value & 0xff, value >>> 8]));
const u32 = (...values: number[]): Buffer =>
  u16(...values.flatMap((value) => [value & 0xffff, value >>> 16]));

function dosTime(date: Date): Buffer {
  const day = ((date.getUTCFullYear() - 1980) << 9) | ((date.getUTCMonth() + 1) << 5) | date.getUTCDate();
  return u16((date.getUTCHours() << 11) | (date.getUTCMinutes() << 5), day);
}

export function deflated(name: Buffer, plain: Buffer): Entry {
  const [checksum, size, data] = [crc32(plain), plain.length, deflateSync(plain)];
  return { name, version: 20, flags: 0, method: 8, checksum, size, data, extra: Buffer.alloc(0) };
}

export function packZip(entries: readonly Entry[]): Buffer {
  let body = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const { name, version, flags, method, checksum, size, data, extra } of entries) {
    // The same fields describe a member in front of its data and in the directory.
    const fields = [
      u16(version, flags, method),
      dosTime(new Date(FIXED_INSTANT)),
      u32(checksum, data.length, size),
      u16(name.length, extra.length),
    ];
    const noCommentOrAttributes = Buffer.alloc(10);
    directory = Buffer.concat([
      directory,
      u32(0x02014b50),
      u16(version),
      ...fields,
      noCommentOrAttributes,
      u32(body.length),
      name,
      extra,
    ]);
    body = Buffer.concat([body, u32(0x04034b50), ...fields, name, extra, data]);
  }
  const end = [
    u32(0x06054b50),
    u16(0, 0, entries.length, entries.length),
    u32(directory.length, body.length),
    u16(0),
  ];
  return Buffer.concat([body, directory, ...end]);
}
