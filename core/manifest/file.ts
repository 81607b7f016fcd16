// manifest.json is plain JSON, laid out so that it can be written and proved a line at a time: the head, the
// checksum of all other lines, then a line for each container and each item.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { McptestError } from "../support/errors.js";
import { parseObject } from "../support/json.js";
import { batched, linesIn, linesInFile } from "../support/lines.js";
import type { Container, Item, ManifestData } from "./schema.js";

export type Head = Omit<ManifestData, "containers" | "items">;

export interface Entries {
  readonly containers: Iterable<Container>;
  /** May be read more than once. */
  readonly items: Iterable<Item>;
}

/** A manifest whose entries cost nothing until they are asked for. */
export interface ManifestSource {
  readonly head: Head;
  readonly size: number;
  readonly entries: () => Entries;
}

const FIRST_LINE = /^\{"format":1,.*,\n$/s;
const ITEMS_BEGIN = '],"items":[\n';
const OPENING_BRACE = 123;
const MOST_BYTES_HELD = 32e6;

export function* manifestLines(head: Partial<Head>, { containers, items }: Entries): Generator<string> {
  const { checksum, ...rest } = head;
  yield `${JSON.stringify(rest).slice(0, -1)},\n`;
  if (checksum !== undefined) yield `"checksum":"${checksum}",\n`;
  yield '"containers":[\n';
  yield* entryLines(containers);
  yield ITEMS_BEGIN;
  yield* entryLines(items);
  yield "]}\n";
}

function* entryLines(entries: Iterable<object>): Generator<string> {
  let previous: string | undefined;
  for (const entry of entries) {
    if (previous) yield `${previous},\n`;
    previous = JSON.stringify(entry);
  }
  if (previous) yield `${previous}\n`;
}

export function checksumOf(head: Omit<Head, "checksum">, entries: Entries): string {
  const hash = createHash("sha256");
  for (const text of batched(manifestLines(head, entries))) hash.update(text);
  return hash.digest("hex");
}

/** Undefined when the file was cut or edited. */
export async function readManifestFile(path: string, bytes: number): Promise<ManifestSource | undefined> {
  // Held, the bytes outlive a change of the file. Past a size that would cost too much memory.
  const held = bytes <= MOST_BYTES_HELD ? await readFile(path) : undefined;
  const found = prove(held ? linesIn(held) : linesInFile(path));
  if (found === "another layout") refuseNewerFormat(path, (held ?? (await readFile(path))).toString());
  if (typeof found !== "object") return undefined;
  const entries = (): Entries =>
    held ? (JSON.parse(held.toString()) as ManifestData) : readAgain(path, found.head.checksum);
  return { ...found, entries };
}

type Proof = Omit<ManifestSource, "entries"> | "another layout" | undefined;

function prove(lines: Iterable<Buffer>, onEntry?: (list: keyof Entries, line: Buffer) => void): Proof {
  const hash = createHash("sha256");
  const top: string[] = [];
  let list: keyof Entries = "containers";
  let size = 0;
  for (const line of lines) {
    if (top.length !== 1) hash.update(line);
    if (top.length < 2) {
      top.push(line.toString());
      if (!FIRST_LINE.test(top[0] ?? "")) return "another layout";
    } else if (line[0] === OPENING_BRACE) {
      if (list === "items") size++;
      onEntry?.(list, line);
    } else if (line.toString() === ITEMS_BEGIN) list = "items";
  }
  if (top[1] !== `"checksum":"${hash.digest("hex")}",\n`) return undefined;
  const head = parseObject(`${top.join("").slice(0, -2)}}`) as Head | undefined;
  return head && { head, size };
}

function readAgain(path: string, checksum: string): Entries {
  const entries = { containers: [] as unknown[], items: [] as unknown[] };
  const found = prove(linesInFile(path), (list, line) =>
    entries[list].push(parseObject(line.toString("utf8", 0, line.lastIndexOf("}") + 1))),
  );
  if (typeof found === "object" && found.head.checksum === checksum) return entries as Entries;
  throw new McptestError("fixtures", `${path} has changed since it was opened.`, "Run the command again.");
}

/** Any other file that is not in our layout has been edited, and is generated again. */
function refuseNewerFormat(path: string, text: string): void {
  const { format } = parseObject(text) ?? {};
  if (typeof format !== "number" || format <= 1) return;
  throw new McptestError(
    "fixtures",
    `${path} has format ${format}, which a newer mcptest wrote.`,
    "Update mcptest, or delete the file and run `mcptest generate`.",
  );
}
