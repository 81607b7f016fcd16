import { sha256 } from "../../core/support/hash.js";
import { lineEndOf } from "../../core/support/text-file.js";

// The text is the file's bytes as Latin-1, so other people's lines survive in any encoding.
const BOM = "\xEF\xBB\xBF";
const END_ADDED = " (line end added above)";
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

interface Mark {
  readonly standing: Standing;
  readonly user: string;
  /** Of the hash that we wrote. */
  readonly fingerprint: string | undefined;
  /** Whether the line above had no line end before we came. */
  readonly endAdded: boolean;
}

/**
 * A mark outlives `htpasswd -D`, and the name may then go to somebody else. So it stands for the hash that
 * we wrote. Only where our state records the account too may the login be gone, or have been changed in place.
 */
export function findLogin(file: string, user: string, recorded = false): Login {
  const { lines } = split(file);
  const hashes = lines.filter((line) => isLoginOf(line, user)).map(hashOf);
  const at = lines.findIndex((line) => markOf(line)?.user === user);
  const [mark, below] = [lines[at] && markOf(lines[at]), lines[at + 1]];
  const isAsWritten = hashes[0] !== undefined && fingerprint(hashes[0]) === mark?.fingerprint;
  const isInPlace = hashes.length === 0 || (below !== undefined && isLoginOf(below, user));
  const stands = isAsWritten || (mark?.standing === "manages" ? recorded && isInPlace : hashes.length === 0);
  return { hashes, standing: stands ? mark?.standing : undefined };
}

export function hashesOfOthers(file: string, user: string): string[] {
  return split(file)
    .lines.filter((line) => isLogin(line) && !isLoginOf(line, user))
    .map(hashOf);
}

/** Whether another user's login follows the place where `setLogin` puts this one. */
export function hasLoginsBelow(file: string, user: string): boolean {
  const { lines } = split(file);
  const first = lines.findIndex((line) => belongsTo(line, user));
  return first >= 0 && lines.slice(first).some((line) => isLogin(line) && !isLoginOf(line, user));
}

/**
 * Radicale reads a byte order mark as part of the first line. Our comment behind it would be a malformed
 * login, which fails every user, and removing our line would push the mark into a neighbour's name.
 */
export function wouldFollowBom(file: string, user: string): boolean {
  const { bom, lines } = split(file);
  return bom !== "" && (lines[0] === undefined || belongsTo(lines[0], user));
}

/** A new login goes last, because Radicale 3.1 hashes against every line above the one that matches. */
export function setLogin(file: string, user: string, hash: string, standing?: Standing): string {
  const { bom, lines } = split(file);
  const end = lineEndOf(file);
  const first = lines.findIndex((line) => belongsTo(line, user));
  const before = first < 0 ? lines : lines.slice(0, first);
  const after = lines.slice(before.length).filter((line) => !belongsTo(line, user));

  const unfinished = before.at(-1)?.end === "";
  const mark =
    `# mcptest ${standing ?? ""} the login ${user} [${fingerprint(hash)}]` +
    (unfinished || lines.some((line) => notesAddedEnd(line, user)) ? END_ADDED : "");
  const ours = `${unfinished ? end : ""}${standing ? mark + end : ""}${user}:${hash}${end}`;
  return bom + join(before) + ours + join(after);
}

export function removeLogin(file: string, user: string): string {
  const { bom, lines } = split(file);
  const others = (some: Line[]): Line[] => some.filter((line) => !belongsTo(line, user));
  const noted = lines.findIndex((line) => notesAddedEnd(line, user));
  if (noted < 0) return bom + join(others(lines));

  const above = join(others(lines.slice(0, noted)));
  const [next, ...rest] = others(lines.slice(noted));
  if (!next) return bom + above.replace(/(\r\n|\n|\r)$/, "");
  // Another test user needs the line end now, and takes it back in its turn.
  const heir = markOf(next)?.endAdded === false ? { ...next, text: next.text.trimEnd() + END_ADDED } : next;
  return bom + above + join([heir, ...rest]);
}

function split(file: string): { bom: string; lines: Line[] } {
  const bom = file.startsWith(BOM) ? BOM : "";
  const lines = [...file.slice(bom.length).matchAll(/([^\r\n]*)(\r\n|\n|\r|$)/g)]
    .map(([, text = "", end = ""]) => ({ text, end }))
    .filter(({ text, end }) => text + end !== "");
  return { bom, lines };
}

function markOf(line: Line): Mark | undefined {
  const [, standing, user, fingerprint, endAdded] = MARK.exec(line.text) ?? [];
  return user
    ? { standing: standing as Standing, user, fingerprint, endAdded: Boolean(endAdded) }
    : undefined;
}

function notesAddedEnd(line: Line, user: string): boolean {
  const mark = markOf(line);
  return mark?.user === user && mark.endAdded;
}

const join = (lines: readonly Line[]): string => lines.map(({ text, end }) => text + end).join("");
const hashOf = ({ text }: Line): string => text.slice(text.indexOf(":") + 1);
const isLogin = ({ text }: Line): boolean => text.includes(":") && !text.trimStart().startsWith("#");
const isLoginOf = (line: Line, user: string): boolean => line.text.startsWith(`${user}:`);
const belongsTo = (line: Line, user: string): boolean => isLoginOf(line, user) || markOf(line)?.user === user;
const fingerprint = (hash: string): string => sha256(hash).slice(0, 8);
