import {
  LineCounter,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Document,
  type ErrorCode,
} from "yaml";
import { McptestError } from "../../core/support/errors.js";
import { lineAt, readTextFile } from "../../core/support/text-file.js";
import { expandVariables } from "../../core/support/variables.js";

const LIMITS = { bytes: 256 * 1024, aliases: 100 };

// A pretty error would quote the line, which may hold a password. The level "silent" would let a second
// document pass unread. The library's search for repeated keys takes quadratic time.
const PARSING = {
  prettyErrors: false,
  uniqueKeys: false,
  logLevel: "error",
  schema: "core",
  merge: true,
} as const;

export const TOO_DEEP = ["This is nested too deeply.", "Check that this is the right file."] as const;
const QUOTE_IT = "Put a value with special characters in single quotes.";
/** For the errors whose own message would quote the file, or speaks to a programmer. */
const OWN_WORDS: Partial<Record<ErrorCode, readonly [problem: string, hint: string]>> = {
  BAD_DIRECTIVE: ["This line begins with % but is no known directive.", "Remove it."],
  BAD_DQ_ESCAPE: ["A backslash in double quotes begins no known escape.", QUOTE_IT],
  BAD_SCALAR_START: ["A value begins with a character that YAML reserves.", QUOTE_IT],
  MULTILINE_IMPLICIT_KEY: [
    "This is not `key: value`.",
    "Check the colon, the space after it and the indentation.",
  ],
  MULTIPLE_DOCS: ["A second YAML document begins here.", "Remove the --- or ... between the two."],
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: ["Tabs are not allowed as indentation.", "Indent with spaces."],
  TAG_RESOLVE_FAILED: ["A value begins with !, which YAML reads as a tag.", QUOTE_IT],
};

type Fail = (offset: number, problem: string, hint: string) => never;

export type KeyPath = readonly PropertyKey[];

export interface YamlFile {
  readonly path: string;
  readonly value: unknown;
  /** The line of a key, or of the nearest one above it that is there. */
  lineOf(key: KeyPath): number;
}

/** @param unexpanded Dotted keys in and below which a `${VAR}` is left for whoever needs the value. */
export async function readYamlFile(path: string, unexpanded: readonly string[]): Promise<YamlFile> {
  const text = (await readTextFile(path, LIMITS.bytes)).text.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const fail: Fail = (offset, problem, hint) => {
    throw new McptestError("config", `${path}, line ${lineAt(text, offset)}: ${problem}`, hint);
  };

  const document = parseDocument(text, { lineCounter, ...PARSING });
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const withoutSource = `${error.message.split(": ")[0] ?? ""}.`;
    fail(error.pos[0], ...(OWN_WORDS[error.code] ?? [withoutSource, `Correct the YAML. ${QUOTE_IT}`]));
  }

  const anchors = new Map<string | undefined, unknown>();
  visit(document, (role, node, above) => {
    if (!isNode(node)) return;
    const offset = node.range?.[0] ?? 0;
    if (isAlias(node)) {
      // The library's own error would quote the alias, which may be a password.
      if (!anchors.has(node.source) || above.some((one) => one === anchors.get(node.source)))
        fail(
          offset,
          "This alias has no anchor, or lies inside it.",
          "Put a value that starts with * in quotes.",
        );
      return;
    }
    anchors.set(node.anchor, node);
    const seen = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (!isScalar(key)) continue;
      if (seen.has(key.value))
        fail(key.range?.[0] ?? 0, "Map keys must be unique.", "Remove one of the two.");
      seen.add(key.value);
    }
    if (role === "key" || !isScalar(node) || typeof node.value !== "string") return;
    const keys = above.filter(isPair).map((pair) => String(pair.key));
    if (unexpanded.some((key) => `${keys.join(".")}.`.startsWith(`${key}.`))) return;
    node.value = expandVariables(node.value, `${path}, line ${lineCounter.linePos(offset).line}`);
  });
  const lineOf = (key: KeyPath): number => lineCounter.linePos(offsetOf(document, key)).line;
  return { path, value: valueOf(document, fail), lineOf };
}

function valueOf(document: Document, fail: Fail): unknown {
  try {
    return document.toJS({ maxAliasCount: LIMITS.aliases });
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const problem =
      error instanceof ReferenceError
        ? `The aliases expand past the limit of ${LIMITS.aliases}.`
        : "A << merges something that is not a section.";
    return fail(0, problem, "Write the values out.");
  }
}

function offsetOf(document: Document, key: KeyPath): number {
  if (key.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = key.length === 1 ? document.contents : document.getIn(key.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key.at(-1))?.key
    : isSeq(parent) && parent.items[Number(key.at(-1))];
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, key.slice(0, -1));
}
