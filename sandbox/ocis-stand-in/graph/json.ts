import { randomUUID } from "node:crypto";
import { type Call, json, notImplemented, readText, Refusal } from "../http.js";

const CODES = { 400: "invalidRequest", 403: "accessDenied", 404: "itemNotFound", 409: "nameAlreadyExists" };

export function graphError(status: keyof typeof CODES, message: string, code = CODES[status]): Refusal {
  const innererror = { date: `${new Date().toISOString().slice(0, 19)}Z`, "request-id": randomUUID() };
  return new Refusal(json(status, { error: { code, innererror, message } }));
}

export function invalidBody(cause: string): Refusal {
  return graphError(400, `invalid request body: ${cause}`);
}

/** "unsupported" is a field that oCIS knows and the stand-in does not. */
type Shape = "string" | "boolean" | "unsupported" | readonly [Shape] | { readonly [field: string]: Shape };

export type Parsed<S> = S extends "string"
  ? string
  : S extends "boolean"
    ? boolean
    : S extends readonly [infer Element]
      ? Parsed<Element>[]
      : { [Field in keyof S]?: Parsed<S[Field]> };

/** As strict as oCIS, and in its words: every field is optional, and an unknown one is an error. */
export async function readJson<const S extends Shape>(call: Call, shape: S): Promise<Parsed<S>> {
  const text = await readText(call);
  let value: unknown;
  try {
    value = JSON.parse(text, (_, field: unknown) => field ?? undefined);
  } catch {
    // The parser's own message quotes the body, which may hold a password.
    throw invalidBody("not JSON");
  }
  check(value, shape, "body");
  return value as Parsed<S>;
}

function check(value: unknown, shape: Shape, name: string): void {
  if (shape === "unsupported") throw notImplemented(`the field ${name}`);
  const expected = typeof shape === "string" ? shape : kindOf(shape);
  if (kindOf(value) !== expected) throw invalidBody(`${name} must be of type ${expected}`);
  if (typeof shape === "string") return;
  if (Array.isArray(value)) {
    for (const element of value) check(element, (shape as readonly [Shape])[0], name);
    return;
  }
  const fields = new Map<string, Shape>(Object.entries(shape));
  for (const [field, inner] of Object.entries(value as object)) {
    const innerShape = fields.get(field);
    if (!innerShape) throw invalidBody(`json: unknown field ${JSON.stringify(field)}`);
    check(inner, innerShape, field);
  }
}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? "array" : typeof value;
}
