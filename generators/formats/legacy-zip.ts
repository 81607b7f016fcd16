import { macMetadataPathOf, type LegacyZipContent } from "../../seeds/content/archive.js";
import { encodeText } from "../parts/charsets.js";
import { deflated, packZip, type Entry } from "../parts/zip-file.js";

/** An AppleDouble file (RFC 1740) whose one entry is the Finder's 32 bytes of information. */
function appleDouble(): Buffer {
  const [magic, version, finderInfo, headerLength, infoLength] = [0x00051607, 0x00020000, 9, 38, 32];
  const bytes = Buffer.alloc(headerLength + infoLength);
  bytes.writeUInt32BE(magic, 0);
  bytes.writeUInt32BE(version, 4);
  bytes.write("Mac OS X".padEnd(16), 8);
  bytes.writeUInt16BE(1, 24);
  bytes.writeUInt32BE(finderInfo, 26);
  bytes.writeUInt32BE(headerLength, 30);
  bytes.writeUInt32BE(infoLength, 34);
  // The file's type and the program that made it.
  bytes.write("TEXTttxt", headerLength);
  return bytes;
}

export function render({ nameCharset, macMetadata, members }: LegacyZipContent): Buffer {
  const entry = (path: string, bytes: Buffer): Entry => deflated(encodeText(path, nameCharset), bytes);
  return packZip(
    members.flatMap((member) => [
      entry(member.path, Buffer.from(member.text)),
      ...(macMetadata ? [entry(macMetadataPathOf(member), appleDouble())] : []),
    ]),
  );
}
