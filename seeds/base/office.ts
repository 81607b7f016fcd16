import { file } from "../builders.js";
import { CLUB } from "./people.js";
import { shed, yieldFigure } from "./pictures.js";
import {
  euro,
  invoice,
  months,
  PANELS,
  totalMade,
  totalUsed,
  yieldChart,
  yieldTable,
} from "./solar-project.js";

export const report = file("word-document", "testdata/documents/halbjahresbericht.docx", {
  about: "A Word report with headings, a list, a table, two pictures and a footer",
  marker: "Chronikente",
  content: {
    format: "docx",
    title: "Halbjahresbericht 2026",
    author: "Johanna Brückner",
    created: "2026-07-01T16:00:00Z",
    footer: CLUB,
    blocks: [
      { heading: "Sonnenstrom im Amselgrund", level: 1 },
      {
        paragraph: `Seit dem 22. Januar liefern ${PANELS} Module auf dem Gartenhaus Strom für Pumpe, Licht und Kühlschrank. Die Anlage hat ${euro(invoice.total)} gekostet. Dieser Bericht liegt im Ordner Chronikente.`,
      },
      { image: shed, alt: "Das Gartenhaus mit Solarmodulen" },
      { heading: "Was noch zu tun ist", level: 2 },
      {
        list: [
          "Förderantrag einreichen",
          "Apfelbaum zurückschneiden",
          "Angebote für einen Speicher einholen",
        ],
      },
      { heading: "Ertrag und Verbrauch", level: 1, newPage: true },
      { table: yieldTable, total: true },
      { image: yieldFigure, alt: "Balkendiagramm des Ertrags von Februar bis Juni" },
      { heading: "Summary in English", level: 2 },
      {
        paragraph: `In five months the roof made ${totalMade} kWh. The garden used ${totalUsed} kWh and fed the rest into the grid.`,
      },
    ],
  },
});

const EURO = '#,##0.00 "€"';

export const workbook = file("excel-workbook", "testdata/documents/solarkasse.xlsx", {
  about: "Two Excel sheets with dates, number formats and formulas, one of them across sheets",
  marker: "Rechenelster",
  content: {
    format: "xlsx",
    title: "Solarkasse",
    author: "Max Mustermann",
    created: "2026-07-01T17:20:00Z",
    sheets: [
      {
        name: "Kosten",
        columns: [
          { head: "Leistung", width: 36 },
          { head: "Menge", width: 10 },
          { head: "Einzelpreis", width: 15, numberFormat: EURO },
          { head: "Betrag", width: 15, numberFormat: EURO },
        ],
        rows: [
          ...invoice.positions.map(({ item, quantity, price }, index) => [
            item,
            quantity,
            price,
            { formula: `B${index + 2}*C${index + 2}`, result: quantity * price },
          ]),
          ["Summe (Konto Rechenelster)", null, null, { formula: "SUM(D2:D5)", result: invoice.total }],
        ],
      },
      {
        name: "Erträge",
        columns: [
          { head: "Abgelesen", width: 14, numberFormat: "dd.mm.yyyy" },
          { head: "Ertrag (kWh)", width: 15 },
          { head: "Verbrauch (kWh)", width: 19 },
          { head: "Kosten je kWh", width: 17, numberFormat: EURO },
        ],
        rows: [
          ...months.map(({ readOn, made, used }) => [{ day: readOn }, made, used]),
          [
            "Summe",
            { formula: "SUM(B2:B6)", result: totalMade },
            { formula: "SUM(C2:C6)", result: totalUsed },
            { formula: "ROUND(Kosten!D6/B7,2)", result: Number((invoice.total / totalMade).toFixed(2)) },
          ],
        ],
      },
    ],
  },
});

export const slides = file("powerpoint-deck", "testdata/documents/vortrag.pptx", {
  about: "Three slides with a picture, a chart, a table and speaker notes",
  marker: "Podiumpuffin",
  content: {
    format: "pptx",
    title: "A solar roof for a community garden",
    author: "Johanna Brückner",
    created: "2026-07-03T14:00:00Z",
    slides: [
      {
        title: "A solar roof for a community garden",
        bullets: [
          "Amselgrund, Köln",
          `${PANELS} panels on the shed`,
          "Running since January 2026",
          "A talk for the Podiumpuffin series",
        ],
        exhibit: { image: shed, alt: "The shed with its solar panels" },
        notes: "Thank Priya for the invitation. Ayşe took the picture.",
      },
      {
        title: "Every month beat the one before",
        bullets: [`${totalMade} kWh in five months`, "June made three times as much as February"],
        exhibit: { chart: yieldChart },
        notes: "Im Februar lag eine Woche Schnee auf den Modulen.",
      },
      {
        title: "We use less than half of it",
        bullets: ["The pump is the largest load", "Next step: a battery"],
        exhibit: { table: yieldTable, total: true },
        notes: "Ask who has experience with second-hand batteries.",
      },
    ],
  },
});
