import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Day } from "../dates.js";
import type { Metadata } from "./document.js";

/** A formula brings its result, which readers take from the file and do not calculate. */
export type Cell =
  string | number | null | { readonly day: Day } | { readonly formula: string; readonly result: number };

export interface Sheet {
  readonly name: string;
  /** At most 26. */
  readonly columns: readonly {
    readonly head: string;
    readonly width: number;
    readonly numberFormat?: string;
  }[];
  /** From row 2 on. */
  readonly rows: readonly (readonly Cell[])[];
  /** Unless this is false, the last row is set as the total. */
  readonly total?: boolean;
}

export interface XlsxContent extends Metadata {
  readonly format: "xlsx";
  readonly sheets: readonly Sheet[];
}

function expectSheet({ name, columns, rows }: Sheet): ExpectOf<"spreadsheet">["sheets"][number] {
  const cells: Record<string, string | number> = {};
  const formulas: Record<string, string> = {};
  for (const [rowIndex, row] of [columns.map(({ head }) => head), ...rows].entries()) {
    for (const [columnIndex, cell] of row.entries()) {
      const address = `${String.fromCharCode(65 + columnIndex)}${rowIndex + 1}`;
      if (cell === null) continue;
      if (typeof cell !== "object") cells[address] = cell;
      else if ("day" in cell) cells[address] = cell.day;
      else [cells[address], formulas[address]] = [cell.result, `=${cell.formula}`];
    }
  }
  return { name, cells, formulas };
}

export function expectXlsx({ sheets }: XlsxContent): ExpectOf<"spreadsheet"> {
  return { type: "spreadsheet", sheets: sheets.map(expectSheet) };
}
