// One module serves the test files and the config's `globalSetup: "mcptest/vitest"`.
export { setup } from "./global-setup.js";
export type {} from "./matchers.js";
export { only, readOnly, withItems } from "./options.js";
export { test } from "./test.js";
