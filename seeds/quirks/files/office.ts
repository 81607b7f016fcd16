import { CLUB } from "../../base/people.js";
import { file, quirk } from "../../builders.js";
import type { DocxContent, TextBox } from "../../content/document.js";
import { csv } from "../../content/plain.js";
import type { Group, PptxContent } from "../../content/presentation.js";
import type { Cell, XlsxContent } from "../../content/spreadsheet.js";
import { FIXED_INSTANT } from "../../dates.js";

const origin = { author: "Johanna Brückner", created: FIXED_INSTANT };

function word(title: string, ...blocks: DocxContent["blocks"]): DocxContent {
  return { format: "docx", ...origin, title, footer: CLUB, blocks };
}

function invitation(marker: string, markup?: TextBox["markup"]): DocxContent {
  return word(
    "Einladung zum Arbeitstag",
    { paragraph: "Am Samstag schneiden wir die Hecke." },
    { textBox: `Das Kennwort für den Geräteschuppen ist ${marker}.`, markup },
    { paragraph: "Für Suppe ist gesorgt." },
  );
}

function workbook(title: string, heads: string[], ...rows: Cell[][]): XlsxContent {
  const columns = heads.map((head) => ({ head, width: 24 }));
  return { format: "xlsx", ...origin, title, sheets: [{ name: title, columns, rows, total: false }] };
}

function deck(title: string, bullet: string, ...group: Group["group"]): PptxContent {
  const slide = { title, bullets: [bullet], exhibit: { group }, notes: "Die Kästen der Reihe nach zeigen." };
  return { format: "pptx", ...origin, title, slides: [slide] };
}

export const office = [
  ...quirk(
    "docx-text-box",
    "https://github.com/microsoft/markitdown/pull/2514",
    file("docx-text-box", "quirks/office/textfeld.docx", {
      about: "A sentence in a DrawingML text box, with the copy for old readers that Word adds",
      marker: "Textfeldtrogon",
      content: invitation("Textfeldtrogon"),
    }),
    file("docx-text-box-no-fallback", "quirks/office/textfeld-drawingml.docx", {
      about: "A sentence in a DrawingML text box that has no copy for old readers",
      marker: "Rahmenrotschwanz",
      content: invitation("Rahmenrotschwanz", "drawingml"),
    }),
    file("docx-text-box-vml", "quirks/office/textfeld-vml.docx", {
      about: "A sentence in a text box of the old kind (VML)",
      marker: "Vektorwendehals",
      content: invitation("Vektorwendehals", "vml"),
    }),
    file("docx-content-control", "quirks/office/vorlage.docx", {
      about: "A paragraph inside a content control, one level below the body's other paragraphs",
      marker: "Vorlagenwachtelkoenig",
      content: word(
        "Bescheinigung",
        { paragraph: "Wir bestätigen die Mitarbeit in dieser Gruppe:" },
        { contentControl: "Kompostgruppe Vorlagenwachtelkoenig" },
      ),
    }),
  ),
  ...quirk(
    "docx-tracked-changes",
    "https://github.com/ui-insight/vandalizer/issues/822",
    file("docx-tracked-changes", "quirks/office/pachtvertrag.docx", {
      about: "An amount replaced while changes were tracked, so the file holds the old one and the new",
      marker: "Rotstiftrohrdommel",
      content: word(
        "Pachtvertrag",
        { paragraph: "Entwurf Rotstiftrohrdommel" },
        {
          revised: [
            "Die Pacht beträgt ",
            { change: "deleted", text: "480 Euro" },
            { change: "inserted", text: "525 Euro" },
            " im Jahr.",
          ],
        },
      ),
      absent: ["480 Euro525 Euro", "beträgt 480 Euro im Jahr"],
    }),
    file("docx-tracked-move", "quirks/office/tagesordnung.docx", {
      about: "A sentence moved while changes were tracked, so the file holds it in both places",
      marker: "Umzugsuferlaeufer",
      content: word(
        "Tagesordnung",
        { paragraph: "Sitzung Umzugsuferlaeufer" },
        { revised: ["Wir beginnen um sieben.", { change: "moved-away", text: " Danach wird gewählt." }] },
        { revised: ["Die Kasse wird geprüft.", { change: "moved-here", text: " Danach wird gewählt." }] },
      ),
    }),
  ),
  ...quirk(
    "xlsx-null-like-text",
    "https://github.com/microsoft/markitdown/issues/2498",
    file("xlsx-null-like-text", "quirks/office/herkunft.xlsx", {
      about: "The words NA, NULL, None and N/A as text, beside cells that are empty",
      marker: "Leerstellenloeffler",
      content: workbook(
        "Herkunft",
        ["Saatgut", "Land", "Beize", "Tüten"],
        ["Kiwano", "NA", null, 3],
        ["Hirse", null, "NULL", null],
        ["Leerstellenloeffler", "N/A", "None", 12],
      ),
      absent: ["NaN"],
    }),
    file("xlsx-number-like-text", "quirks/office/nummern.xlsx", {
      about: "Text that looks like numbers: leading zeros, an exponent, and more digits than a float holds",
      marker: "Ziffernzwergtaucher",
      content: workbook(
        "Lieferungen",
        ["Empfänger", "Postleitzahl", "Charge", "Sendung"],
        ["Ziffernzwergtaucher", "01067", "12E3", "90071992547409931"],
        ["Schulgarten", "04109", "7E2", null],
      ),
      absent: ["NaN", "12000", "e+16"],
    }),
    file("csv-null-like-text", "quirks/tables/herkunft.csv", {
      about: "The words NA and NULL in a CSV, beside cells that are empty",
      marker: "Nullwertnilgans",
      ...csv([
        ["Saatgut", "Land", "Beize"],
        ["Kiwano", "NA", ""],
        ["Nullwertnilgans", "", "NULL"],
      ]),
      absent: ["NaN"],
    }),
  ),
  ...quirk(
    "pptx-grouped-shapes",
    "https://github.com/harshankur/officeParser/issues/106",
    file("pptx-grouped-shapes", "quirks/office/gruppe.pptx", {
      about: "A slide with text in shapes that are grouped",
      marker: "Gruppengirlitz",
      content: deck(
        "Vom Abfall zur Erde",
        "Der Kompost braucht ein Jahr",
        "Sammeln",
        "Umsetzen",
        "Sieben mit Gruppengirlitz",
      ),
    }),
    file("pptx-nested-groups", "quirks/office/gruppen-in-gruppen.pptx", {
      about: "A slide with text in a group inside a group inside a group",
      marker: "Schachtelschneeammer",
      content: deck("Wer macht was", "Drei Ebenen genügen", "Vorstand", {
        group: ["Beetpaten", { group: ["Gießdienst", "Team Schachtelschneeammer"] }],
      }),
    }),
  ),
];
