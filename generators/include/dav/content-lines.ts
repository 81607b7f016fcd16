// iCalendar and vCard as lines. A parser would tidy what it reads, and the items must arrive as they were written.
import ICAL from "ical.js";
import iconv from "iconv-lite";
import { decode, encodingOf } from "../../../core/support/text-file.js";
import "../../parts/jcal.js";
import { Flaw } from "../source.js";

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

const HEAD = /^(?:[\w-]+\.)?([\w-]+)(?:;(?:[^":]|"[^"]*")*)?(?=:)/;
const QUOTED_PRINTABLE = /;(?:ENCODING=)?QUOTED-PRINTABLE(?=;|$)/i;
const CHARSET = /;CHARSET="?([^;"]*)"?/i;
/** Anywhere else, blanks at the end of a line are an accident that a server may refuse. */
const PROSE = /^(SUMMARY|DESCRIPTION|NOTE)\b/i;
const DEEPEST = 10;

export function line(head: string, value: string): Line {
  return { name: HEAD.exec(`${head}:`)?.[1]?.toUpperCase() ?? head, head, value };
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

/** The blocks of this name that the file consists of. */
export function parseBlocks(bytes: Buffer, wanted: string): Block[] {
  const root = { name: "", lineNumber: 0, lines: [] as Line[], blocks: [] as Block[] };
  const open = [root];
  for (const { text, lineNumber } of unfold(asBytes(bytes))) {
    const current = open.at(-1) ?? root;
    const parsed = parseLine(text, lineNumber);
    const name = parsed?.value.trim().toUpperCase() ?? "";
    if (current === root && (parsed?.name !== "BEGIN" || name !== wanted))
      throw new Flaw(`does not have BEGIN:${wanted} in line ${lineNumber}.`);
    if (!parsed)
      throw new Flaw(`has no NAME:value in line ${lineNumber}. A continued line begins with a space.`);
    if (parsed.name === "BEGIN") {
      if (open.length > DEEPEST || open.some((outer) => outer.name === name)) throw unended(current);
      const block = { name, lineNumber, lines: [], blocks: [] };
      current.blocks.push(block);
      open.push(block);
    } else if (parsed.name !== "END") current.lines.push(parsed);
    else if (name === current.name) open.pop();
    else throw unended(current);
  }
  if (open.length > 1) throw unended(open.at(-1) ?? root);
  return root.blocks;
}

function unended({ name, lineNumber }: Block): Flaw {
  return new Flaw(`has no END for the ${name} that begins in line ${lineNumber}. It may be cut short.`);
}

/** One character for each byte, since a fold may split a character and each line may name its own charset. */
function asBytes(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  if (encoding === "utf-8") return bytes.toString("latin1");
  const text = decode(bytes);
  if (text === undefined) throw new Flaw("is not text in UTF-8 or UTF-16.");
  return Buffer.from(text).toString("latin1");
}

function unfold(text: string): { text: string; lineNumber: number }[] {
  const lines: { text: string; lineNumber: number }[] = [];
  let continues: "quoted-printable" | "base64" | undefined;
  let [hasSoftBreak, isEnd] = [false, false];
  for (const [index, raw] of text.split(/\r*\n|\r/).entries()) {
    const last = lines.at(-1);
    const isSoft: boolean = continues === "quoted-printable" && hasSoftBreak && !/^END:/i.test(raw);
    if (last && isSoft) last.text += `\n${raw}`;
    else if (last && /^[ \t]/.test(raw) && !isEnd) last.text += raw.slice(1);
    else if (last && continues === "base64" && /^[A-Za-z0-9+/=]+$/.test(raw)) last.text += raw;
    else {
      // Files that were joined each bring their byte order mark, and DOS ends one with Ctrl-Z.
      const clean = raw.replace(/^(\xef\xbb\xbf)?[ \t]*/, "").replace(String.fromCharCode(26), "");
      if (clean === "") continue;
      const [head = ""] = clean.split(":", 1);
      continues = QUOTED_PRINTABLE.test(head)
        ? "quoted-printable"
        : /BASE64/i.test(head)
          ? "base64"
          : undefined;
      isEnd = /^END:/i.test(clean);
      lines.push({ text: clean, lineNumber: index + 1 });
    }
    hasSoftBreak = raw.trimEnd().endsWith("=");
  }
  return lines;
}

/** Takes off the encodings of vCard 2.1, so that every value is plain text. */
function parseLine(text: string, lineNumber: number): Line | undefined {
  const [head] = HEAD.exec(text) ?? [];
  if (head === undefined) return undefined;
  let value = text.slice(head.length + 1);
  if (!PROSE.test(head)) value = value.replace(/(?<![ \t])[ \t]+$/, "");
  if (QUOTED_PRINTABLE.test(head))
    value = value
      .replace(/=[ \t]*(\n|$)/g, "")
      .replace(/=([0-9A-F]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const textOf = (part: string): string => {
    if (!/[\x80-\xff]/.test(part)) return part;
    const [bytes, charset = ""] = [Buffer.from(part, "latin1"), CHARSET.exec(head)?.[1]];
    // An editor that saves as UTF-8 leaves the label as it was.
    const decoded = decode(bytes, "utf-8");
    if (decoded !== undefined) return decoded;
    if (!/^utf-?8$/i.test(charset) && iconv.encodingExists(charset)) return iconv.decode(bytes, charset);
    throw new Flaw(`is not UTF-8 in line ${lineNumber}, and names no other charset. Save it as UTF-8.`);
  };
  return line(
    textOf(head.replace(QUOTED_PRINTABLE, "").replace(CHARSET, "")),
    textOf(value).replace(/\r\n?/g, "\n"),
  );
}
