import MailComposer from "nodemailer/lib/mail-composer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import { sha256 } from "../../core/support/hash.js";
import { escapeXml } from "../../core/support/xml.js";
import type { EventContent } from "../../seeds/content/calendar.js";
import type { MailContent } from "../../seeds/content/mail.js";
import type { BytesOf } from "../bytes-of.js";

/** Unlike XML, HTML takes control characters as they are, and reads &#133; as an ellipsis. */
function escapeHtml(text: string): string {
  return text.replace(/[&<>"\n]/g, escapeXml);
}

/** The composer leaves ASCII as it is, though a reader would trim it, decode it, or meet too long a line. */
function subjectOf(text: string): string {
  return /^\s|\s$|[ \t]{2}|=\?|[!-~]{69}/.test(text) ? encodeWord(text, "B", 52) : text;
}

function htmlOf(paragraphs: readonly string[]): string {
  const body = paragraphs.map((paragraph) => `<p>${escapeHtml(paragraph)}</p>\n`);
  return `<!doctype html>\n<html>\n<body style="font-family: sans-serif">\n${body.join("")}</body>\n</html>\n`;
}

async function requestFor(event: EventContent, bytesOf: BytesOf): Promise<object> {
  return {
    contentType: "text/calendar; charset=utf-8; method=REQUEST",
    // Its lines have to keep their CRLF.
    contentTransferEncoding: "base64",
    content: (await bytesOf(event)).toString().replace("VERSION:2.0\r\n", "$&METHOD:REQUEST\r\n"),
  };
}

export async function render(mail: MailContent, bytesOf: BytesOf): Promise<Buffer> {
  const { messageId, inReplyTo, from, to, cc = [], subject, paragraphs, attachments = [] } = mail;
  const composer = new MailComposer({
    messageId,
    inReplyTo,
    references: inReplyTo,
    date: new Date(mail.date),
    from,
    to: [...to],
    cc: [...cc],
    subject: subjectOf(subject),
    text: `${paragraphs.join("\n\n")}\n`,
    html: mail.html ? htmlOf(paragraphs) : undefined,
    alternatives: mail.invitation && [await requestFor(mail.invitation, bytesOf)],
    attachments: await Promise.all(
      attachments.map(async ({ name, mediaType, content }) => ({
        filename: name,
        contentType: mediaType,
        // Any other encoding would let a text file's line ends change on the way.
        contentTransferEncoding: "base64" as const,
        content: await bytesOf(content),
      })),
    ),
    baseBoundary: sha256(messageId).slice(0, 16),
    // As a delivery agent stores it in a Maildir.
    newline: "unix",
  });
  return composer.compile().build();
}
