import {
  AlignmentType,
  BorderStyle,
  Document,
  Footer,
  HeadingLevel,
  ImageRun,
  Packer,
  Paragraph,
  Table,
  TableCell,
  TableRow,
  TextRun,
  WidthType,
  type IRunOptions,
} from "#vendor/docx";
import type {
  Block,
  DocxContent,
  Figure,
  Table as TableBlock,
  WordBlock,
} from "../../seeds/content/document.js";
import type { BytesOf } from "../bytes-of.js";
import { normalize, type Rewrite } from "../parts/ooxml.js";
import { THEME } from "../parts/theme.js";
import { markupOf } from "../parts/word-markup.js";

/** In twentieths of a point. */
const TEXT_WIDTH = 9026;
/** In pixels. */
const FIGURE_WIDTH = 440;

/** Word shows a line break inside a run as a space. */
function runsOf(text: string, style: IRunOptions = {}): TextRun[] {
  return text
    .split("\n")
    .map((line, index) => new TextRun({ text: line, break: index > 0 ? 1 : 0, ...style }));
}

function tableOf({ table, total }: TableBlock): Table {
  const columns = table[0]?.length ?? 1;
  const none = { style: BorderStyle.NONE };
  const rule = { style: BorderStyle.SINGLE, size: 4, color: THEME.rule };
  const rows = table.map((cells, row) => {
    const bold = row === 0 || (total === true && row === table.length - 1);
    const children = cells.map((text, column) => {
      const alignment = column === 0 ? AlignmentType.LEFT : AlignmentType.RIGHT;
      const paragraph = new Paragraph({
        alignment,
        spacing: { after: 0 },
        children: runsOf(text, { bold }),
      });
      return new TableCell({ children: [paragraph], shading: bold ? { fill: THEME.tint } : undefined });
    });
    return new TableRow({ children, tableHeader: row === 0 ? true : undefined });
  });
  return new Table({
    rows,
    width: { size: TEXT_WIDTH, type: WidthType.DXA },
    columnWidths: Array<number>(columns).fill(Math.floor(TEXT_WIDTH / columns)),
    margins: { top: 60, bottom: 60, left: 100, right: 100 },
    borders: {
      top: none,
      left: none,
      right: none,
      insideVertical: none,
      insideHorizontal: rule,
      bottom: rule,
    },
  });
}

function figureOf({ image, alt }: Figure, data: Buffer, id: number): Paragraph {
  const run = new ImageRun({
    type: image.encoding === "png" ? "png" : "jpg",
    data,
    transformation: { width: FIGURE_WIDTH, height: (FIGURE_WIDTH * image.height) / image.width },
    altText: { id: String(id), name: `Figure ${id}`, description: alt },
  });
  return new Paragraph({ alignment: AlignmentType.CENTER, spacing: { before: 200 }, children: [run] });
}

function isWordBlock(block: Block | WordBlock): block is WordBlock {
  return "textBox" in block || "revised" in block || "contentControl" in block;
}

/** Puts each block that the library cannot write in the place of its stand-in, a paragraph with only a style. */
function fillIn(content: DocxContent): Rewrite {
  // Figures have the numbers up to here.
  let id = content.blocks.length;
  return (xml) =>
    xml.replace(/<w:p><w:pPr><w:pStyle w:val="StandIn(\d+)"\/><\/w:pPr><\/w:p>/g, (_, index: string) =>
      markupOf(content.blocks[Number(index)] as WordBlock, () => ++id, content),
    );
}

async function elementsOf(
  block: Block | WordBlock,
  index: number,
  bytesOf: BytesOf,
): Promise<(Paragraph | Table)[]> {
  if (isWordBlock(block)) return [new Paragraph({ style: `StandIn${index}` })];
  if ("heading" in block) {
    const heading = block.level === 1 ? HeadingLevel.HEADING_1 : HeadingLevel.HEADING_2;
    return [new Paragraph({ children: runsOf(block.heading), heading, pageBreakBefore: block.newPage })];
  }
  if ("paragraph" in block) return [new Paragraph({ children: runsOf(block.paragraph) })];
  if ("list" in block)
    return block.list.map((text) => new Paragraph({ children: runsOf(text), bullet: { level: 0 } }));
  return ["table" in block ? tableOf(block) : figureOf(block, await bytesOf(block.image), index + 1)];
}

export async function render(content: DocxContent, bytesOf: BytesOf): Promise<Buffer> {
  const { title, author, created, blocks, footer } = content;
  const body = await Promise.all(blocks.map((block, index) => elementsOf(block, index, bytesOf)));
  const heading = (size: number): object => ({
    run: { size, bold: true, color: THEME.accent },
    paragraph: { spacing: { before: 320, after: 140 }, keepNext: true },
  });
  const footerLine = new Paragraph({
    children: runsOf(footer, { size: 16, color: THEME.muted }),
  });
  const document = new Document({
    title,
    creator: author,
    lastModifiedBy: author,
    styles: {
      default: {
        document: {
          run: { font: "Arial", size: 21, color: THEME.ink },
          paragraph: { spacing: { after: 120 } },
        },
        title: { run: { size: 48, bold: true } },
        heading1: heading(30),
        heading2: heading(24),
      },
    },
    sections: [
      {
        footers: { default: new Footer({ children: [footerLine] }) },
        children: [new Paragraph({ children: runsOf(title), heading: HeadingLevel.TITLE }), ...body.flat()],
      },
    ],
  });
  return normalize(await Packer.toBuffer(document), created, [fillIn(content)]);
}
