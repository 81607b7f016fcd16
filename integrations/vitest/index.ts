// One module serves the test files and the config's `globalSetup: "mcptest/vitest"`.
export { setup } from "./global-setup.js";
export { readOnly, test } from "./test.js";
