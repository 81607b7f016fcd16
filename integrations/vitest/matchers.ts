import { expect } from "vitest";
import { mismatchOf, type ExpectedChange } from "../../core/changes/match.js";
import type { Account, ItemChange } from "../../index.js";

declare module "vitest" {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- As Vitest declares it.
  interface Matchers<T = any> {
    /** The account has these changes and no others. Await it, unless it is given the result of `changes()`. */
    toHaveChangedOnly(
      ...expected: (ExpectedChange | readonly ExpectedChange[])[]
    ): T extends readonly ItemChange[] ? void : Promise<void>;
  }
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
      if (typeof (Object(received) as Account).changes === "function") return received.changes().then(judge);
      throw new TypeError("toHaveChangedOnly needs the account, a person, or what `await changes()` gives.");
    },
  });
}
