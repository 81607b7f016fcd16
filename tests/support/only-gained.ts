// An edit of a shared file may add to it. What was there has to keep its bytes and its meaning.
import { parse, type ParseError } from "jsonc-parser";
import { expect } from "vitest";

/** @param overriding Matches a line that would take the place of one of the original's. */
export function expectOnlyNewLines(original: string, edited: string, overriding: RegExp): void {
  const [before, after] = [original.split(/\r?\n/), edited.split(/\r?\n/)];
  expect(missingFrom(edited, original), edited).toEqual([]);
  expect(missingFrom(after, before), edited).toEqual([]);
  expect(after.filter((line) => overriding.test(line))).toEqual(
    before.filter((line) => overriding.test(line)),
  );
}

/** For JSON with comments, read as Latin-1. */
export function expectOnlyNewKeys(original: string, edited: string): void {
  expect(missingFrom(edited, original), edited).toEqual([]);
  expect(valueOf(edited), edited).toMatchObject(valueOf(original));
}

function valueOf(json: string): object {
  const errors: ParseError[] = [];
  const value = parse(json.replace(/^\xef\xbb\xbf/, ""), errors);
  expect(errors, json).toEqual([]);
  return value;
}

/** The rest of `wanted`, from the first part that does not follow in order. */
function missingFrom(parts: Iterable<string>, wanted: Iterable<string>): string[] {
  const left = [...wanted];
  for (const part of parts) if (part === left[0]) left.shift();
  return left;
}
