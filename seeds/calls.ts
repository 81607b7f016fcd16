// Each reset runs the user's seeds to see whether they have changed, and must not pay for checking them. So a builder
// only notes how it was called, and `input/` checks that when the fixtures are made.

/** A symbol is copied by a spread, and left out of the manifest and of every digest. */
export const CALL = Symbol.for("mcptest.call");

export interface Call {
  readonly builder: string;
  readonly given: readonly unknown[];
  readonly failure?: unknown;
}

/** Marks an event that is to lie on the reference date. */
export const UNDATED = Symbol.for("mcptest.undated");

/** For a short form that cannot be turned into the fields which `input/` checks. */
export class WrongField extends Error {
  override readonly name = "WrongField";

  constructor(field: string, value: unknown, wanted: string) {
    super(`has a wrong \`${field}\`: it is ${describe(value)}. Write ${wanted}`);
  }
}

/**
 * The builder, which now notes its call in its result and never throws.
 * @param complete Fills in what the caller has left out. The note has the result.
 */
export function noting<B extends (...given: never[]) => object>(
  name: string,
  builder: B,
  complete = (given: unknown[]): unknown[] => given,
): B {
  return ((...written: never[]): object => {
    let given: unknown[] = written;
    try {
      given = complete(written);
      return { ...builder(...(given as never[])), [CALL]: { builder: name, given } };
    } catch (failure) {
      // Enough for a module that filters its seeds to keep this one, and get its error.
      return { kind: name, id: given[0], [CALL]: { builder: name, given, failure } };
    }
  }) as B;
}

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Unlike a list, a Date or a promise. */
export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return ["Object", "Module"].includes(tagOf(value));
}

export function describe(value: unknown): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (value === null || typeof value === "number" || typeof value === "boolean") return String(value);
  if (tagOf(value) === "Promise") return "a promise that lacks its `await`";
  if (ArrayBuffer.isView(value)) return "bytes";
  if (isObject(value)) return "an object";
  return Array.isArray(value) ? "a list" : `a ${typeof value === "object" ? tagOf(value) : typeof value}`;
}

/** A text cannot carry a note, so a helper that gives one checks its arguments at once. */
export function demand(helper: string, holds: boolean, value: unknown, wanted: string): void {
  if (!holds)
    throw new Error(`\`${helper}()\` has a wrong argument: it is ${describe(value)}. Write ${wanted}.`);
}
