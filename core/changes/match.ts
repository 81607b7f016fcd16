import { isDeepStrictEqual } from "node:util";
import { McptestError } from "../support/errors.js";
import type { FieldChange, ItemChange } from "./change.js";
import { describeChanges } from "./describe.js";

interface Named {
  readonly id?: string;
  readonly kind: string;
  readonly path: string;
  readonly expect?: unknown;
}

/** A change that has at least these. */
export interface ChangePattern extends Partial<Omit<ItemChange, "fields">> {
  /** The item, or its id. */
  readonly item?: Named | string;
  /** All the fields that have changed, and no others: their names, or each with its `before`, its `after` or both. */
  readonly fields?: readonly string[] | Readonly<Record<string, Partial<FieldChange>>>;
}

/** An item, or its id or path, stands for any change to it. */
export type ExpectedChange = ChangePattern | Named | string;

type Equals = (actual: unknown, expected: unknown) => boolean;

const KEYS = ["action", "kind", "id", "path", "from", "uid", "item", "fields"];

/** Undefined where each expected change is a different one of the actual ones, and none of those is left. */
export function mismatchOf(
  changes: readonly ItemChange[],
  expected: readonly ExpectedChange[],
  equals: Equals = isDeepStrictEqual,
): string | undefined {
  const patterns = expected.map(patternOf);
  const owners = new Map<ItemChange, ChangePattern>();
  // A loose pattern gives its change up to a stricter one, if it can have another.
  const place = (pattern: ChangePattern, tried = new Set<ItemChange>()): boolean =>
    changes.some((change) => {
      if (tried.has(change) || !fits(change, pattern, equals)) return false;
      tried.add(change);
      const owner = owners.get(change);
      return (!owner || place(owner, tried)) && Boolean(owners.set(change, pattern));
    });
  const missing = patterns.filter((pattern) => !place(pattern));
  const unexpected = changes.filter((change) => !owners.has(change));
  if (missing.length + unexpected.length === 0) return undefined;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    "The account's changes are not the expected ones.",
    ...section("Changed, but not expected:", describeChanges(unexpected)),
    ...section("Expected, but not found:", missing.map(describePattern)),
    ...section("Changed as expected:", describeChanges([...owners.keys()])),
  ].join("\n");
}

function patternOf(expected: ExpectedChange): ChangePattern {
  if (typeof expected === "string" || (Object(expected) === expected && "sha256" in expected))
    return { item: expected as Named | string };
  const [unknown] =
    Object(expected) === expected ? Object.keys(expected).filter((key) => !KEYS.includes(key)) : ["0"];
  if (unknown === undefined) return { ...(expected as ChangePattern) };
  throw new McptestError(
    "usage",
    Object(expected) === expected
      ? `A change has no \`${unknown}\`.`
      : `${JSON.stringify(expected)} is no change.`,
    `Give an item, an id, or an object with any of ${KEYS.join(", ")}.`,
  );
}

function fits(change: ItemChange, { item, fields, ...rest }: ChangePattern, equals: Equals): boolean {
  const places = [change.path, change.from];
  if (typeof item === "string" && change.id !== item && !places.includes(item)) return false;
  if (typeof item === "object") {
    const isSame = item.id === undefined ? places.includes(item.path) : item.id === change.id;
    if (!isSame || item.kind !== change.kind) return false;
  }
  if (!hasAll(change, rest, equals)) return false;
  if (fields === undefined) return true;
  const wanted: [string, object][] = isList(fields)
    ? fields.map((name) => [name, {}])
    : Object.entries(fields);
  return (
    new Set(wanted.map(([name]) => name)).size === Object.keys(change.fields).length &&
    wanted.every(
      ([name, sides]) => Object.hasOwn(change.fields, name) && hasAll(change.fields[name], sides, equals),
    )
  );
}

function isList(fields: unknown): fields is readonly string[] {
  return Array.isArray(fields);
}

function hasAll(actual: object | undefined, wanted: unknown, equals: Equals): boolean {
  if (typeof wanted !== "object" || wanted === null || Array.isArray(wanted))
    throw new McptestError(
      "usage",
      `A field's change is ${JSON.stringify(wanted)}.`,
      "Write { after: VALUE }.",
    );
  return Object.entries(wanted).every(([key, value]) =>
    equals(Reflect.get(actual ?? {}, key) ?? null, value ?? null),
  );
}

function describePattern({ item, ...rest }: ChangePattern): string {
  const name = typeof item === "object" ? (item.id ?? item.path) : item;
  return JSON.stringify({ item: name, ...rest });
}
