import { only, test } from "mcptest/vitest";
import { expect } from "vitest";
import { download } from "./download.js";

test("a download never gives a part as the whole, and gives up", only("ocis"), async ({ mcptest }) => {
  const { url } = await mcptest.add.file("a.txt", "Hello");
  await mcptest.fault({ backend: "ocis", truncate: 2 });

  await expect(download(url, mcptest.user, mcptest.connection.ocis.password)).rejects.toThrow();

  expect(await mcptest.requests()).toHaveLength(3);
});
