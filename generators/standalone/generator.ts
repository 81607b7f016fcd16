// What the functions for the formats share: each takes a text, or fields that all have a default.
import type { Expect } from "../../core/manifest/expect/index.js";
import { McptestError } from "../../core/support/errors.js";
import { describe, isObject } from "../../seeds/calls.js";
import { check } from "../../seeds/input/check.js";
import { unicode } from "../../seeds/input/text.js";
import { generateAs, wrongInput, type Description, type Generated } from "./generate.js";

/** `pdf("Hello")` is short for `pdf({ text: "Hello" })`. */
export type Generator<Fields, T extends Expect["type"]> = (
  input?: string | (Fields & { readonly text?: string }),
) => Promise<Generated<T>>;

/** The content's fields, less those that the choice of function sets. */
export type FieldsOf<C> = Partial<Omit<C, (typeof SET_BY_FUNCTION)[number]>>;

export const SAMPLE_TEXT = "Sample text";
const SET_BY_FUNCTION = ["format", "encoding", "container"] as const;

/**
 * @param textIn The field that a text is turned into.
 * @param describeWith Gets the fields unchecked, and leaves a wrong one in the content for the schema to name.
 */
export function generator<Fields, T extends Expect["type"]>(
  name: string,
  textIn: string,
  describeWith: (fields: Fields, text: string | undefined, subject: string) => Description,
): Generator<Fields, T> {
  const subject = `\`${name}()\``;

  function descriptionOf(input: unknown, second: unknown): Description {
    if (!isObject(input))
      refuse("argument", `it is ${describe(input)}. Write a text, or an object of fields`);
    if (isObject(second)) refuse("second argument", "it takes one. Write { text: …, and the other fields }");
    const { text, ...fields } = withoutUndefined(input);
    if (text !== undefined && textIn in fields)
      refuse("`text`", `it stands for \`${textIn}\`, which is given too. Write one of them`);
    const description = describeWith(
      fields as Fields,
      check(subject, unicode.optional(), text, "text"),
      subject,
    );
    const content = description.content as Record<string, unknown>;
    const overruled = SET_BY_FUNCTION.find((key) => key in fields && fields[key] !== content[key]);
    if (overruled) refuse(`\`${overruled}\``, "the choice of function sets it. Leave it out");
    return description;
  }

  function refuse(what: string, problem: string): never {
    throw new Error(`${subject} has a wrong ${what}: ${problem}.`);
  }

  /** The user has not written the field that their text was turned into. */
  function blamingText(error: unknown): unknown {
    if (!(error instanceof McptestError) || error.code !== "usage") return error;
    const derived = new RegExp(`(?<= has a wrong )(\`${textIn}\\b[^\`]*\`( or )?)+(?=:)`);
    return wrongInput(error.message.replace(derived, "`text`"));
  }

  return async (given: unknown = {}, second?: unknown) => {
    const input = typeof given === "string" ? { text: given } : given;
    try {
      return (await generateAs(subject, () => descriptionOf(input, second))) as unknown as Generated<T>;
    } catch (error) {
      throw isObject(input) && input.text !== undefined ? blamingText(error) : error;
    }
  };
}

function withoutUndefined(fields: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Completes each object in a list. Anything else stays, for the schema to name. */
export function eachWith(
  list: unknown,
  complete: (fields: Record<string, unknown>, index: number) => object,
): unknown {
  if (!Array.isArray(list)) return list;
  return list.map((one: unknown, index) => (isObject(one) ? complete(withoutUndefined(one), index) : one));
}
