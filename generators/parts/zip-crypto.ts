import { crc32 } from "node:zlib";

// The traditional ZIP cipher (APPNOTE 6.1). It is weak, but it is what `zip -P` writes and every reader opens.

/** One step of the CRC, without the inversions before and after. */
function crcStep(crc: number, byte: number): number {
  return ~crc32(Uint8Array.of(byte), ~crc >>> 0) >>> 0;
}

/** `checksum` is the CRC-32 of the member before compression, by which a reader recognises a wrong password. */
export function encrypt(data: Uint8Array, password: string, checksum: number): Uint8Array {
  let [key0, key1, key2] = [0x12345678, 0x23456789, 0x34567890];
  const absorb = (byte: number): void => {
    key0 = crcStep(key0, byte);
    key1 = (Math.imul(key1 + (key0 & 0xff), 134775813) + 1) >>> 0;
    key2 = crcStep(key2, key1 >>> 24);
  };
  Buffer.from(password).forEach(absorb);

  // Libraries fill this header with random bytes, which is why none of them is used here.
  const header = Buffer.alloc(12);
  header.writeUInt32LE(checksum, 8);
  return Uint8Array.from(Buffer.concat([header, data]), (byte) => {
    const state = (key2 & 0xffff) | 2;
    absorb(byte);
    return byte ^ (Math.imul(state, state ^ 1) >>> 8);
  });
}
