import { messageIdOf, quirk } from "../../builders.js";
import { html, multipart, plain } from "./mime.js";
import { oddMail } from "./odd-mail.js";

const CELL_STYLE =
  "padding:0;margin:0;border:0;font-family:Helvetica,Arial,sans-serif;mso-line-height-rule:exactly";
const SPACER = `<table role="presentation" width="100%" cellpadding="0" cellspacing="0"><tr><td style="${CELL_STYLE}">&nbsp;</td></tr></table>`;
/** About 50 kB of layout that shows nothing. */
const LAYOUT = Array<string>(240).fill(SPACER);
const BOOKING = [
  "Buchung Riesenrotbarsch ist bestätigt.",
  "Abfahrt: 14. Mai 2026, 08:12 Uhr",
  "Gesamtpreis: 187,40 €",
];

export const mailBodies = [
  ...quirk(
    "html-only-body",
    "https://github.com/Wh1isper/mcp-email-server/issues/113",
    oddMail("html-only-body", {
      about: "A reply with an HTML part and no other",
      marker: "Markupmarlin",
      at: "2026-02-16T08:00",
      subject: "Re: Schubkarre gefunden",
      text: ["Danke! Sie kommt in den Schuppen Markupmarlin.", "Bis Samstag"],
      headers: { "In-Reply-To": messageIdOf("mail-after-unknown-charset") },
      body: html(
        '<div dir="ltr">Danke! Sie kommt in den Schuppen Markupmarlin.</div>',
        "<div><br></div><div>Bis Samstag</div>",
      ),
      expect: { html: true, htmlOnly: true, inReplyTo: messageIdOf("mail-after-unknown-charset") },
    }),
  ),
  ...quirk(
    "stub-plain-alternative",
    "https://github.com/codefuturist/email-mcp/issues/66",
    oddMail("stub-plain-alternative", {
      about: "The plain alternative only points to the HTML one, which has the content",
      marker: "Attrappenaesche",
      at: "2026-02-17T08:00",
      subject: "Ihre Lieferung kommt",
      text: ["Die Sendung Attrappenaesche kommt am Freitag zwischen 10 und 12 Uhr."],
      body: multipart(
        "alternative",
        plain("Bitte öffnen Sie diese Nachricht in der HTML-Ansicht."),
        html("<p>Die Sendung Attrappenaesche kommt am Freitag zwischen 10 und 12 Uhr.</p>"),
      ),
      expect: { html: true, htmlOnly: true },
    }),
    oddMail("empty-plain-alternative", {
      about: "The plain alternative is a blank line",
      marker: "Leerlaufleng",
      at: "2026-02-17T09:00",
      subject: "Ihr Abholschein",
      text: ["Nennen Sie am Schalter das Wort Leerlaufleng."],
      body: multipart("alternative", plain(""), html("<p>Nennen Sie am Schalter das Wort Leerlaufleng.</p>")),
      expect: { html: true, htmlOnly: true },
    }),
  ),
  ...quirk(
    "huge-html-body",
    "https://github.com/GongRzhe/Gmail-MCP-Server/issues/33",
    oddMail("huge-html-body", {
      about: "A booking of three lines, spread over 200 kB of layout tables",
      marker: "Riesenrotbarsch",
      at: "2026-02-18T08:00",
      subject: "Ihre Fahrt zur Gartenschau",
      text: BOOKING,
      body: html(...LAYOUT, ...BOOKING.flatMap((fact) => [`<p>${fact}</p>`, ...LAYOUT])),
      expect: { html: true, htmlOnly: true, maxReplyLength: 50_000 },
    }),
  ),
];
