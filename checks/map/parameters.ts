// A tool's input schema as a flat list of the values that it takes.
import type { Tool } from "@modelcontextprotocol/client";
import { isRecord } from "../../core/support/json.js";
import { literal } from "../../core/support/wildcard.js";
import { wordsOf } from "./vocabulary.js";

type Schema = Record<string, unknown>;

export interface Parameter {
  /** The keys that lead to it. 0 is the first entry of a list. */
  readonly path: readonly (string | 0)[];
  /** Those of its own key. */
  readonly words: readonly string[];
  /** Those of the key above. */
  readonly outerWords: readonly string[];
  /** The length of the path to the nearest optional key, itself included. 0 if every call needs it. */
  readonly optionalAt: number;
  readonly type: string;
  readonly format: string;
  readonly description: string;
  readonly choices: readonly unknown[];
  readonly fallback: unknown;
  readonly maximum: number;
}

/** A schema may refer to itself. */
const DEEPEST = 5;

export function parametersOf({ inputSchema, description = "" }: Tool): Parameter[] {
  const walk = (given: unknown, path: Parameter["path"], optionalAt: number): Parameter[] => {
    const schema = resolve(given, inputSchema);
    const { properties, required, items, type } = schema;
    if (isRecord(properties) && path.length < DEEPEST)
      return Object.entries(properties).flatMap(([key, inner]) =>
        walk(inner, [...path, key], [required].flat().includes(key) ? optionalAt : path.length + 1),
      );
    if (path.length === 0) return [];
    const [kind = "string"] = [type]
      .flat()
      .filter((one): one is string => typeof one === "string" && one !== "null");
    if (kind === "array" && path.length < DEEPEST)
      return walk(
        { description: schema.description, ...resolve(items, inputSchema) },
        [...path, 0],
        optionalAt,
      );
    const [key = "", outer = ""] = path.filter((one) => one !== 0).reverse();
    // Python servers often describe their arguments in the tool's own text.
    const documented = new RegExp(String.raw`^[\s*-]*${literal(key)}(?: \(.*?\))?: (.*)`, "m").exec(
      description,
    );
    return [
      {
        path,
        words: wordsOf(key),
        outerWords: wordsOf(outer),
        optionalAt,
        type: kind,
        format: typeof schema.format === "string" ? schema.format : "",
        description: typeof schema.description === "string" ? schema.description : (documented?.[1] ?? ""),
        choices: "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : [],
        fallback: schema.default,
        maximum: typeof schema.maximum === "number" ? schema.maximum : Infinity,
      },
    ];
  };
  return walk(inputSchema, [], 0);
}

/** Follows `$ref`, joins `allOf`, and takes the first alternative that is not null. */
function resolve(schema: unknown, root: Schema, depth = 0): Schema {
  if (!isRecord(schema) || depth > DEEPEST) return {};
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const keys = typeof $ref === "string" && $ref.startsWith("#") ? $ref.split("/").slice(1) : undefined;
  const target = keys?.reduce<unknown>((inner, key) => (isRecord(inner) ? inner[key] : undefined), root);
  const alternative = [anyOf ?? oneOf].flat().find((one) => isRecord(one) && one.type !== "null" && !one.not);
  const parts = [...[target, allOf, alternative].flat().map((one) => resolve(one, root, depth + 1)), own];
  const properties = parts.map((part) => part.properties).filter(isRecord);
  return {
    ...(Object.assign({}, ...parts) as Schema),
    ...(properties.length > 0 && { properties: Object.assign({}, ...properties) as Schema }),
    required: parts.flatMap((part) => part.required ?? []),
  };
}

/** Whether a call that has the `given` parameters needs this one too. */
export function isNeeded({ path, optionalAt }: Parameter, given: readonly Parameter[]): boolean {
  const section = path.slice(0, optionalAt);
  return optionalAt === 0 || given.some((one) => section.every((key, index) => one.path[index] === key));
}

/** The arguments of a call, nested as the schema has them. */
export function argumentsOf(values: Iterable<readonly [Parameter, unknown]>): Record<string, unknown> {
  const put = (into: unknown, [key, ...rest]: Parameter["path"], value: unknown): unknown => {
    if (key === undefined) return value;
    if (key === 0) return [put(Array.isArray(into) ? into[0] : undefined, rest, value)];
    const fields = isRecord(into) ? into : {};
    return { ...fields, [key]: put(fields[key], rest, value) };
  };
  return [...values].reduce<Schema>((args, [{ path }, value]) => put(args, path, value) as Schema, {});
}
