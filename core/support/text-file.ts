import { createReadStream } from "node:fs";
import { unlessMissing, McptestError } from "./errors.js";

export interface TextFile {
  /** Without its byte order mark. */
  readonly text: string;
  readonly encoding: "utf-8" | "utf-16le" | "utf-16be";
  readonly bom: boolean;
}

/** Reads no further than the limit, so that a huge file or an endless device is refused at once. */
export async function readLimited(path: string, limitBytes: number): Promise<Buffer> {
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

export function decodeText(bytes: Buffer, path: string): TextFile {
  const encoding = encodingOf(bytes);
  let text: string | undefined;
  try {
    text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    text = undefined;
  }
  if (text === undefined || text.includes("\0")) {
    throw new McptestError("config", `${path} is not text in UTF-8 or UTF-16.`, "Save it as UTF-8.");
  }
  const bom = text.startsWith("\uFEFF");
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

export function encodeText({ text, encoding, bom }: TextFile): Buffer {
  const whole = bom ? `\uFEFF${text}` : text;
  if (encoding === "utf-8") return Buffer.from(whole);
  const bytes = Buffer.from(whole, "utf16le");
  return encoding === "utf-16le" ? bytes : bytes.swap16();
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
