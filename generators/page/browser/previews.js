import { counted, element, sizeOf, textsIn } from "./dom.js";

/** @import { Child, Row, Sample } from "./dom.js" */

const MOST_LINES = 14;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** @param {Child} text */
const heading = (text) => element("p.heading", text);
/** @param {...Child} facts */
const dim = (...facts) => element("p.dim", facts.filter(Boolean).join(" · "));
/** @param {unknown} texts */
const lines = (texts) =>
  textsIn(texts)
    .slice(0, MOST_LINES)
    .map((text) => element("p", text));
/** @param {string} text */
const code = (text) => (text === "" ? dim("Empty") : element("pre", text));
/** @param {string} [time] */
const timeOf = (time, zone = "UTC") => (time?.endsWith("Z") ? `${inZone(time, zone)} ${zone}` : time);
/** @param {{ name: string }[]} [attachments] */
const clips = (attachments = []) =>
  element(
    "p.clips",
    attachments.slice(0, MOST_LINES).map(({ name }) => element("span.tag", name || "unnamed")),
  );

/**
 * An instant on the clock of a zone. Swedish writes it as 2026-12-07 09:30.
 * @param {string} time
 * @param {string} [timeZone]
 */
export function inZone(time, timeZone = "UTC") {
  if (!time.endsWith("Z")) return time;
  return new Date(time).toLocaleString("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
}

/** @param {unknown[][]} rows */
function grid(rows) {
  const rowOf = (/** @type {unknown[]} */ cells) =>
    element(
      "tr",
      cells.slice(0, 8).map((cell) => element("td", String(cell ?? ""))),
    );
  return element("table", rows.slice(0, MOST_LINES).map(rowOf));
}

/**
 * The rows and columns that have a filled cell.
 * @param {Record<string, unknown>} cells By address.
 */
export function rowsOf(cells, withHeads = false) {
  const addresses = Object.keys(cells);
  const columns = [...new Set(addresses.map((address) => address.replace(/\d+/, "")))];
  const rows = [...new Set(addresses.map((address) => address.replace(/\D+/, "")))];
  columns.sort((a, b) => a.length - b.length || a.localeCompare(b));
  const body = rows.map((row) => columns.map((column) => cells[column + row]));
  return withHeads ? [["", ...columns], ...body.map((one, index) => [rows[index], ...one])] : body;
}

/**
 * @param {HTMLElement} badge
 * @param {...(Child | Child[])} children
 */
const beside = (badge, ...children) => element("div.beside", badge, element("div", ...children));

/** @param {string} [day] */
function leaf(day = "") {
  const [, month, date] = /-(\d\d)-(\d\d)/.exec(day) ?? [];
  return element("div.leaf", element("span", MONTHS[Number(month) - 1] ?? "–"), element("b", date ?? "?"));
}

/** @param {number[]} tones */
function bars(tones) {
  const bar = (/** @type {number} */ tone) => {
    const node = element("i");
    node.style.height = `${(100 * tone) / Math.max(...tones)}%`;
    return node;
  };
  return element("div.bars", tones.map(bar));
}

/** @type {Record<string, (expect: any, row: Row) => (Child | Child[])[]>} */
const BY_TYPE = {
  text: ({ text }) => [code(text)],
  data: ({ syntax, value }) => [syntax === "csv" ? grid(value) : code(JSON.stringify(value, null, 2))],
  markup: ({ text }) => [lines(text)],
  binary: (_, { size }) => [dim(size === 0 ? "Empty" : sizeOf(size))],
  image: ({ width, height, encoding, caption }) => [heading(caption), dim(encoding, `${width} × ${height}`)],
  audio: ({ tags, seconds, audioCodec, videoCodec, tones }) => [
    heading(tags.title),
    dim(tags.artist, `${seconds} s`, videoCodec, audioCodec),
    bars(tones),
  ],
  video: (expect, row) => BY_TYPE.audio(expect, row),
  pdf: ({ title, pages, password, text, ocrText }) => [
    heading(title),
    dim(counted(pages, "page"), password && "needs a password"),
    lines([text, ocrText].flat().filter((passage) => passage !== title)),
  ],
  document: ({ title, paragraphs, tables }) => [heading(title), lines(paragraphs), tables.map(grid)],
  spreadsheet: ({ sheets }) => [dim(...sheets.map(({ name }) => name)), grid(rowsOf(sheets[0].cells))],
  presentation: ({ slides }) =>
    slides.slice(0, 4).map(({ title, text }) => element("div.slide", heading(title), lines(text))),
  archive: ({ container, members, password }) => [
    dim(container, counted(members.length, "member"), password && "needs a password"),
    code(members.map(({ path }) => path).join("\n")),
  ],
  mail: ({ subject, from, date, text, attachments }) => [
    heading(subject || "(no subject)"),
    dim(from?.name || from?.address, date?.slice(0, 10)),
    clips(attachments),
    lines(text),
  ],
  event: ({ summary, occurrences, endless, timeZone, location, description }) => [
    beside(
      leaf(inZone(occurrences[0]?.start ?? "", timeZone)),
      heading(summary || "(no title)"),
      dim(timeOf(occurrences[0]?.start, timeZone)),
      dim(endless ? "Repeats for ever" : occurrences.length > 1 && `${occurrences.length} times`, location),
    ),
    lines(description),
  ],
  task: ({ summary, status, due, description }) => [
    beside(
      element("div.round", status === "COMPLETED" ? "✓" : "○"),
      heading(summary),
      dim(status?.toLowerCase(), due && `due ${timeOf(due)}`),
    ),
    lines(description),
  ],
  contact: ({ fullName, organization, jobTitle, emails, phones, note }) => [
    beside(
      element("div.round", (fullName.match(/(?<=^|\s)\p{L}/gu) ?? ["?"]).slice(0, 2)),
      heading(fullName || "(no name)"),
      dim(jobTitle, organization),
    ),
    lines([emails, phones, note]),
  ],
  note: ({ body, attachments }, { title, state, due, tags = [] }) => [
    heading(title),
    dim(state, due && `due ${timeOf(due)}`, ...tags.map((tag) => `#${tag}`)),
    clips(attachments),
    code(body),
  ],
};

/** @param {Row} row */
function described(row) {
  try {
    return BY_TYPE[row.expect.type](row.expect, row);
  } catch {
    // A type with no view of its own, or an item so odd or so shortened that it lacks what its view needs.
    return lines({ ...row.expect, type: undefined });
  }
}

/**
 * @param {Row} row
 * @param {Sample} [sample]
 */
export function previewOf(row, { picture, text, hex } = {}) {
  const bytes = hex?.replace(/.{16}/g, "$&\n").replace(/\w\w(?=\w)/g, "$& ");
  const excerpt = row.expect.type === "binary" && (text || bytes);
  if (!picture)
    return element("div.preview", element("div.words", ...(excerpt ? [code(excerpt)] : described(row))));
  const image = Object.assign(element("img"), { alt: row.about, src: picture });
  image.classList.toggle("scan", row.mediaType === "application/pdf");
  image.addEventListener("error", () =>
    image.replaceWith(element("div.words", dim("The browser cannot show this picture."))),
  );
  return element("div.preview", image);
}
