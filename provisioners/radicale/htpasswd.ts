import { sha256 } from "../../core/hash.js";
import { lineEndOf } from "../../core/text-file.js";

// The text is the file's bytes as Latin-1, so other people's lines survive in any encoding.
const BOM = "\xEF\xBB\xBF";
const MARK = /^# mcptest (manages|is trying) the login (\S+)(?: \[(\w+)\])?( \(line end added above\))?\s*$/;

/** "trying" is a login that is there only to find out whether its name holds data. It proves nothing. */
export type Standing = "manages" | "is trying";

export interface Login {
  /** One for each line with this name. */
  readonly hashes: readonly string[];
  readonly standing: Standing | undefined;
}

interface Line {
  readonly text: string;
  readonly end: string;
}

export function findLogin(file: string, user: string): Login {
  const { lines } = split(file);
  const hashes = lines.flatMap((line) => (isLoginOf(line, user) ? [line.text.slice(user.length + 1)] : []));
  const [, standing, , tried] = lines.map((line) => markOf(line, user)).find(Boolean) ?? [];
  // Somebody may have given the name a password of their own since our try was cut off.
  const outdated = standing === "is trying" && hashes.some((hash) => fingerprint(hash) !== tried);
  return { hashes, standing: outdated ? undefined : (standing as Standing | undefined) };
}

export function hashesOfOthers(file: string, user: string): string[] {
  return split(file)
    .lines.filter((line) => /^[^#]*:/.test(line.text) && !isLoginOf(line, user))
    .map(({ text }) => text.slice(text.indexOf(":") + 1));
}

/** A new login goes last, because Radicale 3.1 hashes against every line above the one that matches. */
export function setLogin(file: string, user: string, hash: string, standing?: Standing): string {
  const { bom, lines } = split(file);
  const end = lineEndOf(file);
  const isOurs = (line: Line): boolean => isLoginOf(line, user) || markOf(line, user) !== undefined;
  const first = lines.findIndex(isOurs);
  const before = first < 0 ? lines : lines.slice(0, first);
  const after = first < 0 ? [] : lines.slice(first).filter((line) => !isOurs(line));

  const unfinished = before.at(-1)?.end === "";
  const endAdded = unfinished || lines.some((line) => markOf(line, user)?.[4]);
  const mark =
    `# mcptest ${standing ?? ""} the login ${user}` +
    (standing === "is trying" ? ` [${fingerprint(hash)}]` : "") +
    (endAdded ? " (line end added above)" : "");
  const ours = `${unfinished ? end : ""}${standing ? mark + end : ""}${user}:${hash}${end}`;
  return bom + join(before) + ours + join(after);
}

export function removeLogin(file: string, user: string): string {
  const { bom, lines } = split(file);
  const isOurs = (line: Line): boolean => isLoginOf(line, user) || markOf(line, user) !== undefined;
  const rest = join(lines.filter((line) => !isOurs(line)));
  const mark = lines.findIndex((line) => markOf(line, user)?.[4]);
  const takeEndBack = mark >= 0 && lines.slice(mark).every(isOurs);
  return bom + (takeEndBack ? rest.replace(/(\r\n|\n|\r)$/, "") : rest);
}

function split(file: string): { bom: string; lines: Line[] } {
  const bom = file.startsWith(BOM) ? BOM : "";
  const lines = [...file.slice(bom.length).matchAll(/([^\r\n]*)(\r\n|\n|\r|$)/g)]
    .map(([, text = "", end = ""]) => ({ text, end }))
    .filter(({ text, end }) => text + end !== "");
  return { bom, lines };
}

const join = (lines: readonly Line[]): string => lines.map(({ text, end }) => text + end).join("");
const isLoginOf = (line: Line, user: string): boolean => line.text.startsWith(`${user}:`);
const fingerprint = (hash: string): string => sha256(hash).slice(0, 8);

function markOf(line: Line, user: string): RegExpExecArray | undefined {
  const match = MARK.exec(line.text);
  return match?.[2] === user ? match : undefined;
}
