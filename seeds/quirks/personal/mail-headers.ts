import { ayse, joerg, johanna } from "../../base/people.js";
import { quirk } from "../../builders.js";
import { utf8 } from "./mime.js";
import { oddMail } from "./odd-mail.js";

const withoutMessageId = (id: string, marker: string, subject: string): ReturnType<typeof oddMail> =>
  oddMail(id, {
    about: "One of three mails with the same sender and date, and no Message-ID",
    marker,
    at: "2026-02-12T06:00",
    subject,
    text: [`Der Sensor ${marker} hat sich gemeldet.`],
    headers: { "Message-ID": undefined },
    expect: { messageId: undefined },
  });

export const mailHeaders = [
  ...quirk(
    "encoded-word-splits-character",
    "https://github.com/neomutt/neomutt/issues/1015",
    oddMail("encoded-word-splits-character", {
      about: "A subject of two encoded words, with the two bytes of its ü on either side of the fold",
      marker: "Bruchbrasse",
      at: "2026-02-05T08:00",
      subject: "Neue Schlüssel für das Tor",
      text: ["Sie liegen im Fach Bruchbrasse."],
      headers: { Subject: "=?UTF-8?Q?Neue_Schl=C3?=\n =?UTF-8?Q?=BCssel_f=C3=BCr_das_Tor?=" },
      expect: { absent: ["=?UTF-8?", "\ufffd"] },
    }),
    oddMail("encoded-word-splits-emoji", {
      about: "The same in base64, with the fold in the middle of an emoji",
      marker: "Spaltsprotte",
      at: "2026-02-05T09:00",
      subject: "Ernte 🌻 im Süden",
      text: ["Das Beet Spaltsprotte ist so weit."],
      headers: { Subject: "=?UTF-8?B?RXJudGUg8J8=?=\n =?UTF-8?B?jLsgaW0gU8O8ZGVu?=" },
      expect: { absent: ["=?UTF-8?", "\ufffd"] },
    }),
    oddMail("encoded-words-in-two-charsets", {
      about: "A subject with plain text and encoded words in two charsets, as replies pile them up",
      marker: "Mischmakrele",
      at: "2026-02-05T10:00",
      subject: "AW: Gebühr von 5 € im März",
      text: ["Bitte mit dem Vermerk Mischmakrele überweisen."],
      headers: { Subject: "AW: =?iso-8859-1?Q?Geb=FChr_von_?=\n\t=?utf-8?q?5_=E2=82=AC_im_M=C3=A4rz?=" },
      expect: { absent: ["=?iso-8859-1?", "\ufffd"] },
    }),
    oddMail("unencoded-utf8-subject", {
      about: "A subject in raw UTF-8, with no encoded word",
      marker: "Rohkostrenke",
      at: "2026-02-05T11:00",
      subject: "Gießdienst über Ostern",
      text: ["Die Gruppe Rohkostrenke ist dran."],
      headers: { Subject: utf8("Gießdienst über Ostern") },
      expect: { absent: ["GieÃ", "\ufffd"] },
    }),
  ),
  ...quirk(
    "display-name-with-comma",
    "https://github.com/modoboa/modoboa/pull/4179",
    oddMail("display-name-with-comma", {
      about: "Two recipients written surname first: one comma is in quotes, the other in an encoded word",
      marker: "Kommakabeljau",
      at: "2026-02-06T08:00",
      subject: "Termin am Dach",
      text: ["Treffpunkt ist die Leiter Kommakabeljau."],
      headers: {
        To: `"Brueckner, Johanna" <${johanna.emails.home}>,\n =?UTF-8?Q?M=C3=BCller=2C_J=C3=B6rg?= <${joerg.emails.work}>`,
      },
      expect: {
        to: [
          { name: "Brueckner, Johanna", address: johanna.emails.home },
          { name: "Müller, Jörg", address: joerg.emails.work },
        ],
        absent: ["=2C"],
      },
    }),
    oddMail("display-name-with-quotes", {
      about: "A recipient whose quoted name holds escaped quotes, a semicolon and another address",
      marker: "Zitatzander",
      at: "2026-02-06T09:00",
      subject: "Saatgut abholen",
      text: ["Die Kiste Zitatzander steht bereit."],
      headers: { To: `"Ayse \\"Bienen\\" Y.; imkerei@example.org" <${ayse.emails.home}>` },
      expect: { to: [{ name: 'Ayse "Bienen" Y.; imkerei@example.org', address: ayse.emails.home }] },
    }),
  ),
  ...quirk(
    "empty-group-recipient",
    "https://github.com/fmbiete/Z-Push-contrib/issues/199",
    oddMail("empty-group-recipient", {
      about: "Sent only as a blind copy: To is a group with nobody in it",
      marker: "Blindkopiebutt",
      at: "2026-02-09T08:00",
      subject: "Rundbrief im Februar",
      text: ["Die Ausgabe Blindkopiebutt geht an alle Mitglieder."],
      headers: { To: "undisclosed-recipients:;" },
      expect: { to: [], absent: ["undisclosed-recipients@", "MISSING_DOMAIN"] },
    }),
    oddMail("named-group-recipient", {
      about: "To is a named group of two",
      marker: "Schwarmschleie",
      at: "2026-02-09T09:00",
      subject: "Nur an den Vorstand",
      text: ["Der Entwurf Schwarmschleie bleibt unter uns."],
      headers: { To: `Vorstand: ${johanna.emails.home}, ${ayse.emails.home};` },
      expect: { to: [johanna, ayse].map(({ emails }) => ({ name: "", address: emails.home })) },
    }),
  ),
  ...quirk(
    "date-header-missing",
    "https://github.com/kdeldycke/mail-deduplicate/issues/954",
    oddMail("date-header-missing", {
      about: "The only mail of its folder with no Date header",
      marker: "Zeitloszackenbarsch",
      at: "2026-02-10T08:00",
      subject: "Scan vom Kopierer",
      text: ["Der Auftrag Zeitloszackenbarsch ist fertig."],
      headers: { Date: undefined },
      expect: { date: undefined, absent: ["Invalid Date", "1970-01-01"] },
    }),
  ),
  ...quirk(
    "date-header-nonstandard",
    "https://github.com/MailCore/mailcore2/issues/1270",
    oddMail("date-header-nonstandard", {
      about: "A date as C's asctime prints it, with the year last and no zone",
      marker: "Uhrwerkukelei",
      at: "2026-02-11T12:00",
      subject: "Bericht des Wechselrichters",
      text: ["Der Strang Uhrwerkukelei liefert wieder."],
      headers: { Date: "Wed Feb 11 12:00:00 2026" },
      expect: { date: undefined, statedDay: "2026-02-11", absent: ["Invalid Date", "1970-01-01"] },
    }),
    oddMail("date-header-iso", {
      about: "A date in ISO 8601, which mail does not allow",
      marker: "Normnase",
      at: "2026-02-11T12:30",
      subject: "Bericht der Wetterstation",
      text: ["Der Mast Normnase meldet Windstille."],
      headers: { Date: "2026-02-11T12:30:00Z" },
      expect: { date: undefined, statedDay: "2026-02-11", absent: ["Invalid Date", "1970-01-01"] },
    }),
    oddMail("date-header-obsolete", {
      about: "A date in the old but valid form: a year of two digits, no seconds and the zone EST",
      marker: "Urzeitstoer",
      at: "2026-02-11T13:00",
      subject: "Nachricht aus New York",
      text: ["Das Dachbeet Urzeitstoer liegt unter Schnee."],
      headers: { Date: "11 Feb 26 08:00 EST" },
    }),
    oddMail("date-header-with-comment", {
      about: "A folded date with a half-hour offset and a comment, on the next day by its own clock",
      marker: "Monsunmaraene",
      at: "2026-02-11T20:00",
      subject: "Nachricht aus Pune",
      text: ["Die Samen Monsunmaraene sind unterwegs."],
      headers: { Date: "Thu, 12 Feb 2026\n 01:30:00 +0530 (India Standard Time)" },
    }),
  ),
  ...quirk(
    "message-id-missing",
    "https://github.com/djcb/mu/issues/1513",
    withoutMessageId("message-id-missing", "Nordbeetneunauge", "Feuchte im Nordbeet"),
    withoutMessageId("message-id-missing-second", "Ostbeetorfe", "Feuchte im Ostbeet"),
    withoutMessageId("message-id-missing-third", "Westbeetwittling", "Feuchte im Westbeet"),
  ),
];
