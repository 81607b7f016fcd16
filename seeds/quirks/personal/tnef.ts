import type { TextContent } from "../../content/plain.js";

// The numbers are those of Microsoft's specification MS-OXTNEF.
const SIGNATURE = 0x223e9f78;
const LEVEL = { message: 1, attachment: 2 };
const ATTRIBUTE = {
  version: 0x00089006,
  codePage: 0x00069007,
  messageClass: 0x00078008,
  rendering: 0x00069002,
  title: 0x00018010,
  data: 0x0006800f,
};

function littleEndian(size: 1 | 2 | 4, ...values: number[]): Buffer {
  const buffer = Buffer.alloc(size * values.length);
  values.forEach((value, index) => buffer.writeUIntLE(value, index * size, size));
  return buffer;
}

function attribute(level: number, id: number, ...pieces: Buffer[]): Buffer {
  const value = Buffer.concat(pieces);
  const checksum = value.reduce((sum, byte) => sum + byte, 0) % 0x10000;
  return Buffer.concat([
    littleEndian(1, level),
    littleEndian(4, id, value.length),
    value,
    littleEndian(2, checksum),
  ]);
}

/** A winmail.dat with one text file in it. The name is ASCII. */
export function tnef(name: string, { text, encoding }: TextContent): TextContent {
  const [key, asFile, notInBody] = [1, 1, 0xffffffff];
  const stream = Buffer.concat([
    littleEndian(4, SIGNATURE),
    littleEndian(2, key),
    attribute(LEVEL.message, ATTRIBUTE.version, littleEndian(4, 0x10000)),
    attribute(LEVEL.message, ATTRIBUTE.codePage, littleEndian(4, 1252, 0)),
    attribute(LEVEL.message, ATTRIBUTE.messageClass, Buffer.from("IPM.Microsoft Mail.Note\0")),
    attribute(
      LEVEL.attachment,
      ATTRIBUTE.rendering,
      littleEndian(2, asFile),
      littleEndian(4, notInBody, 0, 0),
    ),
    attribute(LEVEL.attachment, ATTRIBUTE.title, Buffer.from(`${name}\0`)),
    attribute(LEVEL.attachment, ATTRIBUTE.data, Buffer.from(text, encoding)),
  ]);
  return { format: "text", encoding: "latin1", text: stream.toString("latin1") };
}
