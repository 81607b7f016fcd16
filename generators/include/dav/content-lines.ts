// iCalendar and vCard as lines. A parser would tidy what it reads, and the items must arrive as they were written.
import ICAL from "ical.js";
import "../../parts/jcal.js";
import { nameOf } from "./head.js";

export interface Line {
  /** In upper case, and without a group such as "item1." */
  readonly name: string;
  /** All before the colon, as written. */
  readonly head: string;
  readonly value: string;
}

export interface Block {
  readonly name: string;
  readonly lineNumber: number;
  readonly lines: readonly Line[];
  readonly blocks: readonly Block[];
}

export function line(head: string, value: string): Line {
  return { name: nameOf(`${head}:`) ?? head, head, value };
}

export function valueOf({ lines }: Block, name: string): string | undefined {
  return lines.find((one) => one.name === name)?.value;
}

export function linesOf({ lines }: Block, name: string): Line[] {
  return lines.filter((one) => one.name === name);
}

export function unescaped(value: string): string {
  return value.replace(/\\(.)/g, (_, next: string) => (/n/i.test(next) ? "\n" : next));
}

export function textOf(block: Block, name: string): string | undefined {
  const value = valueOf(block, name);
  return value && unescaped(value);
}

/** Cuts a value at each separator that is not escaped. */
export function partsOf(value: string, separator: "," | ";"): string[] {
  return value.split(new RegExp(String.raw`${separator}(?<=(?<!\\)(?:\\\\)*.)`, "s"));
}

/** A server rejects an item that repeats one of these, as a merged one does. The line that says the most stays. */
export function withOneOfEach(block: Block, names: RegExp, warn: (message: string) => void): Block {
  const weightOf = ({ value }: Line): number => partsOf(value, ";").filter(Boolean).length;
  const kept = new Map<string, Line>();
  for (const one of block.lines.filter(({ name }) => names.test(name))) {
    const other = kept.get(one.name);
    if (other && other.value !== one.value)
      warn(
        `has more than one ${one.name} in the ${block.name} in line ${block.lineNumber}. Only one is seeded.`,
      );
    if (!other || weightOf(one) > weightOf(other)) kept.set(one.name, one);
  }
  return { ...block, lines: block.lines.filter((one) => (kept.get(one.name) ?? one) === one) };
}

/** Gives the property a value where it has none. */
export function withDefault(block: Block, name: string, value: () => string): Block {
  if (valueOf(block, name)?.trim()) return block;
  return { ...block, lines: [...block.lines.filter((one) => one.name !== name), line(name, value())] };
}

/** Also changes the lines of the blocks within, such as alarms. */
export function mapLines(block: Block, change: (line: Line) => Line): Block {
  const blocks = block.blocks.map((inner) => mapLines(inner, change));
  return { ...block, lines: block.lines.map(change), blocks };
}

export function format({ name, lines, blocks }: Block): string {
  const folded = lines.map(({ head, value }) => `${fold(`${head}:${value}`.replaceAll("\n", "\\n"))}\r\n`);
  return `BEGIN:${name}\r\n${folded.join("")}${blocks.map(format).join("")}END:${name}\r\n`;
}

/** ical.js folds character by character, which takes seconds for a photo. */
function fold(text: string): string {
  if (Buffer.byteLength(text) > text.length) return ICAL.helpers.foldline(text);
  return text.replace(/.{74}(?=.)/gs, "$&\r\n ");
}
