import { attach, attachmentLink, file, mail, note } from "../builders.js";
import { text } from "../content/plain.js";
import { joerg, johanna, mailboxOf } from "./people.js";

const list = file("plain-text", "testdata/text/sample.txt", {
  about: "Plain text",
  marker: "Zettelfink",
  content: text("Einkauf Zettelfink"),
});

export const rest = [
  list,
  file("empty-text", "testdata/edge/empty.txt", { about: "An empty text file", content: text() }),
  file("awkward-name", "testdata/edge/Größe & Übung (1) [neu].txt", {
    about: "An awkward name",
    content: text("Größe"),
  }),
  mail("welcome-mail", "mcp-test-mail/INBOX", {
    about: "A mail",
    marker: "Torschwalbe",
    flags: "S",
    date: "2026-03-02T08:15:00Z",
    from: mailboxOf(joerg),
    to: [mailboxOf(johanna)],
    subject: "Willkommen",
    paragraphs: ["Hallo Torschwalbe"],
    html: true,
    attachments: [attach(list)],
  }),
  note("plain-note", "Inbox", {
    about: "A to-do",
    marker: "Korbmeise",
    title: "Einkauf",
    body: "Korbmeise\n",
    created: "2026-03-02T08:15:00Z",
    todo: { due: "2026-08-01T08:00:00Z" },
    tags: ["garten"],
  }),
  note("attachment-note", "MCP Test", {
    about: "A note with an attachment",
    marker: "Belegeule",
    title: "Belege",
    body: `Belegeule [Liste](${attachmentLink(list)})\n`,
    created: "2026-03-02T08:15:00Z",
    tags: ["garten", "solar"],
    attachments: [attach(list)],
  }),
];
