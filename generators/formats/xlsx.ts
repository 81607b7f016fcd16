import { createRequire } from "node:module";
import type * as ExcelJS from "exceljs";
import type { Cell, Sheet, XlsxContent } from "../../seeds/content/spreadsheet.js";
import { normalize } from "../parts/ooxml.js";
import { THEME } from "../parts/theme.js";

const require = createRequire(import.meta.url);
const { Workbook } = loadBundle();

function loadBundle(): typeof ExcelJS {
  // It looks for localStorage while it loads, at which newer versions of Node print a warning.
  const storage = Object.getOwnPropertyDescriptor(globalThis, "localStorage");
  Reflect.deleteProperty(globalThis, "localStorage");
  try {
    return require("#vendor/exceljs.cjs") as typeof ExcelJS;
  } finally {
    if (storage) Object.defineProperty(globalThis, "localStorage", storage);
  }
}

/** Excel reads _x0041_ as the letter A, unless the first underscore is written in that form itself. */
function literal(text: string): string {
  return text.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
}

function valueOf(cell: Cell): ExcelJS.CellValue {
  if (typeof cell === "string") return literal(cell);
  return cell !== null && typeof cell === "object" && "day" in cell ? new Date(cell.day) : cell;
}

function highlight(row: ExcelJS.Row, ink: string, ground: string): void {
  row.eachCell({ includeEmpty: true }, (cell) => {
    cell.font = { name: "Calibri", size: 11, bold: true, color: { argb: `FF${ink}` } };
    cell.fill = { type: "pattern", pattern: "solid", fgColor: { argb: `FF${ground}` } };
  });
}

function addSheet(workbook: ExcelJS.Workbook, { name, columns, rows, total = true }: Sheet): void {
  const sheet = workbook.addWorksheet(name, {
    views: [{ state: "frozen", ySplit: 1 }],
    pageSetup: { fitToPage: true },
  });
  sheet.columns = columns.map(({ head, width, numberFormat }, index) => ({
    header: literal(head),
    width,
    style: { numFmt: numberFormat, alignment: { horizontal: index === 0 ? "left" : "right" } },
  }));
  // The first row is for the heads, even if there are none.
  sheet.getRow(1);
  sheet.addRows(rows.map((row) => row.map(valueOf)));
  highlight(sheet.getRow(1), "FFFFFF", THEME.accent);
  if (total) highlight(sheet.getRow(rows.length + 1), THEME.ink, THEME.tint);
}

export async function render({ title, author, created, sheets }: XlsxContent): Promise<Buffer> {
  const workbook = Object.assign(new Workbook(), { title, creator: author, lastModifiedBy: author });
  for (const sheet of sheets) addSheet(workbook, sheet);
  return normalize(new Uint8Array(await workbook.xlsx.writeBuffer()), created);
}
