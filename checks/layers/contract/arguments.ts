// Holds the arguments that a config gives a tool against the tool's inputSchema.
import type { JsonSchemaType, Tool } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { isRecord } from "../../../core/support/json.js";
import { Shape } from "../../client/input-schema.js";
import { placeholdersIn } from "../../mapping/placeholders.js";

type Args = Readonly<Record<string, unknown>>;

interface Violation {
  /** A JSON pointer into the arguments. */
  readonly at: string;
  readonly text: string;
}

const ALTERNATIVES = /anyOf|oneOf|"(then|else)" schema/;
const validator = new AjvJsonSchemaValidator();

/** One sentence for each, to follow the tool's name. */
export function argumentProblems({ inputSchema }: Tool, args: Args): string[] {
  const shape = new Shape(inputSchema);
  const named = [
    ...unknownNames(shape, args, ""),
    ...shape.required.filter((key) => !(key in args)).map((key) => `requires "${key}". ${takes(shape)}`),
  ];
  if (named.length > 0) return named;
  const texts = certain(violationsOf(inputSchema, args), args).map(
    ({ at, text }) => `${at ? `"${at.slice(1).replaceAll("/", ".")}"` : "they"} ${text}`,
  );
  return texts.length > 0 ? [`does not take these arguments: ${[...new Set(texts)].join("; ")}.`] : [];
}

/** Few schemas forbid other arguments, so at the top a name that is not listed counts as a typo. */
function unknownNames(shape: Shape, args: Args, prefix: string): string[] {
  const { names, takesOthers = prefix !== "" || !shape.hasOwnList } = shape;
  return Object.entries(args).flatMap(([key, value]) => {
    if (names && !takesOthers && !names.includes(key))
      return `has no argument "${prefix}${key}". ${takes(shape)}`;
    return isRecord(value) ? unknownNames(shape.property(key), value, `${prefix}${key}.`) : [];
  });
}

function takes({ names = [] }: Shape): string {
  return `It takes: ${names.join(", ") || "nothing"}.`;
}

function violationsOf(schema: Tool["inputSchema"], args: Args): Violation[] {
  // A format asserts nothing, and the validator would take two tools with one $id for the same.
  const plain = JSON.stringify({ ...schema, $id: undefined }, (key, value: unknown) =>
    key === "format" && typeof value === "string" ? undefined : value,
  );
  try {
    const { errorMessage = "" } = validator.getValidator(JSON.parse(plain) as JsonSchemaType)(args);
    return [...errorMessage.matchAll(/(?:^|, )data(\S*) (.*?)(?=, data[/ ]|$)/gs)].map(
      ([, at = "", text = ""]) => ({ at, text }),
    );
  } catch {
    // Such as an older draft, or a pattern in Python's syntax. Clients call such a tool all the same.
    return [];
  }
}

/** A placeholder has no value yet. What hangs on one, such as the choice among alternatives, is left to the calls. */
function certain(violations: readonly Violation[], args: Args): Violation[] {
  const open = placeholderPointers(args, "").filter((pointer) => violations.some(({ at }) => at === pointer));
  const isWithin = (inner: string, outer: string): boolean => `${inner}/`.startsWith(`${outer}/`);
  const undecided = violations
    .filter(({ at, text }) => ALTERNATIVES.test(text) && open.some((pointer) => isWithin(pointer, at)))
    .map(({ at }) => at);
  return violations.filter(({ at }) => ![...open, ...undecided].some((pointer) => isWithin(at, pointer)));
}

function placeholderPointers(value: unknown, at: string): string[] {
  if (typeof value === "string") return placeholdersIn(value).length > 0 || value.includes("${") ? [at] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    placeholderPointers(inner, `${at}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`),
  );
}
