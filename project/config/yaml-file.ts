import {
  CST,
  Lexer,
  LineCounter,
  Parser,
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

const LIMITS = { bytes: 256 * 1024, depth: 32, entries: 2000, aliases: 100 };
const ENTRY_SIGNS = ["map-value-ind", "explicit-key-ind", "seq-item-ind", "comma"];

// A pretty error would quote the line, which may hold a password. The level "silent" would let a second
// document pass unread.
const PARSING = { prettyErrors: false, logLevel: "error", schema: "core", merge: true } as const;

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

  refuseAbsurd(text, fail);
  refusePasted(text, fail);
  const document = parseDocument(text, { lineCounter, ...PARSING });
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const withoutSource = `${error.message.split(": ")[0] ?? ""}.`;
    fail(error.pos[0], ...(OWN_WORDS[error.code] ?? [withoutSource, `Correct the YAML. ${QUOTE_IT}`]));
  }
  checkAliases(document, fail);

  visit(document, {
    Scalar(role, scalar, above) {
      const keys = above.filter(isPair).map((pair) => String(pair.key));
      const isLeft = unexpanded.some((key) => `${keys.join(".")}.`.startsWith(`${key}.`));
      if (role === "key" || typeof scalar.value !== "string" || isLeft) return;
      const { line } = lineCounter.linePos(scalar.range?.[0] ?? 0);
      scalar.value = expandVariables(scalar.value, `${path}, line ${line}`);
    },
  });
  const lineOf = (key: KeyPath): number => lineCounter.linePos(offsetOf(document, key)).line;
  return { path, value: valueOf(document, fail), lineOf };
}

/** Comes first, because the full parser recurses, and compares each key with all before it. */
function refuseAbsurd(text: string, fail: Fail): void {
  const parser = new Parser();
  const hint = "Check that this is the right file.";
  let entries = 0;
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.filter((token) => CST.isCollection(token)).length > LIMITS.depth) {
      fail(parser.offset, `This is nested deeper than the limit of ${LIMITS.depth}.`, hint);
    }
    if (ENTRY_SIGNS.includes(CST.tokenType(lexeme) ?? "") && ++entries > LIMITS.entries) {
      fail(parser.offset, `There are more keys and list items than the limit of ${LIMITS.entries}.`, hint);
    }
  }
}

/** What a copy from a web page brings along, and what the parser would blame on something else. */
function refusePasted(text: string, fail: Fail): void {
  const space = text.search(/^[ -]*(?:\w+: *)?\u00A0/m);
  if (space >= 0) fail(space, "This line has a no-break space.", "Type a plain space in its place.");
  const fence = text.search(/^```/m);
  if (fence >= 0) fail(fence, "This is a Markdown code fence.", "Remove the lines that begin with ```.");
}

function checkAliases(document: Document, fail: Fail): void {
  let aliases = 0;
  visit(document, {
    Alias(_, alias, above) {
      const offset = alias.range?.[0] ?? 0;
      if (++aliases > LIMITS.aliases) {
        fail(offset, `There are more aliases than the limit of ${LIMITS.aliases}.`, "Write the values out.");
      }
      const anchor = alias.resolve(document);
      if (!anchor || above.includes(anchor)) {
        fail(
          offset,
          "This alias has no anchor, or lies inside it.",
          "Put a value that starts with * in quotes.",
        );
      }
    },
  });
}

function valueOf(document: Document, fail: Fail): unknown {
  try {
    return document.toJS({ maxAliasCount: LIMITS.aliases });
  } catch (error) {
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
