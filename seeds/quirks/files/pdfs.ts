import { CLUB } from "../../base/people.js";
import { file, quirk } from "../../builders.js";
import type { PdfContent, ScannedPage } from "../../content/document.js";
import { FIXED_INSTANT } from "../../dates.js";

const paper = { author: CLUB, created: FIXED_INSTANT };
const typed = { format: "pdf", ...paper, footer: CLUB } as const;

function statutes(marker: string, permissionsOnly: PdfContent["permissionsOnly"]): PdfContent {
  const paragraph = `Fassung ${marker}. Änderungen beschließt die Versammlung.`;
  return { ...typed, title: "Gartenordnung", permissionsOnly, blocks: [{ paragraph }] };
}

// prettier-ignore
const CROPS = [
  "Rhabarber", "Mangold", "Pastinaken", "Fenchel", "Kohlrabi", "Radieschen", "Spinat", "Endivien", "Zucchini",
  "Rosenkohl", "Meerrettich", "Topinambur", "Knoblauch", "Schalotten", "Erdbeeren", "Quitten", "Mirabellen",
  "Holunder", "Stachelbeeren", "Thymian", "Majoran", "Kerbel", "Estragon", "Lavendel", "Sanddorn",
];

function diary(marker: string): ScannedPage[] {
  return CROPS.map((crop, index) => [
    `Erntebuch, Blatt ${index + 1}`,
    `Heute haben wir ${crop} geerntet.`,
    ...(index === CROPS.length - 1 ? [`Ende des Buches. Kennwort: ${marker}`] : []),
  ]);
}

export const pdfs = [
  ...quirk(
    "pdf-mixed-text-and-scan",
    "https://github.com/microsoft/markitdown/pull/1888",
    file("pdf-mixed-text-and-scan", "quirks/pdf/anschreiben-mit-belegen.pdf", {
      about: "A typed letter, then two scanned pages that a reader of the text layer passes over",
      marker: "Mischlingsmerlin",
      content: {
        ...typed,
        title: "Abrechnung des Sommerfests",
        blocks: [{ paragraph: "Zum Vorgang Mischlingsmerlin folgen zwei Belege." }],
        scans: [
          ["Quittung", "Vier Bänke geliehen für 36 Euro."],
          ["Lieferschein", "Sechs Kisten Apfelsaft erhalten."],
        ],
      },
    }),
    file("pdf-scan-with-text-stamp", "quirks/pdf/scan-mit-stempel.pdf", {
      about: "A scan whose text layer holds only the scanner app's line, so it passes for a typed page",
      marker: "Wasserzeichenwaldkauz",
      content: {
        format: "scanned-pdf",
        ...paper,
        title: "Scan 2026-07-01",
        stamp: "Gescannt mit Taschenscanner",
        pages: [["Vollmacht", "Max darf das Saatgut abholen.", "Kennwort: Wasserzeichenwaldkauz"]],
      },
    }),
  ),
  ...quirk(
    "pdf-long-scan",
    undefined,
    file("pdf-long-scan", "quirks/pdf/erntebuch.pdf", {
      about: "A scan of 25 pages, each with a word of its own and the marker on the last",
      marker: "Schlusslichtschnepfe",
      content: {
        format: "scanned-pdf",
        ...paper,
        title: "Erntebuch",
        dpi: 100,
        pages: diary("Schlusslichtschnepfe"),
      },
      mayRefuse: "A reader may stop at a limit of pages, if it says so",
    }),
  ),
  ...quirk(
    "pdf-permissions-only-encryption",
    "https://github.com/HKUDS/LightRAG/pull/2827",
    file("pdf-permissions-only-encryption", "quirks/pdf/schreibschutz.pdf", {
      about: "A PDF that is encrypted (RC4) only to forbid changes, and opens without a password",
      marker: "Schreibschutzschwirl",
      content: statutes("Schreibschutzschwirl", "rc4-128"),
    }),
    file("pdf-permissions-only-aes", "quirks/pdf/schreibschutz-aes.pdf", {
      about: "A PDF that opens without a password, but only in a reader that has AES",
      marker: "Siegelsaatgans",
      content: statutes("Siegelsaatgans", "aes-128"),
    }),
  ),
  ...quirk(
    "pdf-filled-form",
    "https://github.com/docling-project/docling/issues/2677",
    file("pdf-filled-form", "quirks/pdf/antrag.pdf", {
      about: "A filled form whose answers, the marker among them, are only in its fields",
      marker: "Formularflamingo",
      content: {
        ...typed,
        title: "Antrag auf ein Beet",
        blocks: [
          { field: "name", label: "Vor- und Nachname", value: "Käthe Sönnichsen" },
          {
            field: "lage",
            label: "Gewünschte Lage",
            value: "Halbschatten",
            choices: ["Südhang", "Halbschatten"],
          },
          { field: "kennwort", label: "Kennwort für Rückfragen", value: "Formularflamingo" },
        ],
      },
    }),
    file("pdf-form-nested-fields", "quirks/pdf/schadensmeldung.pdf", {
      about: "A filled form whose fields lie below parent fields, one with two lines",
      marker: "Unterfelduferschwalbe",
      content: {
        ...typed,
        title: "Schadensmeldung",
        blocks: [
          { field: "meldung.person.name", label: "Gemeldet von", value: "Gösta Lindqvist" },
          { field: "meldung.person.kennwort", label: "Kennwort", value: "Unterfelduferschwalbe" },
          { field: "meldung.hergang", label: "Hergang", value: "Ein Ast fiel herab.\nDie Scheibe zerbrach." },
        ],
      },
    }),
  ),
];
