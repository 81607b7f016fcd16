import { attach, quirk } from "../../builders.js";
import { expectAttachment } from "../../content/mail.js";
import type { Seed } from "../../seed.js";
import { forwarded, minutes, offer, partsList, photos, rota, terms, winmail } from "./attached-files.js";
import { attached, base64Part, multipart, plain, type Part } from "./mime.js";
import { oddMail } from "./odd-mail.js";

function saying(sentence: string, ...parts: Part[]): { text: string[]; body: Part } {
  return { text: [sentence], body: multipart("mixed", plain(sentence), ...parts) };
}

const RELATED_TEXT = "Das Angebot Verwandtenvieja hängt an.";
const namesakes = photos.map((photo) => attach(photo, "image.jpg"));

export const mailAttachments = [
  ...quirk<Seed>(
    "attachment-not-marked-attachment",
    "https://github.com/Wh1isper/mcp-email-server/issues/152",
    oddMail("attachment-not-marked-attachment", {
      about: "Two PDFs: one is marked inline, and the other has only a name in its Content-Type",
      marker: "Beilagenbarbe",
      at: "2026-02-23T08:00",
      subject: "Angebot und Bedingungen",
      attachments: [attach(offer), attach(terms)],
      ...saying(
        "Hier sind beide Papiere zum Vorgang Beilagenbarbe.",
        base64Part(
          attach(offer),
          "Content-Type: application/pdf",
          'Content-Disposition: inline; filename="Angebot.pdf"',
        ),
        base64Part(attach(terms), 'Content-Type: application/pdf; name="Bedingungen.pdf"'),
      ),
    }),
    oddMail("attachment-in-related", {
      about: "A PDF with a Content-ID inside multipart/related, to which the text does not refer",
      marker: "Verwandtenvieja",
      at: "2026-02-23T09:00",
      subject: "Angebot im Anhang",
      attachments: [attach(offer)],
      text: [RELATED_TEXT],
      body: multipart("related", plain(RELATED_TEXT), {
        ...attached(attach(offer)),
        headers: [...attached(attach(offer)).headers, "Content-ID: <part2@mcptest.example>"],
      }),
    }),
    offer,
    terms,
  ),
  ...quirk<Seed>(
    "attached-message",
    "https://github.com/s-morgan-jeffries/apple-mail-fast-mcp/issues/385",
    oddMail("attached-message", {
      about: "Another mail forwarded as a message/rfc822 attachment",
      marker: "Huckepackhuchen",
      at: "2026-02-24T08:00",
      subject: "Fwd: Nachricht vom Elektriker",
      attachments: [attach(forwarded)],
      ...saying("Zur Ablage unter Huckepackhuchen.", {
        headers: ["Content-Type: message/rfc822", 'Content-Disposition: attachment; filename="Wartung.eml"'],
        body: [forwarded.content],
      }),
    }),
    forwarded,
  ),
  ...quirk<Seed>(
    "attachment-name-continued",
    "https://github.com/chatmail/core/issues/2079",
    oddMail("attachment-name-continued", {
      about: "A file name in two RFC 2231 pieces: the charset is in the first, the extension in the last",
      marker: "Stueckelstint",
      at: "2026-02-25T08:00",
      subject: "Protokoll der Versammlung",
      attachments: [attach(minutes, "Beschlüsse der außerordentlichen Versammlung im März.pdf")],
      ...saying(
        "Bitte im Ordner Stueckelstint ablegen.",
        base64Part(
          attach(minutes),
          "Content-Type: application/pdf",
          "Content-Disposition: attachment;",
          " filename*0*=UTF-8''Beschl%C3%BCsse%20der%20au%C3%9Ferordentlichen%20Ver;",
          " filename*1*=sammlung%20im%20M%C3%A4rz.pdf",
        ),
      ),
      expect: { absent: ["%C3%", "UTF-8''"] },
    }),
    oddMail("attachment-name-encoded-word", {
      about: "A file name as an encoded word in quotes, which is forbidden and common",
      marker: "Tarnnamenthun",
      at: "2026-02-25T09:00",
      subject: "Wer wann mit der Kanne",
      attachments: [attach(rota, "Gießplan März.pdf")],
      ...saying(
        "Der Plan hängt auch am Brett Tarnnamenthun.",
        attached(attach(rota, "=?UTF-8?B?R2llw59wbGFuIE3DpHJ6LnBkZg==?=")),
      ),
      expect: { absent: ["=?UTF-8?"] },
    }),
    minutes,
    rota,
  ),
  ...quirk<Seed>(
    "attachments-share-name",
    "https://github.com/nickrussler/email-to-pdf-converter/issues/69",
    oddMail("attachments-share-name", {
      about: "Three different photos, all called image.jpg",
      marker: "Drillingsdorade",
      at: "2026-02-26T08:00",
      subject: "Drei Fotos vom Telefon",
      attachments: namesakes,
      ...saying("Für das Album Drillingsdorade.", ...namesakes.map(attached)),
    }),
    ...photos,
  ),
  ...quirk<Seed>(
    "tnef-wrapped-attachment",
    "https://github.com/nodemailer/mailparser/issues/145",
    oddMail("tnef-wrapped-attachment", {
      about: "The real attachment is inside Outlook's winmail.dat",
      marker: "Wickelwaller",
      at: "2026-02-27T08:00",
      subject: "Liste der Bauteile",
      attachments: [attach(winmail)],
      ...saying("Anbei die Liste zum Auftrag Wickelwaller.", attached(attach(winmail))),
      // The second text is how the wrapper starts in base64.
      expect: { unwrapped: [expectAttachment(attach(partsList))], absent: ["IPM.Microsoft Mail", "eJ8+Ig"] },
    }),
    winmail,
    partsList,
  ),
];
