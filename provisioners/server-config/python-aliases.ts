// Reads and edits `USER_ALIASES = { … }` in Python source, without running it.
import { appendMember, removeMember, type Braces, type Span } from "./members.js";
import { depthChange, statementsOf, stringOf, type Token } from "./python-tokens.js";

const NAME = "USER_ALIASES";
const CHANGING_METHODS = ["update", "setdefault", "pop", "popitem", "clear"];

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

export function readAliases(source: string, client: string): Aliases {
  const changing = statementsOf(source).filter(changesAliases);
  const [only, another] = changing;
  return {
    users: changing.flatMap((tokens) => usersIn(tokens, client)),
    literal: only && !another ? literalOf(source, only) : undefined,
  };
}

export function hasOurNote(source: string, client: string): boolean {
  return source.includes(noteOf(client));
}

export function addAlias(source: string, literal: Literal, client: string, user: string): string {
  const first = literal.members[0];
  const quote = first ? source.charAt(first.start) : '"';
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

function changesAliases(tokens: readonly Token[]): boolean {
  const words = tokens.map(({ text }) => text);
  return words.some((word, index) => {
    if (word !== NAME) return false;
    const [next, ...rest] = words.slice(index + 1);
    if (words[index - 1] === "del" || next === "=" || next === "|=") return true;
    if (next === ".") return CHANGING_METHODS.includes(rest[0] ?? "");
    if (next === ":") return index === 0 && rest.includes("=");
    return next === "[" && rest[expressionAt(tokens, index + 2).length + 1] === "=";
  });
}

/** Finds `client: X`, `client=X`, `[client] = X` and `(client, X)`. Code is given as its text. */
function usersIn(tokens: readonly Token[], client: string): string[] {
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  return tokens.flatMap((token, index) => {
    const isKey = stringOf(token) === client;
    const next = textAt(index + 1);
    const isItem = isKey && next === "]" && textAt(index + 2) === "=";
    const isPair = isKey && next === "," && /^[([]$/.test(textAt(index - 1));
    const isMember = isKey ? next === ":" : token.text === client && next === "=";
    if (!isItem && !isPair && !isMember) return [];
    const value = expressionAt(tokens, index + (isItem ? 3 : 2));
    const name = value.length === 1 ? stringOf(value[0]) : undefined;
    return [name ?? `the value of ${value[0]?.text ?? ""}${value.length > 1 ? " …" : ""}`];
  });
}

/** The tokens from `start` up to the comma or bracket that ends them. */
function expressionAt(tokens: readonly Token[], start: number): Token[] {
  const rest = tokens.slice(start);
  let depth = 0;
  const end = rest.findIndex(({ text }) => {
    depth += depthChange(text);
    return depth < 0 || (depth === 0 && (text === "," || text === ";"));
  });
  return end < 0 ? rest : rest.slice(0, end);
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
