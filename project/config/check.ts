import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { McptestError } from "../../core/support/errors.js";
import type { KeyPath, YamlFile } from "./yaml-file.js";

type Issue = z.core.$ZodIssue;

interface Problem {
  readonly key: KeyPath;
  readonly text: string;
}

const MOST_PROBLEMS = 20;
const ANY_NAME = "*";
const TYPE_NAMES: Partial<Record<string, string>> = {
  string: "text (put it in quotes)",
  object: "a section with keys",
  record: "a section with keys",
  array: "a list",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

/** The file's value, or an error that gives each wrong key with its line and what may have been meant. */
export function checkConfig<T>(file: YamlFile, schema: z.ZodType<T>): T {
  const result = schema.safeParse(file.value ?? {}, { reportInput: true });
  if (result.success) return result.data;
  const known = keysOf(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), []);
  const lines = result.error.issues
    .flatMap((issue) => problemsOf(issue, [], known))
    .slice(0, MOST_PROBLEMS)
    .map(({ key, text }) => ({ line: file.lineOf(key), text }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, text }) => `${file.path}, line ${line}: ${text}`);
  throw new McptestError(
    "config",
    lines.join("\n"),
    "Correct the file. docs/config.md in the package lists every key.",
  );
}

function problemsOf(issue: Issue, above: KeyPath, known: readonly string[][]): Problem[] {
  const key = [...above, ...issue.path];
  const name = key.length === 0 ? "The file" : `\`${key.join(".")}\``;
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.slice(0, MOST_PROBLEMS).map((unknown) => ({
        key: [...key, unknown],
        text: describeUnknown(unknown, issue.input?.[unknown], key, known),
      }));
    case "invalid_union": {
      // Of the alternatives, the one that got past the value's type is the one that was meant.
      const isMismatch = ({ path, code }: Issue): boolean =>
        path.length === 0 && /^invalid_(type|value)$/.test(code);
      const meant = issue.errors.find((issues) => !issues.some(isMismatch));
      return (
        meant?.flatMap((inner) => problemsOf(inner, key, known)) ?? [
          { key, text: `${name} ${issue.message}.` },
        ]
      );
    }
    case "invalid_key":
      return issue.issues.flatMap((inner) => problemsOf(inner, key, known));
    case "invalid_value": {
      const values = issue.values.map(String);
      const close = closest(String(issue.input), values);
      return [
        {
          key,
          text: `${name} must be one of ${values.join(", ")}.${close ? ` Did you mean ${close}?` : ""}`,
        },
      ];
    }
    case "invalid_type": {
      if (issue.input === undefined) return [{ key, text: `${name} is missing.` }];
      const wanted = `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
      return [{ key, text: `${name} ${issue.input === null ? "has no value" : wanted}.` }];
    }
    default:
      return [{ key, text: `${name} ${issue.message}.` }];
  }
}

/** Quotes only what is surely a key: in `{ password:a,b }`, YAML takes both halves of the password for keys. */
function describeUnknown(
  unknown: string,
  value: unknown,
  section: KeyPath,
  all: readonly string[][],
): string {
  // Keys below a name of the user's choice are no help in another section.
  const known = all.filter((key) => !key.includes(ANY_NAME) || key[0] === section[0]);
  const here = known
    .filter((key) => key.length === section.length + 1)
    .filter((key) => section.every((part, depth) => key[depth] === part || key[depth] === ANY_NAME))
    .map((key) => key.at(-1) ?? "");
  const word = /^[\w.-]{0,60}/.exec(unknown)?.[0] ?? "";
  const name = `\`${[...section, word].join(".")}\``;
  if (word !== unknown && here.includes(word)) return `${name} must be followed by a colon and a space.`;

  const homes = known
    .filter((key) => key.at(-1) === word)
    .map((key) => key.slice(0, -1).join(".") || "the top level");
  const close = closest(word, here);
  if (homes.length > 0)
    return `${name} is not a key. It belongs under ${homes.join(" or ")}; check its indentation.`;
  if (close) return `${name} is not a key. Did you mean \`${close}\`?`;
  return `${value === null ? "A word with no value" : name} is not a key. The keys here are ${here.join(", ")}.`;
}

export function closest(word: string, candidates: readonly string[]): string | undefined {
  const plain = (text: string): string => text.slice(0, 60).toLowerCase().replace(/[-_]/g, "");
  return candidates
    .map((candidate) => ({ candidate, steps: distance(plain(word), plain(candidate)) }))
    .filter(({ candidate, steps }) => steps <= Math.max(2, candidate.length / 3))
    .sort((a, b) => a.steps - b.steps)[0]?.candidate;
}

function keysOf(schema: z.core.JSONSchema._JSONSchema, above: string[]): string[][] {
  if (typeof schema === "boolean") return [];
  return [
    ...(schema.anyOf ?? []).flatMap((option) => keysOf(option, above)),
    ...[schema.additionalProperties ?? [], schema.items ?? []]
      .flat()
      .flatMap((inner) => keysOf(inner, [...above, ANY_NAME])),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
      [...above, key],
      ...keysOf(inner, [...above, key]),
    ]),
  ];
}
