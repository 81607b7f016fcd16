import {
  textPagesOf,
  type Block,
  type Field,
  type PdfContent,
  type Table,
} from "../../seeds/content/document.js";
import type { BytesOf } from "../bytes-of.js";
import type { Weight } from "../parts/fonts.js";
import { makeAesRepeatable } from "../parts/pdf-aes.js";
import { closePdf, openPdf } from "../parts/pdf-file.js";
import { Form } from "../parts/pdf-form.js";
import {
  addPassage,
  AT_SPACES,
  keepCellsWhole,
  makeRoom,
  measure,
  registerFonts,
  widestWord,
} from "../parts/pdf-text.js";
import { THEME } from "../parts/theme.js";
import { UnfitText, WrongPageCount } from "../unfit-text.js";

type Pdf = PDFKit.PDFDocument;

const MARGIN = 64;
const FIGURE_WIDTH = 340;
const NUMBER_COLUMN_WIDTH = 86;
const CELL_PADDING = 6;
const LIST_INDENT = 14;
const FOOTER_HEIGHT = 48;
const OWNER_ONLY = {
  ownerPassword: "vorstand",
  permissions: { printing: "highResolution", copying: true, contentAccessibility: true },
} as const;

function style(pdf: Pdf, weight: Weight, size: number, color: string): Pdf {
  return pdf.font(weight).fontSize(size).fillColor(`#${color}`);
}

/** The first column gets what the others leave. None is narrower than its longest word. */
function columnWidths(pdf: Pdf, table: Table["table"], weightOf: (row: number) => Weight): number[] {
  const least = (table[0] ?? []).map((_, column) => {
    const words = table.map((cells, row) => widestWord(pdf, cells[column] ?? "", weightOf(row)).width);
    return Math.ceil(Math.max(...words)) + 2 * CELL_PADDING;
  });
  const [first = 0, ...others] = least;
  for (const widths of [others.map((width) => Math.max(width, NUMBER_COLUMN_WIDTH)), others]) {
    const left = widths.reduce((rest, width) => rest - width, pdf.page.width - 2 * MARGIN);
    if (left >= first) return [left, ...widths];
  }
  throw new UnfitText(table, "its longest words are wider than the page");
}

function addList(pdf: Pdf, items: readonly string[]): void {
  const options = { bulletRadius: 1.8, textIndent: LIST_INDENT, lineGap: 5, ...AT_SPACES };
  const width = pdf.page.width - 2 * MARGIN - LIST_INDENT;
  for (const item of items) {
    const { printed, height } = measure(pdf, item, "regular", { ...options, width });
    makeRoom(pdf, height).list([printed], options);
  }
}

function addTable(pdf: Pdf, { table, total }: Table): void {
  const weightOf = (row: number): Weight =>
    row === 0 || (total === true && row === table.length - 1) ? "bold" : "regular";
  const widths = columnWidths(pdf, table, weightOf);
  const data = table.map((cells, row) => {
    const weight = weightOf(row);
    return cells.map((text, column) => {
      const width = (widths[column] ?? 0) - 2 * CELL_PADDING;
      return {
        text: measure(pdf, text, weight, { width }).printed,
        textOptions: { ...AT_SPACES, ellipsis: false },
        font: { src: weight },
        align: { x: column === 0 ? ("left" as const) : ("right" as const) },
        backgroundColor: weight === "bold" ? `#${THEME.tint}` : undefined,
      };
    });
  });
  pdf.font("regular").table({
    data,
    columnStyles: (column) => ({ width: column === 0 ? "*" : widths[column] }),
    defaultStyle: {
      border: [0, 0, 0.5, 0],
      borderColor: `#${THEME.rule}`,
      textColor: `#${THEME.ink}`,
      padding: CELL_PADDING,
    },
  });
}

async function addBlock(pdf: Pdf, block: Block | Field, form: Form, bytesOf: BytesOf): Promise<void> {
  style(pdf, "regular", 10, THEME.ink);
  if ("heading" in block) {
    if (block.newPage) pdf.addPage();
    else pdf.moveDown(0.6);
    addPassage(style(pdf, "bold", block.level === 1 ? 14 : 11, THEME.accent), block.heading, "bold").moveDown(
      0.5,
    );
    return;
  }
  if ("paragraph" in block) addPassage(pdf, block.paragraph, "regular", { lineGap: 3 });
  else if ("list" in block) addList(pdf, block.list);
  else if ("table" in block) addTable(pdf, block);
  else if ("image" in block) pdf.image(await bytesOf(block.image), { width: FIGURE_WIDTH });
  else {
    addPassage(pdf, block.label, "regular");
    form.add(block);
  }
  pdf.moveDown();
}

function addFooters(pdf: Pdf, footer: string): void {
  const { count } = pdf.bufferedPageRange();
  for (let page = 0; page < count; page++) {
    pdf.switchToPage(page);
    const { width, height, margins } = pdf.page;
    // Text inside the margin would start another page.
    margins.bottom = 0;
    pdf.rect(0, 0, width, 14).fill(`#${THEME.accent}`);
    style(pdf, "regular", 8, THEME.muted);
    const { printed, height: needed } = measure(pdf, footer, "regular");
    if (needed > FOOTER_HEIGHT) throw new UnfitText(footer, "it runs off the page");
    pdf
      .text(printed, MARGIN, height - FOOTER_HEIGHT, AT_SPACES)
      .text(`${page + 1} / ${count}`, MARGIN, height - FOOTER_HEIGHT, { align: "right" });
  }
}

export async function render(content: PdfContent, bytesOf: BytesOf): Promise<Buffer> {
  const { title, author, blocks, footer, scans = [], password, permissionsOnly } = content;
  const aes = permissionsOnly === "aes-128";
  const pdf = openPdf(content, {
    margin: MARGIN,
    bufferPages: true,
    // The version chooses the cipher.
    pdfVersion: aes ? "1.7" : "1.5",
    userPassword: password,
    ...(permissionsOnly && OWNER_ONLY),
  });
  if (aes) makeAesRepeatable(pdf);
  registerFonts(pdf, content);
  keepCellsWhole(pdf);
  pdf.addPage();
  addPassage(style(pdf, "regular", 11, THEME.muted), author, "regular").moveDown(0.4);
  addPassage(style(pdf, "bold", 22, THEME.ink), title, "bold").moveDown();
  const form = new Form(pdf);
  for (const block of blocks) await addBlock(pdf, block, form, bytesOf);
  addFooters(pdf, footer);
  const { count } = pdf.bufferedPageRange();
  if (count !== textPagesOf(content)) throw new WrongPageCount(content, count);
  // Loaded only here, since it brings an image library.
  for (const lines of scans) await (await import("../parts/scan.js")).addScan(pdf, lines);
  return closePdf(pdf);
}
