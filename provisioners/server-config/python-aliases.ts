// Reads and edits `USER_ALIASES = { … }` in Python source, without running it.
import { appendMember, removeMember, type Braces, type Span } from "./members.js";

const NAME = "USER_ALIASES";
/** Comments, strings of all four kinds, names, line ends and single other characters. */
const TOKEN =
  /#[^\r\n]*|("""|''')(?:\\[\s\S]|[^\\])*?\1|(["'])(?:\\[\s\S]|[^\\\r\n])*?\2|\w+|[\r\n]+|[^\s\xEF\xBB\xBF]/g;
const PLAIN_STRING = /^(["'])([^"'\\]*)\1$/;

interface Token extends Span {
  readonly text: string;
}

interface Literal extends Braces {
  readonly members: readonly (Span & { readonly key: string })[];
}

export interface Aliases {
  /** Where the source maps the client, as far as that can be read. */
  readonly users: readonly string[];
  /** Undefined unless the name is given one literal of plain strings and never changed. */
  readonly literal: Literal | undefined;
}

const noteOf = (client: string): string => `  # mcptest added "${client}"`;
const stringOf = (token: Token | undefined): string | undefined => PLAIN_STRING.exec(token?.text ?? "")?.[2];

export function readAliases(source: string, client: string): Aliases {
  const changing = statementsOf(source).filter((tokens) => {
    const text = tokens.map((token) => token.text).join(" ");
    return new RegExp(
      `(^|: )${NAME} (= |: .* = |\\| = |\\[ .* \\] = |\\. (update|setdefault|pop|clear) )`,
    ).test(text);
  });
  const users = changing.flatMap((tokens) =>
    tokens.flatMap((token, index) => {
      if ((stringOf(token) ?? token.text) !== client) return [];
      const [first, second, third] = tokens.slice(index + 1);
      if (first?.text === "]") return second?.text === "=" ? [stringOf(third) ?? third?.text ?? ""] : [];
      return first?.text === ":" || first?.text === "=" ? [stringOf(second) ?? second?.text ?? ""] : [];
    }),
  );
  const [only, another] = changing;
  return { users, literal: only && !another ? literalOf(source, only) : undefined };
}

export function addAlias(source: string, literal: Literal, client: string, user: string): string {
  const quote = source[literal.members[0]?.start ?? -1] ?? '"';
  const member = `${quote}${client}${quote}: ${quote}${user}${quote}`;
  const added = appendMember(source, literal, "    ", () => member);
  const end = readAliases(added, client).literal?.members.at(-1)?.end ?? 0;
  const lineEnd = end + added.slice(end).search(/[\r\n]|$/);
  return added.slice(0, lineEnd) + noteOf(client) + added.slice(lineEnd);
}

/** Leaves an alias that the user wrote, which has no note of ours. */
export function removeAlias(source: string, client: string, user: string): string {
  const bare = source.replace(noteOf(client), "");
  const { literal, users } = readAliases(bare, client);
  const member = literal?.members.find(({ key }) => key === client);
  return bare !== source && literal && member && users[0] === user
    ? removeMember(bare, literal, member)
    : source;
}

/** The tokens of each logical line, without comments. */
function statementsOf(source: string): Token[][] {
  const statements: Token[][] = [[]];
  let depth = 0;
  for (const { 0: text, index: start } of source.matchAll(TOKEN)) {
    if (/^[([{]$/.test(text)) depth++;
    if (/^[)\]}]$/.test(text)) depth--;
    if (!/^[\r\n#]/.test(text)) statements.at(-1)?.push({ text, start, end: start + text.length });
    else if (depth === 0 && !text.startsWith("#") && source[start - 1] !== "\\") statements.push([]);
  }
  return statements;
}

function literalOf(source: string, tokens: readonly Token[]): Literal | undefined {
  const [name] = tokens;
  const [open, ...rest] = tokens.slice(tokens.findIndex(({ text }) => text === "=") + 1);
  const close = rest.pop();
  const atTopLevel = name?.text === NAME && !/[ \t]/.test(source[name.start - 1] ?? "");
  if (!atTopLevel || !/^[=:]$/.test(tokens[1]?.text ?? "") || open?.text !== "{" || close?.text !== "}")
    return undefined;

  const members: Literal["members"][number][] = [];
  for (let index = 0; index < rest.length; index += 4) {
    const [first, colon, value, comma] = rest.slice(index, index + 4);
    const key = stringOf(first);
    if (!first || !value || key === undefined || stringOf(value) === undefined) return undefined;
    if (colon?.text !== ":" || (comma && comma.text !== ",")) return undefined;
    members.push({ key, start: first.start, end: value.end });
  }
  return { inside: { start: open.end, end: close.start }, members };
}
