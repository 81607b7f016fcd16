import { readOnly, test } from "mcptest/vitest";
import { expect } from "vitest";

test("reads a text file", readOnly, async ({ mcptest }) => {
  const response = await mcptest.fetch("ocis", mcptest.manifest.get("plain-text").path);
  expect(await response.text()).toBe(mcptest.manifest.expect("plain-text", "text").text);
});
