import { test } from "mcptest/vitest";
import { expect } from "vitest";

test("deletes an event", async ({ mcptest }) => {
  await mcptest.prove("event", ({ path }) => mcptest.fetch("radicale", path));

  await mcptest.fetch("radicale", mcptest.manifest.get("timed-event").path, { method: "DELETE" });
  await expect(mcptest).toHaveChangedOnly({ id: "timed-event", action: "deleted" });
});
