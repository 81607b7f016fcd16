// Every test finds the account whole, and leaves it damaged.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "mcptest/vitest";
import { expect } from "vitest";

test.for(["text-pdf", "scanned-pdf"])("downloads %s, then deletes its folder", async (id, { mcptest }) => {
  const { path, size } = mcptest.manifest.get(id);
  expect((await mcptest.verify()).changes).toEqual([]);
  expect((await (await mcptest.fetch("ocis", path)).arrayBuffer()).byteLength).toBe(size);

  await mcptest.fetch("ocis", "testdata/documents", { method: "DELETE" });
  expect((await mcptest.fetch("ocis", path)).status).toBe(404);
});

test.for(["welcome-mail", "reply-mail"])("reads %s, then deletes all mail", async (id, { mcptest }) => {
  const { root } = mcptest.connection.mail;
  const { messageId } = mcptest.manifest.expect(id, "mail");
  expect((await mcptest.verify()).changes).toEqual([]);
  expect(await readFile(new URL(mcptest.urlOf(id)), "latin1")).toContain(messageId);

  await rm(join(root, "mcp-test-mail"), { recursive: true });
  expect((await mcptest.verify()).ok).toBe(false);
});
