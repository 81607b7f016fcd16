import type { ExpectOf } from "../../core/expect-schema.js";

export interface TextContent {
  readonly format: "text";
  readonly text: string;
  /** With latin1 each character is one byte, so a seed can spell out bytes that are not UTF-8. */
  readonly encoding?: "utf8" | "latin1";
}

/** Bytes that do not compress. */
export interface NoiseContent {
  readonly format: "noise";
  readonly size: number;
}

export function lines(...rows: string[]): string {
  return rows.map((row) => `${row}\n`).join("");
}

export function text(...rows: string[]): TextContent {
  return { format: "text", text: lines(...rows) };
}

type Value = ExpectOf<"data">["value"];

interface Parsable {
  readonly content: TextContent;
  readonly expect: ExpectOf<"data">;
}

export function json(value: Value): Parsable {
  return { content: text(JSON.stringify(value, null, 2)), expect: { type: "data", syntax: "json", value } };
}

export function csv(rows: string[][]): Parsable {
  const quote = (cell: string): string => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return {
    content: { format: "text", text: rows.map((row) => `${row.map(quote).join(",")}\r\n`).join("") },
    expect: { type: "data", syntax: "csv", value: rows },
  };
}
