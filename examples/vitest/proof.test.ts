import { test } from "mcptest/vitest";
import { expect } from "vitest";
import { radicale } from "./clients.js";

test("deletes an event", async ({ mcptest }) => {
  await mcptest.prove("event", ({ path }) => radicale(mcptest, "GET", path));

  await radicale(mcptest, "DELETE", mcptest.manifest.get("timed-event").path);
  expect((await mcptest.verify()).changes).toHaveLength(1);
});
