import { only, test } from "mcptest/vitest";
import { expect } from "vitest";
import { download } from "./download.js";

test("a download waits for Retry-After", only("ocis"), async ({ mcptest }) => {
  const { url } = await mcptest.add.file("a.txt", "Hello");
  await mcptest.fault({ backend: "ocis", status: 429, retryAfter: 1, times: 1 });

  expect(await download(url, mcptest.user, mcptest.connection.ocis.password)).toBe("Hello");

  const [first, second] = await mcptest.requests();
  expect(second.startedAt - first.startedAt).toBeGreaterThanOrEqual(1000);
});
