import { closeSync, fsyncSync, ftruncateSync, openSync, readFileSync, renameSync, writeSync } from "node:fs";
import { McptestError } from "../../../core/support/errors.js";
import type { Row } from "./table.js";

const HEADER = `${JSON.stringify({ journal: "mcptest oCIS stand-in", format: 1 })}\n`;

/** A null row is a deletion. */
export type Entry = readonly [table: string, id: string, row: Row | null];

/**
 * A file with one line of JSON for each transaction. A line counts once its line break is written, so a
 * kill leaves each transaction whole or absent. Appends are synchronous, which keeps them in order.
 */
export class Journal {
  private file: number;
  private bytes = 0;
  private entries = 0;

  constructor(
    private readonly path: string,
    load: (entry: Entry) => void,
  ) {
    closeSync(openSync(path, "a", 0o600));
    const data = readFileSync(path);
    this.bytes = data.lastIndexOf("\n") + 1;
    const [header, ...lines] = data.toString("utf8", 0, this.bytes).split("\n").slice(0, -1);
    if (header !== undefined && `${header}\n` !== HEADER) throw this.unreadable("has another format");
    for (const [index, line] of lines.entries()) {
      try {
        const entries = JSON.parse(line) as Entry[];
        entries.forEach(load);
        this.entries += entries.length;
      } catch {
        throw this.unreadable(`is damaged in line ${index + 2}`);
      }
    }
    this.file = openSync(path, "r+");
  }

  /** How many entries the file holds, outdated ones included. */
  get length(): number {
    return this.entries;
  }

  append(entries: readonly Entry[]): void {
    const text = `${this.bytes === 0 ? HEADER : ""}${JSON.stringify(entries)}\n`;
    // Drops the part of a line that a kill or a full disk has left.
    ftruncateSync(this.file, this.bytes);
    this.bytes += writeAt(this.file, this.bytes, text);
    this.entries += entries.length;
  }

  /** Replaces the whole file in one step. */
  rewrite(entries: readonly Entry[]): void {
    const temporary = `${this.path}.new`;
    let spare = openSync(temporary, "w", 0o600);
    try {
      const bytes = writeAt(
        spare,
        0,
        HEADER + entries.map((entry) => `${JSON.stringify([entry])}\n`).join(""),
      );
      fsyncSync(spare);
      renameSync(temporary, this.path);
      [this.file, spare] = [spare, this.file];
      this.bytes = bytes;
      this.entries = entries.length;
    } finally {
      closeSync(spare);
    }
  }

  close(): void {
    closeSync(this.file);
  }

  private unreadable(cause: string): McptestError {
    return new McptestError(
      "file",
      `The oCIS stand-in cannot read ${this.path}, which ${cause}.`,
      "Delete the folder that it is in, then run `mcptest recreate`.",
    );
  }
}

function writeAt(file: number, position: number, text: string): number {
  const data = Buffer.from(text);
  let written = 0;
  while (written < data.length) {
    written += writeSync(file, data, written, data.length - written, position + written);
  }
  return written;
}
