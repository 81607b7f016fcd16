// Turns bytes into MCP content. The manifest stands in for the parsers of documents, by the bytes' checksum.
import { createHash } from "node:crypto";
import { FAULT, env, items } from "./shared.mjs";

const DOCUMENTS = ["pdf", "document", "spreadsheet", "presentation", "archive"];
const TEXTS = ["text", "data", "markup", "contact", "event"];

function itemWith(bytes) {
  const sum = createHash("sha256").update(bytes).digest("hex");
  return items.find(({ sha256 }) => sha256 === sum);
}

function leavesOf(value) {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(leavesOf) : [String(value)];
}

/** What an index without OCR holds of a file. */
export function textOf(bytes) {
  const { expect = { type: "text" } } = itemWith(bytes) ?? {};
  if (TEXTS.includes(expect.type)) return bytes.toString(FAULT === "latin-1" ? "latin1" : "utf8");
  const hasText = DOCUMENTS.includes(expect.type) && !expect.password && expect.textLayer !== false;
  const leaves = hasText ? leavesOf(expect) : [];
  return (FAULT === "half-text" ? leaves.slice(0, leaves.length / 2) : leaves).join("\n");
}

export async function contentOf(bytes) {
  const { expect = { type: "text" }, mediaType: mimeType } = itemWith(bytes) ?? {};
  if (bytes.length > 10 * 2 ** 20) throw new Error("The file is too large");
  if (expect.password) throw new Error("The file is encrypted");
  const data = (FAULT === "cuts-bytes" ? bytes.subarray(0, 200) : bytes).toString("base64");
  const resource = [{ type: "resource", resource: { uri: "file:///download", mimeType, blob: data } }];
  if (TEXTS.includes(expect.type)) return textOf(bytes);
  if (FAULT === "raw-bytes") return resource;
  if (expect.textLayer === false) return scanOf(bytes, expect);
  if (DOCUMENTS.includes(expect.type)) return textOf(bytes);
  return ["image", "audio"].includes(expect.type) ? [{ type: expect.type, mimeType, data }] : resource;
}

async function scanOf(bytes, { ocrText, pages }) {
  if (FAULT === "no-ocr") return "";
  if (env.SCANS !== "images") return ocrText.join("\n");
  const { default: sharp } = await import("sharp");
  const blank = { create: { width: 600, height: 800, channels: 3, background: "white" } };
  const images = [];
  // Each page of the scan is one embedded JPEG.
  for (let start = 0; images.length < pages; start++) {
    start = bytes.indexOf("\xff\xd8\xff", start, "latin1");
    const page = await sharp(FAULT === "blank-pages" ? blank : bytes.subarray(start))
      .png()
      .toBuffer();
    const data = (FAULT === "cuts-bytes" ? page.subarray(0, 200) : page).toString("base64");
    images.push({ type: "image", mimeType: "image/png", data });
  }
  return images;
}
