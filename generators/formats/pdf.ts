import type { Block, Field, PdfContent, Table } from "../../seeds/content/document.js";
import type { BytesOf } from "../formats.js";
import { openFont, type Weight } from "../parts/fonts.js";
import { makeAesRepeatable } from "../parts/pdf-aes.js";
import { closePdf, openPdf } from "../parts/pdf-file.js";
import { Form } from "../parts/pdf-form.js";
import { THEME } from "../parts/theme.js";

type Pdf = PDFKit.PDFDocument;

const MARGIN = 64;
const FIGURE_WIDTH = 340;
const NUMBER_COLUMN_WIDTH = 86;
const OWNER_ONLY = {
  ownerPassword: "vorstand",
  permissions: { printing: "highResolution", copying: true, contentAccessibility: true },
} as const;

function style(pdf: Pdf, weight: Weight, size: number, color: string): Pdf {
  return pdf.font(weight).fontSize(size).fillColor(`#${color}`);
}

function addTable(pdf: Pdf, { table, total }: Table): void {
  const data = table.map((cells, row) => {
    const strong = row === 0 || (total === true && row === table.length - 1);
    return cells.map((text, column) => ({
      text,
      font: { src: strong ? "bold" : "regular" },
      align: { x: column === 0 ? ("left" as const) : ("right" as const) },
      backgroundColor: strong ? `#${THEME.tint}` : undefined,
    }));
  });
  pdf.table({
    data,
    columnStyles: (column) => ({ width: column === 0 ? "*" : NUMBER_COLUMN_WIDTH }),
    defaultStyle: {
      border: [0, 0, 0.5, 0],
      borderColor: `#${THEME.rule}`,
      textColor: `#${THEME.ink}`,
      padding: 6,
    },
  });
}

async function addBlock(pdf: Pdf, block: Block | Field, form: Form, bytesOf: BytesOf): Promise<void> {
  style(pdf, "regular", 10, THEME.ink);
  if ("heading" in block) {
    if (block.newPage) pdf.addPage();
    else pdf.moveDown(0.6);
    style(pdf, "bold", block.level === 1 ? 14 : 11, THEME.accent)
      .text(block.heading)
      .moveDown(0.5);
    return;
  }
  if ("paragraph" in block) pdf.text(block.paragraph, { lineGap: 3 });
  else if ("list" in block) pdf.list([...block.list], { bulletRadius: 1.8, textIndent: 14, lineGap: 5 });
  else if ("table" in block) addTable(pdf, block);
  else if ("field" in block) form.add(block);
  else pdf.image(await bytesOf(block.image), { width: FIGURE_WIDTH });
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
    style(pdf, "regular", 8, THEME.muted)
      .text(footer, MARGIN, height - 48)
      .text(`${page + 1} / ${count}`, MARGIN, height - 48, { align: "right" });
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
  // Given a path, pdfkit parses the font again for every table cell. Its types do not know that it takes an open one.
  for (const weight of ["regular", "bold"] as const)
    pdf.registerFont(weight, openFont(weight) as unknown as Buffer);
  pdf.addPage();
  style(pdf, "regular", 11, THEME.muted).text(author).moveDown(0.4);
  style(pdf, "bold", 22, THEME.ink).text(title).moveDown();
  const form = new Form(pdf);
  for (const block of blocks) await addBlock(pdf, block, form, bytesOf);
  addFooters(pdf, footer);
  // Loaded only here, since it brings an image library.
  for (const lines of scans) await (await import("../parts/scan.js")).addScan(pdf, lines);
  return closePdf(pdf);
}
