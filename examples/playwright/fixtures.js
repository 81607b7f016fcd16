import { test as base } from "@playwright/test";
import { openAccount } from "mcptest";

export const test = base.extend({
  workerAccount: [
    async ({}, use, { config, parallelIndex }) => {
      await use(await openAccount({ worker: config.workers > 1 ? parallelIndex + 1 : undefined }));
    },
    { scope: "worker" },
  ],
  mcptest: [
    async ({ workerAccount }, use, test) => {
      const turn = await workerAccount.beginTest();
      Object.assign(process.env, turn.variables);
      await use(workerAccount);
      await turn.end({ failed: test.status !== test.expectedStatus });
    },
    // Waiting for the turn is not on the test's clock.
    { timeout: 0 },
  ],
});
