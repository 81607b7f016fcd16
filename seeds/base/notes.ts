import { attach, attachmentLink, edge, note, notebook, noteLink } from "../builders.js";
import { lines } from "../content/plain.js";
import { invoicePdf } from "./documents.js";
import { jpeg } from "./images.js";
import { euro, invoice, PANELS, yieldTable } from "./solar-project.js";

const INBOX = "Inbox";
const PROJECT = "MCP Test";

export const notebooks = [notebook(INBOX), notebook(PROJECT)];

const [tableHead = "", ...tableRows] = yieldTable.map((row) => `| ${row.join(" | ")} |`);

export const notes = [
  note("plain-note", INBOX, {
    about: "One line with no tag",
    marker: "Einfallseisvogel",
    title: "Idee: Einfallseisvogel",
    created: "2026-04-11T07:48:00Z",
    body: lines("Ein Briefkasten für Vorschläge am Gartentor. Name: Einfallseisvogel."),
  }),
  note("checklist-note", INBOX, {
    about: "A checklist, edited after it was created",
    marker: "Korbmeise",
    title: "Einkaufsliste",
    created: "2026-06-15T16:00:00Z",
    modified: "2026-06-19T09:12:00Z",
    tags: ["garten"],
    body: lines("Im Hofladen Korbmeise:", "", "- [x] Grillkohle", "- [x] Äpfel, 3 kg", "- [ ] Servietten"),
  }),
  note("open-todo-note", INBOX, {
    about: "An open to-do with a due time",
    marker: "Akkuauerhahn",
    title: "Angebot für einen Speicher einholen",
    created: "2026-07-02T08:30:00Z",
    todo: { due: "2026-09-01T07:00:00Z" },
    tags: ["solar", "wichtig"],
    body: lines("Jörg Müller nach dem Modell Akkuauerhahn mit 5 kWh fragen."),
  }),
  note("done-todo-note", INBOX, {
    about: "A completed to-do",
    marker: "Quittungskauz",
    title: `Rechnung ${invoice.number} bezahlen`,
    created: "2026-01-26T12:00:00Z",
    modified: "2026-02-03T10:15:00Z",
    todo: { due: "2026-02-09T08:00:00Z", completed: "2026-02-03T10:15:00Z" },
    tags: ["finanzen"],
    body: lines(`Max hat ${euro(invoice.total)} überwiesen. Der Beleg liegt im Hefter Quittungskauz.`),
  }),
  note("linking-note", PROJECT, {
    about: "Headings, and links to other notes",
    marker: "Leitfadenlerche",
    title: "Solaranlage: Überblick",
    created: "2026-01-08T19:00:00Z",
    modified: "2026-07-01T15:00:00Z",
    tags: ["solar", "wichtig"],
    body: lines(
      "# Projekt Leitfadenlerche",
      "",
      `${PANELS} Module auf dem Gartenhaus, gebaut von **Müller & Söhne**.`,
      "",
      "## Siehe auch",
      "",
      `- [Ertrag](${noteLink("table-note")})`,
      `- [Belege](${noteLink("attachment-note")})`,
    ),
  }),
  note("table-note", PROJECT, {
    about: "A Markdown table",
    marker: "Tabellentrappe",
    title: "Ertrag im ersten Halbjahr",
    created: "2026-02-28T17:00:00Z",
    modified: "2026-06-30T18:00:00Z",
    tags: ["solar"],
    body: lines(
      "Abgeschrieben aus dem Heft Tabellentrappe.",
      "",
      tableHead,
      "| --- | ---: | ---: |",
      ...tableRows,
    ),
  }),
  note("attachment-note", PROJECT, {
    about: "An attached PDF and an embedded picture",
    marker: "Belegeule",
    title: "Belege",
    created: "2026-01-26T12:05:00Z",
    modified: "2026-07-01T12:00:00Z",
    tags: ["finanzen", "solar"],
    attachments: [attach(invoicePdf), attach(jpeg)],
    body: lines(
      "Die Originale liegen in der Mappe Belegeule.",
      "",
      `[Rechnung ${invoice.number}](${attachmentLink(invoicePdf)})`,
      "",
      `![Das Gartenhaus](${attachmentLink(jpeg)})`,
    ),
  }),
  note("english-note", PROJECT, {
    about: "Meeting notes in English, with a quotation",
    marker: "Minutesmartin",
    title: "Call with Priya",
    created: "2026-05-19T17:45:00Z",
    tags: ["partner garden"],
    body: lines(
      "## Working group Minutesmartin",
      "",
      "- Their roof has twelve beds and no water tap.",
      "- She'd like a ten-minute talk in July.",
      "",
      "> Bring numbers. People here love a chart.",
    ),
  }),
  note("code-note", PROJECT, {
    about: "A code block, with characters that HTML and JSON must escape",
    marker: "Shellsheldrake",
    title: "Reading the inverter's logs",
    created: "2026-03-07T20:20:00Z",
    tags: ["solar"],
    body: lines(
      "Run this on the laptop `Shellsheldrake`:",
      "",
      "```sh",
      "tar -xzf wechselrichter.tar.gz && cd inverter/logs",
      'for log in *.log; do grep -E "yield [0-9]+\\b" < "$log"; done',
      "```",
    ),
  }),
  edge(
    note("unicode-note", PROJECT, {
      about: "Emoji and other scripts, in the title and a tag too",
      marker: "Rezeptrebhuhn",
      title: "Ayşes Kısır 🍅",
      created: "2026-06-21T09:00:00Z",
      tags: ["garten", "küche"],
      body: lines(
        "Aus dem Buch Rezeptrebhuhn, für 4 Personen:",
        "",
        "- 250 g Bulgur",
        "- ½ Bund Petersilie 🌿",
        "- 2 EL Nar ekşisi",
        "",
        "Afiyet olsun! بالهناء والشفاء 召し上がれ",
      ),
    }),
  ),
];
