import { file, quirk } from "../../builders.js";
import { encoded, encodedData, json, text, type TextContent } from "../../content/plain.js";

/** What a decoder leaves where the bytes do not fit its charset. */
export const LOST = "\ufffd";
/** UTF-8's byte order mark, read as Windows-1252. */
export const GARBLED_BOM = "ï»¿";

function notice(marker: string): TextContent {
  return text(`Aushang ${marker}\r`, "Die Gebühr für Gießwasser beträgt 12 € – „wie im Vorjahr“.\r");
}

function readings(count: number, line: (number: string) => string): string[] {
  return Array.from({ length: count }, (_, index) => line(String(index + 1).padStart(3, "0")));
}

export const texts = [
  ...quirk(
    "text-utf16",
    "https://github.com/google-gemini/gemini-cli/pull/6009",
    file("text-utf16", "quirks/text/utf-16-le.txt", {
      about: "UTF-16 LE with a byte order mark, so every other byte is NUL",
      marker: "Doppelbytedrossel",
      content: encoded({ charset: "utf-16le", bom: true }, notice("Doppelbytedrossel 🌻")),
      absent: ["\0", LOST, "ÿþ"],
    }),
    file("text-utf16-big-endian", "quirks/text/utf-16-be.txt", {
      about: "UTF-16 with a byte order mark that says big-endian",
      marker: "Kopfstandkolkrabe",
      content: encoded({ charset: "utf-16be", bom: true }, notice("Kopfstandkolkrabe 🌻")),
      absent: ["\0", LOST, "þÿ"],
    }),
    file("text-utf16-no-bom", "quirks/text/utf-16-ohne-bom.txt", {
      about: "UTF-16 LE with no byte order mark",
      marker: "Ratespielralle",
      content: encoded({ charset: "utf-16le" }, notice("Ratespielralle")),
      absent: ["\0", LOST],
      mayRefuse: "Nothing in the file names its encoding",
    }),
    file("text-utf8-bom", "quirks/text/utf-8-bom.txt", {
      about: "UTF-8 with a byte order mark in front of the first word",
      marker: "Vorzeichenwiedehopf",
      content: encoded({ charset: "utf-8", bom: true }, notice("Vorzeichenwiedehopf")),
      absent: [GARBLED_BOM, LOST],
    }),
    file("json-utf8-bom", "quirks/text/einstellungen.json", {
      about: "JSON behind a byte order mark, which strict parsers reject",
      marker: "Parserpirol",
      ...encodedData(
        { charset: "utf-8", bom: true },
        json({ name: "Parserpirol", ventile: ["Süd", "Nord"] }),
      ),
      absent: [GARBLED_BOM, LOST],
    }),
    file("text-windows-1252", "quirks/text/windows-1252.txt", {
      about: "Windows-1252, with a euro sign and quotes that Latin-1 lacks",
      marker: "Altlastammer",
      content: encoded({ charset: "windows-1252" }, notice("Altlastammer")),
      absent: [LOST, "\u0080"],
      mayRefuse: "The file is not UTF-8, and nothing in it names its encoding",
    }),
  ),
  ...quirk(
    "text-late-non-ascii",
    "https://github.com/microsoft/markitdown/issues/1949",
    file("text-late-non-ascii", "quirks/text/pumpe.txt", {
      about: "UTF-8 that is plain ASCII for more than 8 KiB, so a sample of its start misleads",
      marker: "Nachzueglerneuntoeter",
      content: text(
        ...readings(160, (number) => `Run ${number}: pump started, pressure normal, pump stopped.`),
        "Nachzueglerneuntoeter: Jörg hat das Überdruckventil für 18 € getauscht.",
      ),
      absent: [LOST, "Ã¶"],
    }),
    file("text-split-character", "quirks/text/temperaturen.txt", {
      about: "UTF-8 in which a cut at any multiple of 64 bytes falls inside a character",
      marker: "Schnittstellenstorch",
      // A head of 32 bytes, then lines of 64 with the two bytes of the degree sign in their middle.
      content: text(
        "Messreihe: Schnittstellenstorch",
        ...readings(140, (number) => `Messung ${number} im Tomatenhaus: +21°C, Fenster zu, Boden ist nass.`),
      ),
      absent: [LOST, "Â°"],
    }),
  ),
];
