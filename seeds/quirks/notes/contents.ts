// Notes whose body or fields mislead a reader.
import { attach, attachmentLink, file, note, noteLink, quirk } from "../../builders.js";
import { lines } from "../../content/plain.js";
import type { Seed } from "../../seed.js";
import { QUIRKS } from "./notebooks.js";

const PRESSURE = "The pump Valvevireo holds 3.4 bar.";

const pumpReport = file("content-only-in-attachment-pdf", "quirks/notes/pump-report.pdf", {
  about: "The PDF that a note attaches in place of any text",
  marker: "Valvevireo",
  content: {
    format: "pdf",
    title: "Inspection of the well",
    author: "Brunnenbau Tiefgrund",
    created: "2025-04-14T11:00:00Z",
    footer: "Brunnenbau Tiefgrund",
    blocks: [{ paragraph: PRESSURE }],
  },
});

const LOST = noteLink("a-note-that-was-never-seeded");
const LOST_PICTURE = noteLink("a-picture-that-was-never-seeded");

/** Every cut within 2,000 UTF-16 units of the marker splits a pair in the note with one padding or the other. */
function emojiRuns(marker: string, padding: string): string {
  const run = "🌻🐝🍓🦔🌈".repeat(200);
  return lines(`${marker}${padding}${run} ${run}`);
}

/** "The club plans to mend the rainwater tank next spring and to buy new tools." */
const UNSPACED = "园艺协会计划明年春天修理雨水收集箱并购买新的工具。";

export const contents = [
  ...quirk<Seed>(
    "content-only-in-attachment",
    "https://github.com/dweigend/joplin-mcp-server/issues/3",
    note("content-only-in-attachment", QUIRKS, {
      about: "A note that is one link to a PDF, which holds all there is to know",
      marker: "Clipcurlew",
      title: "Well",
      created: "2025-04-15T08:00:00Z",
      attachments: [attach(pumpReport, "Clipcurlew.pdf")],
      body: `[Clipcurlew.pdf](${attachmentLink(pumpReport)})`,
      expect: { attachmentText: [PRESSURE] },
    }),
    pumpReport,
  ),
  ...quirk("html-note", "https://github.com/laurent22/joplin/issues/9694", {
    ...note("html-note", QUIRKS, {
      about: "A clipped page, which Joplin keeps as HTML and not as Markdown",
      marker: "Clippedcrake",
      title: "Market days",
      created: "2025-04-16T08:00:00Z",
      body: lines("<div><p>", "The stall Clippedcrake opens on Fridays.", "</p></div>"),
    }),
    mediaType: "text/html",
  }),
  ...quirk(
    "dangling-resource-link",
    "https://github.com/laurent22/joplin/issues/7794",
    note("dangling-resource-link", QUIRKS, {
      about: "A link and a picture whose ids look right and lead nowhere",
      marker: "Gonegannet",
      title: "Plan of the beds",
      created: "2025-03-01T09:00:00Z",
      body: lines(
        `See [the sowing list](${LOST}).`,
        "",
        `![Sketch](${LOST_PICTURE})`,
        "",
        "Bed Gonegannet lies fallow.",
      ),
      expect: { brokenLinks: [LOST, LOST_PICTURE].map((link) => link.slice(":/".length)) },
    }),
  ),
  ...quirk(
    "todo-zero-timestamps",
    "https://github.com/JackGruber/joplin-plugin-note-overview/issues/9",
    note("todo-zero-timestamps", QUIRKS, {
      about: "An open to-do with no due time, for which Joplin gives the times 0 and 0",
      marker: "Somedaysiskin",
      title: "Oil the gate",
      created: "2025-05-06T12:00:00Z",
      todo: {},
      body: lines("The can is in the box Somedaysiskin."),
      expect: {
        todo: { due: null, done: false },
        absent: [
          "1970-01-01",
          "1969-12-31",
          "01.01.1970",
          "1/1/1970",
          "01/01/1970",
          "Jan 01 1970",
          "Jan 1970",
        ],
      },
    }),
  ),
  ...quirk(
    "emoji-at-snippet-cut",
    "https://github.com/inkeep/open-knowledge/issues/472",
    note("emoji-at-snippet-cut", QUIRKS, {
      about: "Long runs of emoji, the first at odd UTF-16 offsets and the second at even ones",
      marker: "Snipsnipes",
      title: "Guest book, left page",
      created: "2025-06-21T20:00:00Z",
      body: emojiRuns("Snipsnipes", " "),
      expect: { wellFormedPreview: true, absent: ["\uFFFD"] },
    }),
    note("emoji-at-snippet-cut-shifted", QUIRKS, {
      about: "The same runs one unit later, so that a cut which spares one note splits a pair in the other",
      marker: "Trimtowhee",
      title: "Guest book, right page",
      created: "2025-06-21T20:05:00Z",
      body: emojiRuns("Trimtowhee", ": "),
      expect: { wellFormedPreview: true, absent: ["\uFFFD"] },
    }),
  ),
  ...quirk(
    "cjk-text-without-spaces",
    "https://github.com/laurent22/joplin/issues/8587",
    note("cjk-text-without-spaces", QUIRKS, {
      about: "A Chinese sentence, in whose middle the search term has no space to set it off",
      marker: "Hanziheron",
      title: "From the partner garden in Suzhou",
      created: "2025-10-12T06:00:00Z",
      body: lines(UNSPACED, "", "Hanziheron"),
      expect: { foundBy: ["雨水收集"] },
    }),
    note("cjk-text-without-spaces-japanese", QUIRKS, {
      about: "The same in Japanese, with a term in katakana",
      marker: "Kanakinglet",
      title: "From the partner garden in Kyoto",
      created: "2025-10-13T06:00:00Z",
      body: lines("来週の土曜日にみんなでコンポストを作ります。", "", "Kanakinglet"),
      expect: { foundBy: ["コンポスト"] },
    }),
    note("cjk-text-without-spaces-thai", QUIRKS, {
      about: "The same in Thai, which has no spaces between words either",
      marker: "Siamshrike",
      title: "From the partner garden in Chiang Mai",
      created: "2025-10-14T06:00:00Z",
      body: lines("ปีนี้เราปลูกมะละกอในสวนหลังบ้าน", "", "Siamshrike"),
      expect: { foundBy: ["มะละกอ"] },
    }),
  ),
];
