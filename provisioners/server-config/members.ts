// Adds and removes one member of a `{ … }` in JSON or Python, so that removing undoes adding byte for byte.
import { lineEndOf } from "../../core/support/text-file.js";

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Braces {
  /** Between the braces. */
  readonly inside: Span;
  readonly members: readonly Span[];
}

/** What can stand between two members, in either language. */
const BETWEEN = /\s+|,|(?:\/\/|#)[^\r\n]*|\/\*[\s\S]*?\*\//g;

interface Token extends Span {
  readonly text: string;
}

function tokensOf(text: string, start: number, end: number): Token[] {
  return [...text.slice(start, end).matchAll(BETWEEN)]
    .map((match) => ({
      text: match[0],
      start: start + match.index,
      end: start + match.index + match[0].length,
    }))
    .filter((token) => token.text.trim() !== "");
}

const splice = (text: string, start: number, end: number, replacement = ""): string =>
  text.slice(0, start) + replacement + text.slice(end);

/** The blanks before `offset`, if nothing else is before it on its line. */
export function indentAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return text[start - 1] === "\n" || text[start - 1] === "\r" ? text.slice(start, offset) : undefined;
}

/**
 * Last, since programs often take the first user as their default.
 * @param render Gets the member's indentation, or undefined where it shares its line.
 */
export function appendMember(
  text: string,
  { inside, members }: Braces,
  indentStep: string,
  render: (indent: string | undefined) => string,
): string {
  const last = members.at(-1);
  const gapStart = last?.end ?? inside.start;
  const tokens = tokensOf(text, gapStart, inside.end);
  const comma = tokens.find((token) => token.text === ",");
  const closingIndent = indentAt(text, inside.end);
  const indent = last ? indentAt(text, last.start) : closingIndent?.concat(indentStep);

  const at = (indent === undefined ? comma : tokens.at(-1))?.end ?? gapStart;
  const lead = indent === undefined ? (last ? " " : "") : lineEndOf(text) + indent;
  const added = splice(text, at, at, lead + render(indent) + (comma ? "," : ""));
  return last && !comma ? splice(added, last.end, last.end, ",") : added;
}

export function removeMember(text: string, { inside, members }: Braces, member: Span): string {
  const index = members.indexOf(member);
  const gapStart = members[index - 1]?.end ?? inside.start;
  const before = tokensOf(text, gapStart, member.start);
  const after = tokensOf(text, member.end, members[index + 1]?.start ?? inside.end);
  const commaAfter = after.find((token) => token.text === ",");
  const commaBefore = commaAfter ? undefined : before.find((token) => token.text === ",");

  let result = commaAfter ? splice(text, commaAfter.start, commaAfter.end) : text;
  const rest = result.slice(member.end);
  // The line end before the member has to stay if a comment ends there, or the next member shares the line.
  const isFollowed = !/^[ \t]*[\r\n]/.test(rest);
  const endsComment = /^(\/\/|#)/.test(before.at(-1)?.text ?? "");
  const leadsLine = index < members.length - 1 && indentAt(text, member.start) !== undefined;
  result =
    isFollowed && (endsComment || leadsLine)
      ? splice(result, member.start, member.end + (leadsLine ? rest.search(/[^ \t]/) : 0))
      : splice(result, before.at(-1)?.end ?? gapStart, member.end);
  return commaBefore ? splice(result, commaBefore.start, commaBefore.end) : result;
}
