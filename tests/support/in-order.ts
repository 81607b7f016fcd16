import { expect } from "vitest";

/** Matches a list of one text that holds the passages in this order, however it is spaced. */
export function inOrder(passages: string[]): unknown[] {
  const escaped = passages.map((passage) =>
    passage.replace(/[^\p{L}\d\s]/gu, "\\$&").replace(/\s+/g, "\\s+"),
  );
  return passages.length === 0 ? [] : [expect.stringMatching(new RegExp(escaped.join("[^]*")))];
}
