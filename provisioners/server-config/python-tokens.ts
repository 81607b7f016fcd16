import type { Span } from "./members.js";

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

/** The tokens of each logical line of Python source, without comments and line ends. */
export function statementsOf(source: string): Token[][] {
  const statements: Token[][] = [[]];
  let depth = 0;
  for (const { 0: text, index: start } of source.matchAll(TOKEN)) {
    depth += depthChange(text);
    if (/^[\r\n]/.test(text) && depth === 0) statements.push([]);
    if (!/^(#|\\?[\r\n])/.test(text)) statements.at(-1)?.push({ text, start, end: start + text.length });
  }
  return statements;
}

export function depthChange(text: string): number {
  if (/^[([{]$/.test(text)) return 1;
  return /^[)\]}]$/.test(text) ? -1 : 0;
}

/** The value of a string on one line that has no escapes. */
export function stringOf(token: Token | undefined): string | undefined {
  return /^("""|'''|"|')([^\\\r\n]*)\1$/.exec(token?.text ?? "")?.[2];
}
