import type { Expect } from "../../core/manifest/expect/index.js";
import {
  expectArchive,
  expectLegacyZip,
  type ArchiveContent,
  type LegacyZipContent,
  type ProtectedZipContent,
} from "./archive.js";
import { expectEvent, expectTask, type EventContent, type TaskContent } from "./calendar.js";
import { expectContact, type ContactContent } from "./contact.js";
import {
  expectDocx,
  expectPdf,
  expectScannedPdf,
  type DocxContent,
  type PdfContent,
  type ScannedPdfContent,
} from "./document.js";
import { expectImage, expectTextImage, type ImageContent, type TextImageContent } from "./image.js";
import { expectMail, type MailContent } from "./mail.js";
import {
  expectText,
  type CopyContent,
  type EncodedTextContent,
  type JoinedContent,
  type NoiseContent,
  type TextContent,
} from "./plain.js";
import { expectPptx, type PptxContent } from "./presentation.js";
import { expectSound, type RecordingContent, type WavContent } from "./sound.js";
import { expectXlsx, type XlsxContent } from "./spreadsheet.js";

/** Plain data that describes some bytes. It may hold other content, as a mail holds its attachments. */
export type Content =
  | TextContent
  | EncodedTextContent
  | NoiseContent
  | JoinedContent
  | CopyContent
  | ImageContent
  | TextImageContent
  | WavContent
  | RecordingContent
  | PdfContent
  | ScannedPdfContent
  | DocxContent
  | XlsxContent
  | PptxContent
  | ArchiveContent
  | ProtectedZipContent
  | LegacyZipContent
  | MailContent
  | EventContent
  | TaskContent
  | ContactContent;

/** The answer key comes from the description alone, so a faulty generator cannot agree with itself. */
export function expectationOf(content: Content): Expect {
  switch (content.format) {
    case "text":
    case "encoded-text":
      return expectText(content);
    case "noise":
    case "copy":
      return { type: "binary", size: content.size };
    case "joined":
      throw new Error("Joined content needs an `expect` of its own.");
    case "image":
      return expectImage(content);
    case "text-image":
      return expectTextImage(content);
    case "wav":
    case "recording":
      return expectSound(content);
    case "pdf":
      return expectPdf(content);
    case "scanned-pdf":
      return expectScannedPdf(content);
    case "docx":
      return expectDocx(content);
    case "xlsx":
      return expectXlsx(content);
    case "pptx":
      return expectPptx(content);
    case "archive":
    case "protected-zip":
      return expectArchive(content);
    case "legacy-zip":
      return expectLegacyZip(content);
    case "mail":
      return expectMail(content);
    case "event":
      return expectEvent(content);
    case "task":
      return expectTask(content);
    case "contact":
      return expectContact(content);
  }
}
