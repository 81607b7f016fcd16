import { attach, edge, mail, messageIdOf } from "../builders.js";
import { lines } from "../content/plain.js";
import { zip } from "./archives.js";
import { invoicePdf, scannedPdf } from "./documents.js";
import { jpeg, png } from "./images.js";
import { report, slides, workbook } from "./office.js";
import { ayse, joerg, johanna, mailboxOf, max, priya, tomasz } from "./people.js";
import { euro, invoice } from "./solar-project.js";
import { mp3, mp4 } from "./sounds.js";
import { readings } from "./texts.js";

export const INBOX = "mcp-test-mail/INBOX";
export const SENT = "mcp-test-mail/Sent";

const me = mailboxOf(johanna);

export const mails = [
  mail("welcome-mail", INBOX, {
    about: "Plain text with no attachment",
    marker: "Torschwalbe",
    flags: "S",
    date: "2026-01-05T08:15:00Z",
    from: mailboxOf(max),
    to: [me],
    subject: "Willkommen",
    paragraphs: [
      "Liebe Johanna,",
      "willkommen im Vorstand! Dein Fach im Gartenhaus heißt Torschwalbe. Schlüssel und Kassenbuch bringe ich am Donnerstag mit.",
      "Viele Grüße\nMax",
    ],
  }),
  mail("invoice-mail", INBOX, {
    about: "Text and HTML with a text PDF and a scanned PDF; flagged and answered",
    marker: "Briefbachstelze",
    flags: "FRS",
    date: "2026-01-26T09:24:00Z",
    from: mailboxOf(joerg),
    to: [me],
    cc: [mailboxOf(max)],
    subject: "Rechnung",
    paragraphs: [
      "Sehr geehrte Frau Brückner,",
      `anbei erhalten Sie die Rechnung ${invoice.number} über ${euro(invoice.total)} und das unterschriebene Abnahmeprotokoll. Unser Zeichen: Briefbachstelze.`,
      `Mit freundlichen Grüßen\nJörg Müller\n${joerg.organization}`,
    ],
    html: true,
    attachments: [attach(invoicePdf), attach(scannedPdf)],
  }),
  edge(
    mail("unknown-charset-mail", INBOX, {
      about: "Bytes above 127 in the charset x-unknown, between ordinary mails; its ASCII words must survive",
      marker: "Zeichensalatstar",
      flags: "",
      date: "2026-03-12T03:07:00Z",
      from: { name: "Wetterstation", address: "station@amselgrund.example" },
      to: [{ name: "", address: me.address }],
      subject: "Frostwarnung",
      paragraphs: ["Station Zeichensalatstar meldet Frost.", "Bitte die Beete abdecken."],
      source: {
        format: "text",
        encoding: "latin1",
        text: lines(
          "From: Wetterstation <station@amselgrund.example>",
          `To: ${me.address}`,
          "Subject: Frostwarnung",
          `Message-ID: ${messageIdOf("unknown-charset-mail")}`,
          "Date: Thu, 12 Mar 2026 04:07:00 +0100",
          "MIME-Version: 1.0",
          "Content-Type: text/plain; charset=x-unknown",
          "Content-Transfer-Encoding: 8bit",
          "",
          "Station Zeichensalatstar meldet Frost.",
          "Au\xdfenf\xfchler: -3 \xb0C",
          "Bitte die Beete abdecken.",
        ),
      },
    }),
  ),
  mail("audio-mail", INBOX, {
    about: "An MP3",
    marker: "Ohrwurmeule",
    flags: "S",
    date: "2026-06-03T19:52:00Z",
    from: mailboxOf(tomasz),
    to: [me],
    subject: "Melodie fürs Sommerfest",
    paragraphs: ["Hallo Johanna,", "so fängt das Lied an. Es kommt ins Heft Ohrwurmeule.", "Tomasz"],
    attachments: [attach(mp3)],
  }),
  mail("photos-mail", INBOX, {
    about: "A JPEG and a PNG, with an emoji in the subject and umlauts in a file name",
    marker: "Albumalk",
    flags: "S",
    date: "2026-07-01T11:30:00Z",
    from: mailboxOf(ayse),
    to: [me, mailboxOf(max)],
    subject: "Fotos vom Gartenhaus 🌻",
    paragraphs: [
      "Hallo ihr zwei,",
      "hier sind das Foto und die Grafik für den Bericht. Mehr gibt es im Ordner Albumalk.",
      "Ayşe",
    ],
    html: true,
    attachments: [attach(jpeg, "Gartenhaus im Frühling.jpg"), attach(png)],
  }),
  mail("office-mail", INBOX, {
    about: "A Word document and an Excel workbook",
    marker: "Korrekturkranich",
    flags: "S",
    date: "2026-07-01T17:45:00Z",
    from: mailboxOf(max),
    to: [me],
    subject: "Halbjahresbericht und Kasse",
    paragraphs: [
      "Liebe Johanna,",
      "dein Bericht stimmt mit meiner Tabelle überein. Ich habe beides als Stand Korrekturkranich abgelegt.",
      "Max",
    ],
    attachments: [attach(report), attach(workbook)],
  }),
  mail("data-mail", INBOX, {
    about: "A ZIP and a CSV; unread",
    marker: "Datendommel",
    flags: "",
    date: "2026-07-02T07:05:00Z",
    from: mailboxOf(max),
    to: [me],
    subject: "Protokolle und Messwerte",
    paragraphs: [
      "Guten Morgen,",
      "für den Förderantrag fehlten noch diese beiden. Die Sicherung liegt auf dem Stick Datendommel.",
      "Max",
    ],
    attachments: [attach(zip), attach(readings)],
  }),
  mail("talk-mail", INBOX, {
    about: "A PowerPoint deck and an MP4, in English; unread",
    marker: "Lecternlark",
    flags: "",
    date: "2026-07-06T21:10:00Z",
    from: mailboxOf(priya),
    to: [me],
    subject: "Your slides and the time-lapse",
    paragraphs: [
      "Hi Johanna,",
      "Both played fine on our projector. I'm sending back the copies we'll use. You're on at six in the Lecternlark room.",
      "Best,\nPriya",
    ],
    html: true,
    attachments: [attach(slides), attach(mp4)],
  }),
  mail("reply-mail", SENT, {
    about: "A sent reply in the invoice's thread",
    marker: "Antwortammer",
    flags: "S",
    date: "2026-01-27T18:02:00Z",
    from: me,
    to: [mailboxOf(joerg)],
    inReplyTo: messageIdOf("invoice-mail"),
    subject: "Re: Rechnung",
    paragraphs: [
      "Lieber Herr Müller,",
      "vielen Dank! Herr Mustermann überweist Anfang Februar mit dem Vermerk Antwortammer.",
      `> anbei erhalten Sie die Rechnung ${invoice.number}`,
      "Herzliche Grüße\nJohanna Brückner",
    ],
  }),
];
