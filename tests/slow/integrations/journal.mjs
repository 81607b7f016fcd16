// A Vitest set-up file that notes who has which account when. journal.py does the same for pytest.
import { appendFileSync } from "node:fs";
import { env } from "node:process";
import { afterEach, beforeEach } from "vitest";

const note = (event) => appendFileSync(env.JOURNAL, `${event} ${env.VITEST_POOL_ID} ${env.MCPTEST_USER}\n`);

beforeEach(() => note("enter"));
afterEach(() => note("leave"));
