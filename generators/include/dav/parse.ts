// From the bytes of an export to its blocks and lines.
import ICAL from "ical.js";
import iconv from "iconv-lite";
import { decode, encodingOf } from "../../../core/support/text-file.js";
import { Flaw } from "../source.js";
import { line, type Block, type Line } from "./content-lines.js";
import { nameOf, split } from "./head.js";

const QUOTED_PRINTABLE = /;(?:ENCODING=)?QUOTED-PRINTABLE(?=;|$)/i;
const CHARSET = /;CHARSET="?([^;"]*)"?/i;
/** Anywhere else, blanks at the end of a line are an accident that a server may refuse. */
const PROSE = /^(SUMMARY|DESCRIPTION|NOTE)\b/i;
/** Those into which apps paste text with its line breaks. */
const MAY_HAVE_BREAKS = /^(SUMMARY|DESCRIPTION|LOCATION|COMMENT|NOTE|LABEL|ADR|X-ALT-DESC)$/;
const DEEPEST = 10;

/** A line after unfolding. */
interface Unfolded {
  text: string;
  readonly lineNumber: number;
  readonly blanksBefore: number;
}

/** The blocks of this name that the file consists of. */
export function parseBlocks(bytes: Buffer, wanted: string): Block[] {
  const root = { name: "", lineNumber: 0, lines: [] as Line[], blocks: [] as Block[] };
  const open = [root];
  for (const { text, lineNumber } of withRawBreaks(unfold(asBytes(bytes)), wanted)) {
    const current = open.at(-1) ?? root;
    const parsed = parseLine(text, lineNumber);
    const name = parsed?.value.trim().toUpperCase() ?? "";
    // Such as the note that a feed's cache adds at the end.
    if (/^X-/i.test(text) && (!parsed || current === root)) continue;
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

function unfold(text: string): Unfolded[] {
  const lines: Unfolded[] = [];
  let blanksBefore = 0;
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
      if (clean === "") {
        blanksBefore++;
        continue;
      }
      const [head = ""] = clean.split(":", 1);
      continues = QUOTED_PRINTABLE.test(head)
        ? "quoted-printable"
        : /BASE64/i.test(head)
          ? "base64"
          : undefined;
      isEnd = /^END:/i.test(clean);
      lines.push({ text: clean, lineNumber: index + 1, blanksBefore });
    }
    blanksBefore = 0;
    hasSoftBreak = raw.trimEnd().endsWith("=");
  }
  return lines;
}

/** Joins the lines of a text whose line breaks are neither escaped nor folded. */
function withRawBreaks(lines: readonly Unfolded[], wanted: string): Unfolded[] {
  const { icalendar, vcard, vcard3 } = ICAL.design;
  const known = (wanted === "VCARD" ? [vcard, vcard3] : [icalendar]).flatMap(({ property }) =>
    Object.keys(property as object),
  );
  // Prose has colons too, as in "Location: Pier 3" or "https://…", but hardly two of these signs, and a
  // file that writes its names in capitals writes them all so.
  const isProperty = (text: string, after: string): boolean => {
    const [, name, next] = /^(?:[\w-]+\.)?([\w-]+)[;:](.?)/.exec(text) ?? [];
    if (name === undefined || (/^[A-Z][a-z]+$/.test(name) && /^[A-Z-]+[;:]/.test(after))) return false;
    const isKnown = /^(x-.*|begin|end)$/i.test(name) || known.includes(name.toLowerCase());
    return [isKnown, /^[A-Z][A-Z\d-]*$/.test(name), next !== " "].filter(Boolean).length > 1;
  };
  const joined: Unfolded[] = [];
  let prose: Unfolded | undefined;
  for (const one of lines) {
    if (prose && !isProperty(one.text, prose.text))
      prose.text += "\n".repeat(one.blanksBefore + 1) + one.text;
    else {
      joined.push(one);
      prose = MAY_HAVE_BREAKS.test(nameOf(one.text) ?? "") ? one : undefined;
    }
  }
  return joined;
}

/** Takes off the encodings of vCard 2.1, so that every value is plain text. */
function parseLine(text: string, lineNumber: number): Line | undefined {
  const parts = split(text);
  if (!parts) return undefined;
  const { head } = parts;
  let { value } = parts;
  if (!PROSE.test(head)) value = value.replace(/(?<![ \t])[ \t]+$/, "");
  if (QUOTED_PRINTABLE.test(head))
    value = value
      .replace(/=[ \t]*(\n|$)/g, "")
      .replace(/=([0-9A-F]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const decoded = (part: string): string => {
    if (!/[\x80-\xff]/.test(part)) return part;
    const [bytes, charset = ""] = [Buffer.from(part, "latin1"), CHARSET.exec(head)?.[1]];
    // An editor that saves as UTF-8 leaves the label as it was.
    const utf8 = decode(bytes, "utf-8");
    if (utf8 !== undefined) return utf8;
    if (!/^utf-?8$/i.test(charset) && iconv.encodingExists(charset)) return iconv.decode(bytes, charset);
    const advice = QUOTED_PRINTABLE.test(head) ? "Give that line its CHARSET" : "Save it as UTF-8";
    throw new Flaw(`is not UTF-8 in line ${lineNumber}, and names no other charset. ${advice}.`);
  };
  return line(
    decoded(head.replace(QUOTED_PRINTABLE, "").replace(CHARSET, "")),
    // Outlook breaks a line with a vertical tab. Other control characters would make a server's XML invalid.
    decoded(value)
      .replace(/\r\n?|\v/g, "\n")
      .replace(/[^\P{Cc}\t\n\x7f-\x9f]/gu, ""),
  );
}
