import mime from "mime";
import type { Content } from "../../seeds/content/index.js";

/** The type that a seeded file of this format has. */
export function mediaTypeOf(content: Content): string {
  return mime.getType(extensionOf(content)) ?? "application/octet-stream";
}

function extensionOf(content: Content): string {
  switch (content.format) {
    case "text":
    case "encoded-text":
      return "txt";
    case "noise":
    case "joined":
    case "copy":
      return "bin";
    case "image":
      return content.encoding;
    case "text-image":
      return content.look === "photo" ? "jpeg" : "png";
    case "recording":
    case "archive":
      return content.container;
    case "protected-zip":
    case "legacy-zip":
      return "zip";
    case "scanned-pdf":
      return "pdf";
    case "mail":
      return "eml";
    case "event":
    case "task":
      return "ics";
    case "contact":
      return "vcard";
    case "wav":
    case "pdf":
    case "docx":
    case "xlsx":
    case "pptx":
      return content.format;
  }
}
