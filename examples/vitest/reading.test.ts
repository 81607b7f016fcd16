import { readOnly, test } from "mcptest/vitest";
import { expect } from "vitest";
import { ocis } from "./clients.js";

test("reads a text file", readOnly, async ({ mcptest }) => {
  const response = await ocis(mcptest, "GET", mcptest.manifest.get("plain-text").path);
  expect(await response.text()).toBe(mcptest.manifest.expect("plain-text", "text").text);
});
