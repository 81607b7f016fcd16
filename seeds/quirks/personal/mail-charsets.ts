import { quirk } from "../../builders.js";
import { textPart, utf8 } from "./mime.js";
import { oddMail } from "./odd-mail.js";

const REPLACEMENT_CHARACTER = "\ufffd";

export const mailCharsets = [
  ...quirk(
    "unknown-charset-label",
    "https://github.com/scanner/asimap/issues/291",
    oddMail("mail-before-unknown-charset", {
      about: "An ordinary mail, delivered just before those in unknown charsets",
      marker: "Vorbotenbarsch",
      at: "2026-02-02T07:00",
      subject: "Wasser ist abgestellt",
      text: ["Der Haupthahn Vorbotenbarsch bleibt bis März zu."],
    }),
    oddMail("unknown-charset-label", {
      about: "A few bytes above 127 under the label x-unknown; the ASCII words must survive",
      marker: "Raetselrochen",
      at: "2026-02-02T08:00",
      subject: "Meldung der Zisterne",
      text: ["Pegel Raetselrochen steht bei 80 Prozent.", "Keine Wartung notwendig."],
      body: textPart(
        "plain; charset=x-unknown",
        "8bit",
        "Pegel Raetselrochen steht bei 80 Prozent.",
        "F\xfcllmenge: 2,4 m\xb3",
        "Keine Wartung notwendig.",
      ),
    }),
    oddMail("unknown-8bit-label", {
      about: "The label unknown-8bit, which a relay puts on bytes that came with none",
      marker: "Achtbitaal",
      at: "2026-02-02T09:00",
      subject: "Meldung der Pumpe",
      text: ["Pumpe Achtbitaal lief 12 Minuten.", "Der Filter ist sauber."],
      body: textPart(
        "plain; charset=unknown-8bit",
        "quoted-printable",
        "Pumpe Achtbitaal lief 12 Minuten.",
        "Geh=E4use: 31 =B0C",
        "Der Filter ist sauber.",
      ),
    }),
    oddMail("mail-after-unknown-charset", {
      about: "An ordinary mail, delivered just after those in unknown charsets",
      marker: "Nachhuthecht",
      at: "2026-02-02T10:00",
      subject: "Schubkarre gefunden",
      text: ["Sie stand hinter dem Beet Nachhuthecht."],
    }),
  ),
  ...quirk(
    "charset-narrower-than-bytes",
    "https://github.com/neomutt/neomutt/issues/462",
    oddMail("charset-narrower-than-bytes", {
      about: "Labelled iso-8859-1, with punctuation that only Windows-1252 has",
      marker: "Apostrophauster",
      at: "2026-02-03T08:00",
      subject: "Kurze Frage zum Kompost",
      text: ["Wie geht’s dem Kompost Apostrophauster? Na ja… „später“ kostet 5 €."],
      body: textPart(
        "plain; charset=iso-8859-1",
        "quoted-printable",
        "Wie geht=92s dem Kompost Apostrophauster? Na ja=85 =84sp=E4ter=93 kostet =",
        "5 =80.",
      ),
      expect: { absent: ["geht\x92s", "ja\x85", REPLACEMENT_CHARACTER] },
    }),
    oddMail("gb2312-label-on-gbk", {
      about: "Labelled gb2312, with a character of a name that only GBK has",
      marker: "Pinselkarpfen",
      at: "2026-02-03T09:00",
      subject: "Partnergarten in Suzhou",
      text: ["Pinselkarpfen: 王喆的花园"],
      body: textPart(
        "plain; charset=gb2312",
        "8bit",
        "Pinselkarpfen: \xcd\xf5\x86\xb4\xb5\xc4\xbb\xa8\xd4\xb0",
      ),
      expect: { absent: [REPLACEMENT_CHARACTER] },
    }),
    oddMail("korean-label-on-cp949", {
      about: "Outlook's label ks_c_5601-1987, with a syllable that only code page 949 has",
      marker: "Silbensardine",
      at: "2026-02-03T10:00",
      subject: "Kochabend in Busan",
      text: ["Silbensardine: 정원 똠얌 모임"],
      body: textPart(
        "plain; charset=ks_c_5601-1987",
        "8bit",
        "Silbensardine: \xc1\xa4\xbf\xf8 \x8c\x63\xbe\xe4 \xb8\xf0\xc0\xd3",
      ),
      expect: { absent: [REPLACEMENT_CHARACTER] },
    }),
    oddMail("ascii-label-on-utf8", {
      about: "Labelled us-ascii, as scripts do, and written in UTF-8",
      marker: "Skriptscholle",
      at: "2026-02-03T11:00",
      subject: "Sicherung beendet",
      text: ["Sicherung Skriptscholle: Größe geprüft."],
      body: textPart("plain; charset=us-ascii", "8bit", utf8("Sicherung Skriptscholle: Größe geprüft.")),
      expect: { absent: ["GrÃ¶", REPLACEMENT_CHARACTER] },
    }),
  ),
  ...quirk(
    "legacy-8bit-body",
    "https://github.com/chadxz/imap-simple/issues/27",
    oddMail("legacy-8bit-body", {
      about: "Raw bytes in iso-8859-15, rightly labelled, so the file is not UTF-8",
      marker: "Altlastlachs",
      at: "2026-02-04T08:00",
      subject: "Angebot der Baumschule",
      text: ["Süße Äpfel der Sorte Altlastlachs für 12 €."],
      body: textPart(
        "plain; charset=iso-8859-15",
        "8bit",
        "S\xfc\xdfe \xc4pfel der Sorte Altlastlachs f\xfcr 12 \xa4.",
      ),
      expect: { absent: ["12 ¤", REPLACEMENT_CHARACTER] },
    }),
    oddMail("koi8-body", {
      about: "Russian in raw KOI8-R",
      marker: "Wolgawels",
      at: "2026-02-04T09:00",
      subject: "Post von der Datscha",
      text: ["Wolgawels: Привет из сада"],
      body: textPart(
        "plain; charset=koi8-r",
        "8bit",
        "Wolgawels: \xf0\xd2\xc9\xd7\xc5\xd4 \xc9\xda \xd3\xc1\xc4\xc1",
      ),
      expect: { absent: ["ðÒÉ×", REPLACEMENT_CHARACTER] },
    }),
    oddMail("iso-2022-jp-body", {
      about: "Japanese in ISO-2022-JP, whose seven-bit bytes pass for UTF-8",
      marker: "Kirschbluetenkoi",
      at: "2026-02-04T10:00",
      subject: "Fotos aus Kyoto",
      text: ["Kirschbluetenkoi: 庭の写真です"],
      body: textPart("plain; charset=ISO-2022-JP", "7bit", "Kirschbluetenkoi: \x1b$BDm$N<L??$G$9\x1b(B"),
      expect: { absent: ["$BDm$N"] },
    }),
  ),
  ...quirk(
    "utf7-body",
    "https://github.com/mikel/mail/issues/1312",
    oddMail("utf7-body", {
      about: "A delivery notice in UTF-7, under the label that Exchange gives it",
      marker: "Siebenbitsardine",
      at: "2026-02-05T18:00",
      subject: "Zustellung dauert an",
      text: ["Der Empfänger Siebenbitsardine ist noch nicht erreichbar."],
      body: textPart(
        "plain; charset=unicode-1-1-utf-7",
        "7bit",
        "Der Empf+AOQ-nger Siebenbitsardine ist noch nicht erreichbar.",
      ),
      expect: { absent: ["+AOQ-"] },
    }),
  ),
];
