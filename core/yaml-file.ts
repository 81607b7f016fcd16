import {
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
} from "yaml";
import { McptestError, messageOf } from "./errors.js";
import { readTextFile } from "./text-file.js";
import { expandVariables } from "./variables.js";

const LIMITS = { bytes: 256 * 1024, depth: 32, aliases: 100 };

export type KeyPath = readonly PropertyKey[];

export interface YamlFile {
  readonly path: string;
  readonly value: unknown;
  /** The line of a key, or of the nearest one above it that is there. */
  lineOf(key: KeyPath): number;
}

/** @param unexpanded Dotted keys whose `${VAR}` is left for whoever needs the value. */
export async function readYamlFile(path: string, unexpanded: readonly string[]): Promise<YamlFile> {
  const text = (await readTextFile(path, LIMITS.bytes)).text.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const fail = (offset: number, problem: string, hint: string): never => {
    const line = text.slice(0, offset).split("\n").length;
    throw new McptestError("config", `${path}, line ${line}: ${problem}`, hint);
  };

  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length <= LIMITS.depth) continue;
    fail(
      parser.offset,
      `This is nested deeper than the limit of ${LIMITS.depth}.`,
      "Check that this is the right file.",
    );
  }

  // A pretty error would quote the line, which may hold a password.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "silent" });
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const hint =
      error.code === "TAB_AS_INDENT"
        ? "Indent with spaces."
        : "Correct the YAML. Put a value with special characters in quotes.";
    fail(error.pos[0], `${error.message.split(": ")[0] ?? ""}.`, hint);
  }

  let aliases = 0;
  visit(document, {
    Alias(_, alias, above) {
      const offset = alias.range?.[0] ?? 0;
      if (++aliases > LIMITS.aliases)
        fail(offset, `There are more aliases than the limit of ${LIMITS.aliases}.`, "Write the values out.");
      const anchor = alias.resolve(document);
      if (!anchor || above.includes(anchor)) {
        fail(
          offset,
          "This alias has no anchor, or lies inside it.",
          "Put a value that starts with * in quotes.",
        );
      }
    },
    Scalar(role, scalar, above) {
      const key = above
        .filter(isPair)
        .map((pair) => String(pair.key))
        .join(".");
      if (role === "key" || typeof scalar.value !== "string" || unexpanded.includes(key)) return;
      scalar.value = expandVariables(
        scalar.value,
        `${path}, line ${lineCounter.linePos(scalar.range?.[0] ?? 0).line}`,
      );
    },
  });

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: LIMITS.aliases });
  } catch (cause) {
    fail(
      0,
      `The aliases expand past the limit of ${LIMITS.aliases} (${messageOf(cause)}).`,
      "Write the values out.",
    );
  }
  return { path, value, lineOf: (key) => lineCounter.linePos(offsetOf(document, key)).line };
}

function offsetOf(document: Document, key: KeyPath): number {
  if (key.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = key.length === 1 ? document.contents : document.getIn(key.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key.at(-1))?.key
    : isSeq(parent) && parent.items[Number(key.at(-1))];
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, key.slice(0, -1));
}
