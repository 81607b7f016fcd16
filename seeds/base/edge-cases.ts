import { file } from "../builders.js";
import { lines, text } from "../content/plain.js";
import { CLUB } from "./people.js";
import { euro, invoice } from "./solar-project.js";

const PASSWORD = "geheim";
const BALANCE = 5210;

export const emptyText = file("empty-text", "testdata/edge/empty.txt", {
  about: "A text file with nothing in it",
  content: text(),
});

export const emptyBinary = file("empty-binary", "testdata/edge/zero.bin", {
  about: "A binary file of 0 bytes",
  content: { format: "noise", size: 0 },
});

export const awkwardName = file("awkward-name", "testdata/edge/Größe & Übung (1) [neu].txt", {
  about: "A name with umlauts, spaces, an ampersand and brackets",
  marker: "Klammerkolibri",
  content: text("Beet Klammerkolibri: 1,20 m × 4 m"),
});

export const unicode = file("unicode-text", "testdata/edge/unicode.txt", {
  about: "Several scripts, right-to-left text, joined emoji and a combining accent",
  marker: "Babelbrachvogel",
  content: text(
    "Schild am Tor (Babelbrachvogel)",
    "Deutsch: Schöne Grüße aus dem Garten",
    "Türkçe: Bahçemize hoş geldiniz",
    "Ελληνικά: Καλώς ήρθατε",
    "Українська: Ласкаво просимо",
    "日本語: 庭へようこそ",
    "עברית: ברוכים הבאים לגינה",
    "العربية: أهلاً بكم في الحديقة",
    "Emoji: 🌻 ☀️ 👩🏽‍🌾 🇩🇪",
    "Composed and not: caf\u00e9 cafe\u0301",
  ),
});

export const noExtension = file("no-extension", "testdata/edge/LIESMICH", {
  about: "Text under a name with no extension",
  marker: "Namenlosnymphe",
  mediaType: "text/plain",
  content: text("Der Ersatzschlüssel hängt im Kasten Namenlosnymphe."),
});

export const protectedPdf = file("protected-pdf", "testdata/edge/protected.pdf", {
  about: "A PDF that opens only with its password (RC4, 128 bit)",
  marker: "Tresortukan",
  content: {
    format: "pdf",
    password: PASSWORD,
    title: "Kassenbericht Februar 2026",
    author: CLUB,
    created: "2026-03-01T10:00:00Z",
    footer: "Vertraulich · nur für den Vorstand",
    blocks: [
      { heading: "Konto Tresortukan", level: 1 },
      {
        table: [
          ["Buchung", "Betrag"],
          ["Übertrag aus dem Januar", euro(BALANCE)],
          [`Rechnung ${invoice.number}`, euro(-invoice.total)],
          ["Kontostand", euro(BALANCE - invoice.total)],
        ],
        total: true,
      },
    ],
  },
});

export const protectedZip = file("protected-zip", "testdata/edge/protected.zip", {
  about: "A ZIP whose names can be listed and whose content needs the password (ZipCrypto)",
  marker: "Riegelrotkehlchen",
  content: {
    format: "protected-zip",
    password: PASSWORD,
    members: [
      { path: "zahlenschloss.txt", text: lines("Schloss Riegelrotkehlchen am Gartentor: 4711") },
      { path: "schlüssel.txt", text: lines("Je einen Schlüssel haben Johanna und Max.") },
    ],
  },
});

export const oversize = file("oversize-file", "testdata/edge/oversize.bin", {
  about: "26 MiB, just past a limit of 25 MB or 25 MiB",
  content: { format: "noise", size: 26 * 1024 * 1024 },
});
