import { isRecord } from "../../core/support/json.js";

type Schema = Readonly<Record<string, unknown>>;

/** What a tool's inputSchema says of one value, through `$ref`, `allOf` and the alternatives. */
export class Shape {
  /** @param root What a `$ref` points into. */
  constructor(
    private readonly root: unknown,
    private readonly schemas: readonly unknown[] = [root],
  ) {}

  /** The properties that it names. Undefined if it has no list of them. */
  get names(): string[] | undefined {
    const lists = this.possible.map(({ properties }) => properties).filter(isRecord);
    return lists.length > 0 ? [...new Set(lists.flatMap((list) => Object.keys(list)))] : undefined;
  }

  /** Properties that only alternatives name may be just those that tell them apart. */
  get hasOwnList(): boolean {
    return this.partsBy(["allOf"]).some(({ properties }) => isRecord(properties));
  }

  /** Whichever alternative is taken. */
  get required(): string[] {
    const lists = this.partsBy(["allOf"]).map(({ required }) => required);
    return [...new Set(lists.flat().filter((name) => typeof name === "string"))];
  }

  /** Whether it says in so many words that it takes other properties, or that it does not. */
  get takesOthers(): boolean | undefined {
    const said = this.possible
      .flatMap((one) => [one.additionalProperties, one.unevaluatedProperties, one.patternProperties])
      .filter((one) => one !== undefined);
    return said.length > 0 ? said.some((one) => one !== false) : undefined;
  }

  /** The highest whole number that it surely takes. */
  get maximum(): number {
    const limits = this.possible.flatMap(({ maximum, exclusiveMaximum }) => [
      typeof maximum === "number" ? Math.floor(maximum) : Infinity,
      typeof exclusiveMaximum === "number" ? Math.ceil(exclusiveMaximum) - 1 : Infinity,
    ]);
    return Math.min(...limits);
  }

  property(name: string): Shape {
    const schemas = this.possible.map(({ properties }) => isRecord(properties) && properties[name]);
    return new Shape(this.root, schemas);
  }

  /** The value, with each number as text where only text is taken. Tools differ in that for a UID. */
  fitted<T>(value: T): T;
  fitted(value: unknown): unknown {
    if (isRecord(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, one]) => [key, this.property(key).fitted(one)]),
      );
    if (Array.isArray(value)) {
      const entry = new Shape(
        this.root,
        this.possible.map(({ items }) => items),
      );
      return value.map((one: unknown) => entry.fitted(one));
    }
    if (typeof value !== "number") return value;
    const types = this.possible.flatMap(({ type }) => type);
    const takesNumber = types.includes("integer") || types.includes("number");
    return types.includes("string") && !takesNumber ? String(value) : value;
  }

  private get possible(): Schema[] {
    return this.partsBy(["allOf", "anyOf", "oneOf", "then", "else"]);
  }

  private partsBy(keywords: readonly string[]): Schema[] {
    // A set is walked to its growing end, and a schema that refers to itself comes once.
    const parts = new Set(this.schemas.filter(isRecord));
    for (const part of parts)
      for (const inner of [this.targetOf(part.$ref), ...keywords.flatMap((keyword) => part[keyword])])
        if (isRecord(inner)) parts.add(inner);
    return [...parts];
  }

  private targetOf(reference: unknown): unknown {
    if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
    const keys = reference.split("/").slice(1);
    return keys.reduce<unknown>(
      (at, key) => (at as Schema | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")],
      this.root,
    );
  }
}
