import { expect } from "vitest";
import { mismatchOf, type ExpectedChange } from "../../core/changes/match.js";
import type { Account, ItemChange } from "../../index.js";

declare module "vitest" {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- As Vitest declares it.
  interface Matchers<T = any> {
    /** The account has these changes and no others. Await it, unless it is given the result of `changes()`. */
    toHaveChangedOnly(
      ...expected: (ExpectedChange | readonly ExpectedChange[])[]
    ): T extends readonly ItemChange[] ? undefined : Promise<void>;
  }
}

let pending: Promise<unknown> = Promise.resolve();

/** A matcher that the test has not awaited must still judge this test's changes, and not the next one's. */
export function matchersSettled(): Promise<unknown> {
  return pending;
}

export function addMatchers(): void {
  expect.extend({
    toHaveChangedOnly(
      received: Pick<Account, "changes"> | ItemChange[],
      ...expected: (ExpectedChange | readonly ExpectedChange[])[]
    ) {
      const judge = (changes: readonly ItemChange[]): { pass: boolean; message: () => string } => {
        const mismatch = mismatchOf(changes, expected.flat(), (actual, wanted) =>
          this.equals(actual, wanted),
        );
        return {
          pass: mismatch === undefined,
          message: () => mismatch ?? "The account has just these changes.",
        };
      };
      if (Array.isArray(received)) return judge(received);
      if (typeof (Object(received) as Account).changes !== "function")
        throw new TypeError(
          "toHaveChangedOnly needs the account, a person, or what `await changes()` gives.",
        );
      const changes = received.changes();
      pending = Promise.allSettled([pending, changes]).then(() => undefined);
      return changes.then(judge);
    },
  });
}
