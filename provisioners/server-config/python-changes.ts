// What each statement of Python source does to one key of a module's dict, as far as reading can tell.
import { depthsOf, partsWithin, splitAt, stringOf, type Statement, type Token } from "./python-tokens.js";

/** "sets" gives the key a value for certain, and "keeps" cannot take its value away. */
type Effect = "sets" | "keeps" | "unknown";

export interface DictChange {
  readonly statement: Statement;
  readonly effect: Effect;
}

const READING_METHODS = ["get", "items", "keys", "values", "copy"];
/** Calls that are made for their effect, but not on their arguments. */
const REPORTING = /^(p?print|log|debug|info|warning|error)$/;

export function changesOf(statements: readonly Statement[], dict: string, key: string): DictChange[] {
  const names = new Set([dict]);
  return statements.flatMap((statement): DictChange[] => {
    const words = statement.tokens.map(({ text }) => text);
    const [first = "", second, third = ""] = words;
    // After `A = B`, a change under either name is one to both.
    if (words.length === 3 && second === "=" && (first === dict || names.has(third)))
      names.add(first).add(third);
    const isWholesale =
      !statement.isInFunction && /^from .* import \*$|^(exec|globals) \(/.test(words.join(" "));
    const changes =
      isWholesale || words.some((word, at) => names.has(word) && isChangedAt(statement, at, dict));
    return changes
      ? [{ statement, effect: names.has(first) ? effectOf(statement.tokens, dict, key) : "unknown" }]
      : [];
  });
}

function isChangedAt({ tokens, isInFunction }: Statement, at: number, dict: string): boolean {
  const words = tokens.map(({ text }) => text);
  const [before = "", next, member = ""] = [words[at - 1], words[at + 1], words[at + 2]];
  if (before === "del" || before === ".") return before === "del";
  if (next === ".") return !READING_METHODS.includes(member);
  if (next === "|=") return true;
  const depths = depthsOf(tokens);
  const assignment = words.findLastIndex((word, index) => word === "=" && depths[index] === 0);
  const isTarget = at < assignment && depths[at] === 0 && !/^(if|elif|while|in)$/.test(before);
  if (next === "[") return isTarget;
  const isBound = isTarget || before === "as" || before === "for" || /^(from|import)$/.test(words[0] ?? "");
  // To bind a second name anew leaves the dict as it is.
  if (isBound) return words[at] === dict;
  if (next === ":" && member === "=") return true;
  const call = words.indexOf("(");
  const isBareCall =
    assignment < 0 && /^\w+(\.\w+)*$/.test(words.slice(0, call).join(" ").replaceAll(" . ", "."));
  const isArgument = depths[at] === 1 && /^[(,]$/.test(before) && /^[),]$/.test(next ?? "");
  return isBareCall && isArgument && !isInFunction && !REPORTING.test(words[call - 1] ?? "");
}

function effectOf(tokens: readonly Token[], dict: string, key: string): Effect {
  const words = tokens.map(({ text }) => text);
  const depths = depthsOf(tokens);
  if (
    words.includes(";") ||
    words.slice(1).some((word, at) => word === dict && words[at] !== "*" && words[at + 2] !== "|")
  )
    return "unknown";
  if (words[1] === "[")
    return words[3] === "]" && words[4] === "=" ? effectOfKey(stringOf(tokens[2]), key) : "unknown";
  if (words[1] === "|=") return effectOfMerging(tokens.slice(2), key);
  if (words[1] === "." && words[2] === "setdefault") return "keeps";
  if (words[1] === "." && words[2] === "update") return effectOfCall(tokens.slice(3), key);
  const assignment = words.findIndex((word, index) => word === "=" && depths[index] === 0);
  const isAssignment = words[1] === "=" || words[1] === ":";
  return isAssignment && effectOfMerging(tokens.slice(assignment + 1), key) === "sets" ? "sets" : "unknown";
}

const effectOfKey = (written: string | undefined, key: string): Effect =>
  written === undefined ? "unknown" : written === key ? "sets" : "keeps";

/** The last word is that of the last part which has one. */
const lastOf = (effects: Effect[]): Effect => effects.findLast((effect) => effect !== "keeps") ?? "keeps";

/** Of `{…}`, `dict(…)`, or several such joined by `|`. */
function effectOfMerging(tokens: readonly Token[], key: string): Effect {
  const depths = depthsOf(tokens);
  if (tokens.some(({ text }, at) => depths[at] === 0 && /^(if|or|and|lambda|=|,)$/.test(text)))
    return "unknown";
  return lastOf(
    splitAt("|", tokens).map((operand) => {
      if (/^(dict|MappingProxyType)$/.test(operand[0]?.text ?? ""))
        return effectOfCall(operand.slice(1), key);
      const members = partsWithin("{", operand);
      if (!members || members.flat().some(({ text }) => text === "for")) return "unknown";
      return lastOf(
        members.map(([name, colon]) => effectOfKey(colon?.text === ":" ? stringOf(name) : undefined, key)),
      );
    }),
  );
}

function effectOfCall(tokens: readonly Token[], key: string): Effect {
  const effects = partsWithin("(", tokens)?.map((argument) =>
    argument[1]?.text === "=" ? effectOfKey(argument[0]?.text, key) : effectOfMerging(argument, key),
  );
  return effects ? lastOf(effects) : "unknown";
}
