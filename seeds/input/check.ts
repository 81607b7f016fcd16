// Holds what a user has written against a schema, which puts it in the form that is stored, or words what is wrong.
import { z } from "zod";
import { describe, isObject } from "../calls.js";

const TYPE_NAMES: Partial<Record<string, string>> = {
  string: "a text in quotes",
  array: "a list in [ ]",
  tuple: "a list in [ ]",
  object: "an object",
  record: "an object",
  int: "a whole number",
  boolean: "true or false",
};

/** The `error` of a schema. */
export function write(wanted: string): (issue: { input?: unknown }) => string {
  return ({ input }) => `it is ${describe(input)}. Write ${wanted}`;
}

const anyOf = (values: readonly unknown[]): string => values.map((one) => JSON.stringify(one)).join(" or ");

function wantedBy(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`;
    case "invalid_value":
      return anyOf(issue.values);
    case "too_small":
      if (issue.origin === "array") return "one with a member";
      return `${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `at most ${issue.maximum}${issue.origin === "array" ? " members" : ""}`;
    default:
      return undefined;
  }
}

const WORDING: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => {
    const wanted = wantedBy(issue);
    return wanted && write(wanted)(issue);
  },
};

/** Takes nothing, and says what belongs there. */
export function refuse(wanted: string): z.ZodNever {
  return z.never({ error: write(wanted) });
}

/** Picks a schema by the value. A union would only say that none of its members fits. */
export function pick<S extends z.ZodType>(schemaFor: (value: unknown) => S): z.ZodType<z.output<S>> {
  return z.custom<z.output<S>>().check((payload) => {
    const { data, error } = schemaFor(payload.value).safeParse(payload.value, WORDING);
    if (!error) payload.value = data;
    for (const issue of error?.issues ?? [])
      payload.issues.push({ ...issue, continue: false } as z.core.$ZodRawIssue);
  });
}

/** Picks a schema by the value of one field. */
export function oneOf<S extends Record<string, z.ZodType>>(
  key: string,
  schemas: S,
): z.ZodType<z.output<S[keyof S]>> {
  const known = Object.keys(schemas);
  const unknown = z.object({ [key]: z.enum(known) }, { error: write(`an object with a \`${key}\``) });
  return pick((value) =>
    isObject(value) && known.includes(value[key] as string)
      ? schemas[value[key] as keyof S]
      : (unknown as unknown as z.ZodNever),
  );
}

/** Picks a schema by the key that an object has. Anything but an object goes to `other`. */
export function byKey<S extends Record<string, z.ZodType>, Other extends z.ZodType = z.ZodNever>(
  schemas: S,
  other?: Other,
): z.ZodType<z.output<S[keyof S] | Other>> {
  const keys = Object.keys(schemas);
  const unknown = refuse(keys.map((key) => `{ ${key}: … }`).join(" or "));
  return pick((value) => {
    if (!isObject(value)) return other ?? unknown;
    const key: keyof S | undefined = keys.find((one) => one in value);
    return key === undefined ? unknown : schemas[key];
  });
}

/** An object with no other keys, since a misspelt one would silently leave something out. */
export function fields<Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$strict>>> {
  const known = Object.keys(shape).join(", ");
  const object = z.strictObject(shape, { error: `there is no such field. Write one of ${known}` });
  const other = refuse(`{ ${known} }`);
  return pick((value) => (isObject(value) ? object : other));
}

/** A list in which no two members have the same text in `key`. */
export function distinct<Key extends string, Member extends Record<Key, string>>(
  members: z.ZodType<Member[]>,
  key: Key,
): z.ZodType<Member[]> {
  return members.superRefine((all, context) => {
    const seen = new Set<string>();
    const index = all.findIndex((member) => seen.size === seen.add(member[key]).size);
    const message = "an earlier one has it too. Write another";
    if (index >= 0) context.addIssue({ code: "custom", path: [index, key], message });
  });
}

/**
 * Gives the value as it is stored.
 * @param subject The seed's id in quotes, or what else tells the user where to look.
 */
export function check<T>(subject: string, schema: z.ZodType<T>, value: unknown, ...at: PropertyKey[]): T {
  const { data, error } = schema.safeParse(value, WORDING);
  // A misspelt key also leaves a field missing, and is the better clue.
  const issue = error?.issues.find(({ code }) => code === "unrecognized_keys") ?? error?.issues[0];
  if (!issue) return data as T;
  const key = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const field = z.core.toDotPath([...at, ...issue.path, ...key]);
  throw new Error(`${subject} has a wrong ${field ? `\`${field}\`` : "last argument"}: ${issue.message}.`);
}
