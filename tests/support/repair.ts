import { expect } from "vitest";
import type { Account } from "../../dist/index.js";
import { changesOf } from "./project.js";
import type { Snapshot } from "./read-back.js";

/** After some damage: verify lists these changes, reset makes the same, and all reads as it did. */
export async function expectRepair(
  account: Account,
  changes: string[],
  read: () => Promise<Snapshot>,
  seeded: Snapshot,
) {
  const found = await account.verify();
  expect(changesOf(found)).toEqual(changes.toSorted());
  expect(found.ok).toBe(false);
  expect(changesOf(await account.reset())).toEqual(changes.toSorted());
  expect(await read()).toEqual(seeded);
  expect(await account.verify()).toMatchObject({ ok: true, changes: [] });
}
