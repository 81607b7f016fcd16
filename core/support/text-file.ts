import { createReadStream } from "node:fs";
import iconv from "iconv-lite";
import { McptestError, unlessMissing } from "./errors.js";
import { readFile, stat } from "./quick-fs.js";

export interface TextFile {
  /** Without its byte order mark. */
  readonly text: string;
  readonly encoding: "utf-8" | "utf-16le" | "utf-16be";
  readonly bom: boolean;
}

/** Reads no further than the limit, so that a huge file or an endless device is refused at once. */
export async function readLimited(path: string, limitBytes: number): Promise<Buffer> {
  const stats = await stat(path);
  // A reset reads several such files, and a stream takes four trips through the thread pool for each.
  if (stats.isFile() && stats.size > 0 && stats.size <= limitBytes) return readFile(path);
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of createReadStream(path, { end: limitBytes })) chunks.push(chunk as Buffer);
  } catch (error) {
    // A failed read, as of a folder, does not say which path it was.
    throw Object.assign(error as Error, { path });
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length <= limitBytes) return bytes;
  throw new McptestError(
    "config",
    `${path} is larger than the limit of ${limitBytes / 1024} KiB.`,
    "Check that this is the right file.",
  );
}

export async function readTextFile(path: string, limitBytes: number): Promise<TextFile> {
  return decodeText(await readLimited(path, limitBytes), path);
}

/** Undefined unless the bytes are valid in the charset. A byte order mark is dropped. */
export function decode(bytes: Buffer, charset: string = encodingOf(bytes)): string | undefined {
  const text = iconv.decode(bytes, charset, { stripBOM: false });
  // The library replaces or drops what it cannot read.
  const isValid = iconv.encode(text, charset).equals(bytes);
  return isValid ? text.replace(/^\uFEFF/, "") : undefined;
}

export function decodeText(bytes: Buffer, path: string): TextFile {
  const [text, encoding] = [decode(bytes), encodingOf(bytes)];
  if (text === undefined || text.includes("\0"))
    throw new McptestError("config", `${path} is not text in UTF-8 or UTF-16.`, "Save it as UTF-8.");
  return { text, encoding, bom: bytes.indexOf(iconv.encode("\uFEFF", encoding)) === 0 };
}

export function encodeText({ text, encoding, bom }: TextFile): Buffer {
  return iconv.encode(text, encoding, { addBOM: bom });
}

/** UTF-16 shows in its byte order mark, or in the zero byte of a first ASCII character. */
export function encodingOf([first, second]: Buffer): TextFile["encoding"] {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\n|\r/).length;
}

/** A small file that the config names under `setting`. */
export async function readNamedFile(setting: string, path: string): Promise<string> {
  const file = await unlessMissing(readTextFile(path, 1024 * 1024));
  if (file) return file.text;
  throw new McptestError("config", `${path} does not exist.`, `Correct \`${setting}\` in the config.`);
}
