import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { openAccount } from "mcptest";

const account = await openAccount();
let turn;

beforeEach(async () => {
  turn = await account.beginTest();
  Object.assign(process.env, turn.variables);
});
afterEach(() => turn?.end());

for (const round of ["once", "again"]) {
  test(`deletes a mail ${round}`, async () => {
    await rm(join(account.connection.mail.root, account.manifest.get("welcome-mail").path));
    assert.equal((await account.verify()).changes.length, 1);
  });
}
