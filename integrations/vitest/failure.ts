import type { TestError } from "vitest";

/** Adds a paragraph to an error that Vitest has yet to report. */
export function addToFailure(failure: Pick<TestError, "message" | "stack">, text: string): void {
  failure.message += `\n\n${text}`;
  // The JSON reporter prints only the stack, and the default one only the first of the errors that share a stack.
  failure.stack &&= failure.stack.replace(/(?=\n +at )|$/, () => `\n\n${text}`);
}
