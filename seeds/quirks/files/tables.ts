import { file, quirk } from "../../builders.js";
import { csv, encodedData } from "../../content/plain.js";
import { GARBLED_BOM, LOST } from "./texts.js";

const UNNAMED_CHARSET = "The file is not UTF-8, and nothing in it names its encoding";

/** The commas inside the cells mislead a reader that splits at them. */
function prices(marker: string): string[][] {
  return [
    ["Sorte", "Preis", "Bemerkung"],
    ["Möhre", "2,40 €", marker],
    ["Kürbis", "3,10 €", "groß, süß, lagerfähig"],
  ];
}

export const tables = [
  ...quirk(
    "csv-legacy-code-page",
    "https://github.com/microsoft/markitdown/issues/18",
    file("csv-legacy-code-page", "quirks/tables/cp932.csv", {
      about: "A Japanese CSV in code page 932, with characters that plain Shift JIS lacks",
      marker: "Kanjikormoran",
      ...encodedData(
        { charset: "windows-31j" },
        // The second byte of 表 and of ソ is that of a backslash.
        csv([
          ["区画表", "作物", "担当"],
          ["①", "ソラマメ", "髙橋"],
          ["②", "大根", "Kanjikormoran"],
        ]),
      ),
      absent: [LOST],
      mayRefuse: UNNAMED_CHARSET,
    }),
    file("csv-windows-1252", "quirks/tables/windows-1252.csv", {
      about: "A CSV in Windows-1252",
      marker: "Westseitenweihe",
      ...encodedData({ charset: "windows-1252" }, csv(prices("Westseitenweihe"))),
      absent: [LOST, "\u0080"],
      mayRefuse: UNNAMED_CHARSET,
    }),
    file("csv-utf8-bom", "quirks/tables/utf-8-bom.csv", {
      about: "A CSV whose byte order mark can end up in the first column's name",
      marker: "Kopfzeilenkakadu",
      ...encodedData({ charset: "utf-8", bom: true }, csv(prices("Kopfzeilenkakadu"))),
      absent: [GARBLED_BOM, LOST],
    }),
  ),
  ...quirk(
    "csv-semicolon-separated",
    "https://github.com/microsoft/markitdown/pull/2517",
    file("csv-semicolon-separated", "quirks/tables/semikolon.csv", {
      about: "Three columns between semicolons, with decimal commas",
      marker: "Semikolonsaeger",
      ...csv(prices("Semikolonsaeger"), ";"),
    }),
    file("csv-tab-separated", "quirks/tables/tabulator.csv", {
      about: "Three columns between tabs, under the extension .csv",
      marker: "Tabulatortoelpel",
      ...csv(prices("Tabulatortoelpel"), "\t"),
    }),
    file("csv-pipe-separated", "quirks/tables/striche.csv", {
      about: "Three columns between vertical bars",
      marker: "Lattenzaunlori",
      ...csv(prices("Lattenzaunlori"), "|"),
    }),
    file("csv-utf16-tabs", "quirks/tables/unicode-text.csv", {
      about: "Tabs and UTF-16 together, as in Excel's export of Unicode text",
      marker: "Exporteiderente",
      ...encodedData({ charset: "utf-16le", bom: true }, csv(prices("Exporteiderente"), "\t")),
      absent: ["\0", LOST],
    }),
  ),
  ...quirk(
    "csv-pipe-and-newline-in-cell",
    "https://github.com/microsoft/markitdown/pull/2266",
    file("csv-pipe-and-newline-in-cell", "quirks/tables/zellen.csv", {
      about: "A cell with a vertical bar and one with a line break, either of which breaks a Markdown table",
      marker: "Zellenzwergohreule",
      ...csv([
        ["Beet", "Pflanzen", "Pflege"],
        ["Nord", "Lauch | Sellerie", "Zellenzwergohreule"],
        ["Süd", "Tomaten", "morgens gießen\nabends lüften"],
      ]),
    }),
    file("csv-quotes-in-cell", "quirks/tables/zitate.csv", {
      about: "Cells with doubled quotes, with an empty line, and with a backslash before the closing quote",
      marker: "Zitatziegenmelker",
      ...csv([
        ["Sorte", "Ablage", "Urteil"],
        ['Tomate "Ochsenherz"', "Fotos, D:\\Garten\\", "Zitatziegenmelker"],
        ["Bohne", "keine", "zart\r\n\r\nwieder anbauen"],
      ]),
    }),
  ),
];
