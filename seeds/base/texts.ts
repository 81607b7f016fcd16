import { file, uidOf } from "../builders.js";
import { csv, json, text } from "../content/plain.js";
import { BEDS, months, PANELS } from "./solar-project.js";

export const plain = file("plain-text", "testdata/text/gartenordnung.txt", {
  about: "UTF-8 text in German and English",
  marker: "Ordnungsuhu",
  content: text(
    "Gartenordnung (Fassung Ordnungsuhu)",
    "",
    "1. Gießkannen gehören zurück an die Tonne.",
    "2. Äpfel, Kräuter und Beeren sind für alle da.",
    "3. Wer zuletzt geht, schließt das Tor.",
    "",
    "Guests are welcome. Please keep to the paths.",
  ),
});

export const markdown = file("markdown-text", "testdata/text/anleitung.md", {
  about: "Markdown with headings, a list, a table and code",
  marker: "Handbuchhuhn",
  content: text(
    "# Wechselrichter Handbuchhuhn",
    "",
    "## Neustart",
    "",
    "1. Den **roten** Schalter auf 0 stellen.",
    "2. Eine Minute warten und wieder einschalten.",
    "",
    "## Status light",
    "",
    "| Colour | Meaning |",
    "| ------ | ------- |",
    "| green  | feeding |",
    "| red    | fault   |",
    "",
    "```sh",
    "python3 ertrag.py messwerte.csv",
    "```",
  ),
});

const remarks = ["Schnee, eine Woche lang", 'Zähler "Messwertmilan" getauscht'];

export const readings = file("csv-data", "testdata/text/messwerte.csv", {
  about: "CSV with CRLF line ends, empty cells, a quoted comma and doubled quotes",
  marker: "Messwertmilan",
  ...csv([
    ["datum", "ertrag_kwh", "verbrauch_kwh", "bemerkung"],
    ...months.map(({ readOn, made, used }, index) => [
      readOn,
      String(made),
      String(used),
      remarks[index] ?? "",
    ]),
  ]),
});

export const system = file("json-data", "testdata/text/anlage.json", {
  about: "JSON with every type of value",
  marker: "Wattwachtel",
  ...json({
    name: "Wattwachtel",
    panels: PANELS,
    peakKilowatts: 3.44,
    gridConnected: true,
    battery: null,
    roof: { facing: "Süden", pitch: 30 },
    beds: BEDS,
  }),
});

export const watering = file("yaml-data", "testdata/text/giessplan.yaml", {
  about: "YAML with a comment, a nested list and a block of text",
  marker: "Regenpfeiferplan",
  content: text(
    "# Wer gießt wann?",
    "name: Regenpfeiferplan",
    "pumpe: true",
    "dienste:",
    "  - { tag: Montag, wer: Max, liter: 120 }",
    "  - { tag: Freitag, wer: Ayşe, liter: 80 }",
    "hinweis: |",
    "  Nicht mittags gießen.",
    "  Skip a day after rain.",
  ),
  expect: {
    type: "data",
    syntax: "yaml",
    value: {
      name: "Regenpfeiferplan",
      pumpe: true,
      dienste: [
        { tag: "Montag", wer: "Max", liter: 120 },
        { tag: "Freitag", wer: "Ayşe", liter: 80 },
      ],
      hinweis: "Nicht mittags gießen.\nSkip a day after rain.\n",
    },
  },
});

export const inventory = file("xml-markup", "testdata/text/inventar.xml", {
  about: "XML with a namespace, an entity and a CDATA section",
  marker: "Schuppenschnepfe",
  content: text(
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<inventar xmlns="https://amselgrund.example/inventar">',
    '  <geraet anzahl="1">Häcksler Schuppenschnepfe</geraet>',
    '  <geraet anzahl="6">Spaten &amp; Rechen</geraet>',
    '  <geraet anzahl="2"><![CDATA[Schlauch < 20 m]]></geraet>',
    "</inventar>",
  ),
  expect: {
    type: "markup",
    syntax: "xml",
    text: ["Häcksler Schuppenschnepfe", "Spaten & Rechen", "Schlauch < 20 m"],
  },
});

export const invitation = file("html-markup", "testdata/text/einladung.html", {
  about: "An HTML page with entities, and a style sheet that is not part of its text",
  marker: "Lampionlumme",
  content: text(
    "<!doctype html>",
    '<html lang="de">',
    '<meta charset="utf-8">',
    "<title>Einladung</title>",
    "<style>body { font-family: sans-serif; color: #23402e }</style>",
    "<h1>Sommerfest Lampionlumme</h1>",
    "<p>Am 20. Juni ab 15 Uhr: Musik, Kaffee &amp; Gr&uuml;nes vom Grill.</p>",
    '<p lang="en"><a href="https://amselgrund.example/fest">Everyone is welcome</a></p>',
    "</html>",
  ),
  expect: {
    type: "markup",
    syntax: "html",
    text: [
      "Einladung",
      "Sommerfest Lampionlumme",
      "Am 20. Juni ab 15 Uhr: Musik, Kaffee & Grünes vom Grill.",
      "Everyone is welcome",
    ],
  },
});

export const script = file("python-script", "testdata/text/ertrag.py", {
  about: "Source code",
  marker: "Summensegler",
  mediaType: "text/x-python",
  content: text(
    '"""Summensegler: adds up the yield in a file of meter readings."""',
    "",
    "import csv",
    "import sys",
    "",
    'with open(sys.argv[1], encoding="utf-8", newline="") as readings:',
    '    total = sum(int(row["ertrag_kwh"]) for row in csv.DictReader(readings))',
    'print(f"{total} kWh")',
  ),
});

export const businessCard = file("vcard-file", "testdata/text/gaertnerei.vcf", {
  about: "A vCard that is not in the address book",
  marker: "Setzlingsittich",
  mediaType: "text/vcard",
  content: {
    format: "contact",
    uid: uidOf("vcard-file"),
    givenName: "Renée",
    familyName: "Großkopf",
    emails: { work: "renee@stauden.example" },
    phones: { work: "+49 221 4710555" },
    organization: "Staudenhof Setzlingsittich",
    note: "Liefert freitags.",
  },
});

export const party = file("icalendar-file", "testdata/text/sommerfest.ics", {
  about: "An event on a fixed date that is not in the calendar",
  marker: "Grillgimpel",
  content: {
    format: "event",
    uid: uidOf("icalendar-file"),
    summary: "Sommerfest",
    description: "Das Team Grillgimpel kommt eine Stunde früher.",
    location: "Am Amselgrund 7, Köln",
    zone: "Europe/Berlin",
    start: "2026-06-20T15:00",
    end: "2026-06-20T22:00",
  },
});
