// The global set-up adds this to `setupFiles`, so that it also covers files that never use our `test`.
import { resolve } from "node:path";
import { inject } from "vitest";
import { addMatchers } from "./matchers.js";
import { blankSecrets } from "./secrets.js";

const run = inject("mcptest");
blankSecrets(run?.secrets);
addMatchers();
// For `openAccount()` outside a test, as in `beforeAll`.
if (run?.isParallel)
  process.env.MCPTEST_RUN_WORKER = `${process.env.VITEST_POOL_ID ?? ""}:${resolve(process.env.MCPTEST_CONFIG || run.root)}`;
