import type { ContentBlock } from "@modelcontextprotocol/server";
import { fileTypeFromBuffer } from "file-type";
import { lookup } from "mime-types";
import type { Limits } from "../config.js";
import { messageOf } from "../refusal.js";
import { OFFICE_READERS } from "./office.js";
import { decodeText } from "./text.js";

export interface File {
  readonly name: string;
  readonly uri: string;
  readonly bytes: Uint8Array;
  readonly firstPage: number;
}

/** What models take as an image. */
const VIEWABLE = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/** The marks that begin an encrypted ZIP entry and name the stream of an encrypted Office file. */
const ZIP_ENCRYPTED = { offset: 6, bit: 1 };
const OFFICE_ENCRYPTED = Buffer.from("EncryptedPackage", "utf16le");

// The OCR engine would keep this process alive after the server has gone.
process.once("disconnect", () => process.exit());

export async function convert(file: File & { limits: Limits }): Promise<ContentBlock[]> {
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  try {
    return await blocksOf(file, bytes);
  } catch (error) {
    throw new Error(`"${file.name}" cannot be read. ${messageOf(error)}`, { cause: error });
  }
}

async function blocksOf(file: File & { limits: Limits }, bytes: Buffer): Promise<ContentBlock[]> {
  // Names lie, so the bytes decide where they can.
  const detected = (await fileTypeFromBuffer(bytes).catch(() => undefined))?.mime;
  const mimeType = detected ?? (lookup(file.name) || "application/octet-stream");

  if (detected && VIEWABLE.includes(detected))
    return [{ type: "image", mimeType, data: bytes.toString("base64") }];
  if (detected === "application/pdf")
    return (await import("./pdf.js")).readPdf(bytes, file.firstPage, file.limits);
  if (isEncrypted(bytes, detected)) throw new Error("It is encrypted, and needs a password.");
  const text = (await OFFICE_READERS[mimeType]?.(bytes)) ?? decodeText(bytes);
  if (text !== undefined) return [{ type: "text", text: text || "The document has no text." }];
  return [{ type: "resource", resource: { uri: file.uri, mimeType, blob: bytes.toString("base64") } }];
}

function isEncrypted(bytes: Buffer, type: string | undefined): boolean {
  if (type === "application/zip") return ((bytes[ZIP_ENCRYPTED.offset] ?? 0) & ZIP_ENCRYPTED.bit) !== 0;
  return type === "application/x-cfb" && bytes.includes(OFFICE_ENCRYPTED);
}
