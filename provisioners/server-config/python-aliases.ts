// Reads and edits `USER_ALIASES = { … }` in Python source, without running it.
import { appendMember, removeMember, type Braces, type Span } from "./members.js";
import { changesOf, type DictChange } from "./python-changes.js";
import { expressionAt, partsWithin, statementsOf, stringOf, type Token } from "./python-tokens.js";

const NAME = "USER_ALIASES";

interface Literal extends Braces {
  /** Key and value are undefined where they are code. */
  readonly members: readonly (Span & { readonly key?: string; readonly value?: string })[];
}

export interface Aliases {
  /** Where the source maps the client, as far as that can be read. */
  readonly users: readonly string[];
  /** Undefined unless a literal of plain strings has the last word on the client. */
  readonly literal: Literal | undefined;
  /** Whether the client is certain to have one of `users` once the module has run. */
  readonly isCertain: boolean;
  /** Where it is not: the last code that may leave the client with any user, or with none. */
  readonly doubt: { readonly offset: number; readonly isInFunction: boolean } | undefined;
}

const noteOf = (client: string): string => `  # mcptest added "${client}"`;

export function readAliases(source: string, client: string): Aliases {
  const changes = changesOf(statementsOf(source), NAME, client);
  const users = changes.flatMap(({ statement }) => usersIn(statement.tokens, client));
  const anyTime = changes.find(({ statement, effect }) => statement.isInFunction && effect === "unknown");
  const last =
    anyTime ??
    changes.findLast(
      ({ statement, effect }) => effect === "unknown" || (effect === "sets" && !statement.isIndented),
    );
  const isCertain = last?.effect === "sets" && users.length > 0;
  const literal = last && literalOf(last);
  const isPlain = literal?.members.every(({ key, value }) => key !== undefined && value !== undefined);
  return {
    users,
    literal: isPlain ? literal : undefined,
    isCertain,
    doubt:
      isCertain || !last
        ? undefined
        : { offset: last.statement.tokens[0]?.start ?? 0, isInFunction: last === anyTime },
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
  if (bare === source) return source;
  for (const literal of changesOf(statementsOf(bare), NAME, client).map(literalOf)) {
    const member = literal?.members.find(({ key, value }) => key === client && value === user);
    if (literal && member) return removeMember(bare, literal, member);
  }
  return source;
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

/** The `{ … }` that a statement at the top level gives to the name. */
function literalOf({ statement: { tokens, isIndented } }: DictChange): Literal | undefined {
  if (isIndented || tokens[0]?.text !== NAME || !/^[=:]$/.test(tokens[1]?.text ?? "")) return undefined;
  const braces = tokens.slice(tokens.findIndex(({ text }) => text === "=") + 1);
  const members = partsWithin("{", braces)?.map((part) => {
    const [key, colon, value, more] = part;
    const span = { start: key?.start ?? 0, end: part.at(-1)?.end ?? 0 };
    return colon?.text === ":" && !more ? { ...span, key: stringOf(key), value: stringOf(value) } : span;
  });
  return members && { inside: { start: braces[0]?.end ?? 0, end: braces.at(-1)?.start ?? 0 }, members };
}
