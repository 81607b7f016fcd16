// The global set-up adds this to `setupFiles`, so that it also covers files that never use our `test`.
import { inject } from "vitest";
import { blankSecrets } from "./secrets.js";

blankSecrets(inject("mcptest")?.secrets);
