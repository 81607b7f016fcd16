import type { Content } from "../../content/index.js";
import type { Attachment } from "../../content/mail.js";
import { lines, type JoinedContent, type TextContent } from "../../content/plain.js";

/** A MIME entity. Its body ends with a line break. */
export interface Part {
  readonly headers: readonly string[];
  readonly body: JoinedContent["parts"];
}

/** Lines in which each character is one byte. */
export function bytes(...rows: string[]): TextContent {
  return { format: "text", encoding: "latin1", text: lines(...rows) };
}

/** The UTF-8 bytes of a text, for `bytes`. */
export function utf8(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** The rows are bytes, already in this charset and transfer encoding. */
export function textPart(type: string, transferEncoding: string, ...rows: string[]): Part {
  return {
    headers: [`Content-Type: text/${type}`, `Content-Transfer-Encoding: ${transferEncoding}`],
    body: [bytes(...rows)],
  };
}

export function plain(...paragraphs: string[]): Part {
  return textPart("plain; charset=utf-8", "8bit", utf8(paragraphs.join("\n\n")));
}

export function html(...rows: string[]): Part {
  return textPart(
    "html; charset=utf-8",
    "8bit",
    utf8(["<html><body>", ...rows, "</body></html>"].join("\n")),
  );
}

export function base64Part({ content }: Attachment, ...headers: string[]): Part {
  return {
    headers: [...headers, "Content-Transfer-Encoding: base64"],
    body: [{ base64: content, lineBreak: "\n" }, bytes("")],
  };
}

/** An attachment with the headers that every reader knows. */
export function attached(attachment: Attachment): Part {
  const { name, mediaType } = attachment;
  return base64Part(
    attachment,
    `Content-Type: ${mediaType}; name="${name}"`,
    `Content-Disposition: attachment; filename="${name}"`,
  );
}

export function multipart(subtype: string, ...parts: Part[]): Part {
  const boundary = `=_${subtype}_part`;
  return {
    headers: [`Content-Type: multipart/${subtype}; boundary="${boundary}"`],
    body: [
      // The line break before a boundary belongs to the boundary, so each part keeps its own last one.
      ...parts.flatMap(({ headers, body }) => [bytes(`--${boundary}`, ...headers, ""), ...body, bytes("")]),
      bytes(`--${boundary}--`),
    ],
  };
}

export function entity({ headers, body }: Part): Content {
  return { format: "joined", parts: [bytes(...headers, ""), ...body] };
}
