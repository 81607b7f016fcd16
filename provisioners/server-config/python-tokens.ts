import { indentAt, type Span } from "./members.js";

export interface Token extends Span {
  readonly text: string;
}

const COMMENT = /#[^\r\n]*/;
const LONG_STRING = /(?<long>"""|''')(?:\\[\s\S]|[^\\])*?\k<long>/;
const SHORT_STRING = /(?<short>["'])(?:\\\r\n|\\[\s\S]|[^\\\r\n])*?\k<short>/;
const LINE_END = /\\?(?:\r\n|\n|\r)/;
/** A word, an operator that ends in "=", or any one character but those of a byte order mark. */
const OTHER = /\w+|[=!<>|]=|[^\s\xEF\xBB\xBF]/;
const TOKEN = new RegExp(
  [COMMENT, LONG_STRING, SHORT_STRING, LINE_END, OTHER].map(({ source }) => source).join("|"),
  "g",
);

/** One logical line, without comments and line ends. */
export interface Statement {
  readonly tokens: readonly Token[];
  readonly isIndented: boolean;
  /** Then it may run at any time. */
  readonly isInFunction: boolean;
}

export function statementsOf(source: string): Statement[] {
  const lines: Token[][] = [[]];
  let depth = 0;
  for (const { 0: text, index: start } of source.matchAll(TOKEN)) {
    depth += depthChange(text);
    if (/^[\r\n]/.test(text) && depth === 0) lines.push([]);
    if (!/^(#|\\?[\r\n])/.test(text)) lines.at(-1)?.push({ text, start, end: start + text.length });
  }
  let functionIndent = Infinity;
  return lines.flatMap((tokens) => {
    const [first, second] = tokens;
    if (!first) return [];
    const indent = indentAt(source, first.start)?.length ?? 0;
    if (indent <= functionIndent)
      functionIndent = [first.text, second?.text].includes("def") ? indent : Infinity;
    return { tokens, isIndented: indent > 0, isInFunction: functionIndent !== Infinity };
  });
}

function depthChange(text: string): number {
  if (/^[([{]$/.test(text)) return 1;
  return /^[)\]}]$/.test(text) ? -1 : 0;
}

/** The value of a string on one line that has no escapes. */
export function stringOf(token: Token | undefined): string | undefined {
  return /^("""|'''|"|')([^\\\r\n]*)\1$/.exec(token?.text ?? "")?.[2];
}

/** What stands between the commas. Undefined unless the tokens are one pair of these brackets. */
export function partsWithin(bracket: string, tokens: readonly Token[]): Token[][] | undefined {
  const isOnePair = tokens[0]?.text === bracket && depthsOf(tokens).indexOf(0, 1) === tokens.length - 1;
  return isOnePair ? splitAt(",", tokens.slice(1, -1)).filter((part) => part.length > 0) : undefined;
}

export function splitAt(separator: string, tokens: readonly Token[]): Token[][] {
  const depths = depthsOf(tokens);
  const parts: Token[][] = [[]];
  tokens.forEach((token, at) => {
    if (token.text === separator && depths[at] === 0) parts.push([]);
    else parts.at(-1)?.push(token);
  });
  return parts;
}

/** How many brackets are around each token. A bracket is not inside itself. */
export function depthsOf(tokens: readonly Token[]): number[] {
  let depth = 0;
  return tokens.map(({ text }) => {
    const before = depth;
    depth += depthChange(text);
    return Math.min(before, depth);
  });
}

/** The tokens from `start` up to the comma or bracket that ends them. */
export function expressionAt(tokens: readonly Token[], start: number): Token[] {
  const rest = tokens.slice(start);
  let depth = 0;
  const end = rest.findIndex(({ text }) => {
    depth += depthChange(text);
    return depth < 0 || (depth === 0 && (text === "," || text === ";"));
  });
  return end < 0 ? rest : rest.slice(0, end);
}
