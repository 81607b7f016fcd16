import { file } from "../builders.js";
import { CLUB, joerg, johanna } from "./people.js";
import { shed } from "./pictures.js";
import { euro, invoice, PANELS } from "./solar-project.js";

export const invoicePdf = file("text-pdf", "testdata/documents/document.pdf", {
  about: "An invoice of two pages with a text layer, a table and a picture",
  marker: "Kupferfalke",
  content: {
    format: "pdf",
    title: `Rechnung Nr. ${invoice.number}`,
    author: joerg.organization,
    created: "2026-01-26T09:10:00Z",
    footer: `${joerg.organization} · ${joerg.address.street} · ${joerg.address.postalCode} ${joerg.address.city}`,
    blocks: [
      {
        paragraph: `${CLUB}\nJohanna Brückner\n${johanna.address.street}\n${johanna.address.postalCode} Köln`,
      },
      { paragraph: "Rechnungsdatum: 26. Januar 2026\nAuftrag: Kupferfalke" },
      { heading: "Solaranlage auf dem Gartenhaus", level: 1 },
      {
        paragraph:
          "Sehr geehrte Frau Brückner, vielen Dank für Ihren Auftrag. Für die am 22. Januar übergebene Anlage berechnen wir:",
      },
      {
        table: [
          ["Leistung", "Menge", "Einzelpreis", "Betrag"],
          ...invoice.positions.map(({ item, quantity, price }) => [
            item,
            String(quantity),
            euro(price),
            euro(quantity * price),
          ]),
          ["Gesamtbetrag", "", "", euro(invoice.total)],
        ],
        total: true,
      },
      { heading: "Zahlung", level: 2 },
      {
        paragraph:
          "Bitte überweisen Sie den Betrag bis zum 9. Februar 2026 und nennen Sie die Rechnungsnummer. Die Umsatzsteuer beträgt 0 %.",
      },
      { paragraph: "Mit freundlichen Grüßen\nJörg Müller" },
      { heading: "Warranty and care", level: 1, newPage: true },
      { paragraph: "This page is in English for your funding partner. It shows the roof as planned." },
      { image: shed, alt: "The shed with its solar panels" },
      {
        list: [
          "The panels are covered for 25 years, the inverter for 10.",
          "Rinse the glass with rainwater once a year.",
          "Keep the apple tree below the gutter line.",
        ],
      },
    ],
  },
});

export const scannedPdf = file("scanned-pdf", "testdata/documents/scanned.pdf", {
  about: "A slightly crooked scan of the invoice's annex, in German and English, with no text layer",
  marker: "Stempelreiher",
  content: {
    format: "scanned-pdf",
    title: "Scan 2026-01-22",
    author: joerg.organization,
    created: "2026-01-22T15:30:00Z",
    pages: [
      [
        "Abnahmeprotokoll",
        joerg.organization,
        `Anlage zur Rechnung Nr. ${invoice.number}`,
        "Kennwort: Stempelreiher",
        "",
        `Am 22. Januar 2026 wurden ${PANELS} Solarmodule übergeben.`,
        "Größe, Befestigung und Erdung sind geprüft.",
        "Änderungen: keine. Die Übergabe erfolgte ohne Mängel.",
        "Die Öffnung für das Kabel ist außen abgedichtet.",
        "",
        "The system was tested and handed over in working order.",
        "The customer received the manual and two keys.",
        "",
        "Köln, den 22. Januar 2026",
      ],
    ],
  },
});
