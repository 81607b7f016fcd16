// Every test finds the account whole, and leaves it damaged.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "mcptest/vitest";
import { expect } from "vitest";
import { ocis } from "./clients.js";

test.for(["text-pdf", "scanned-pdf"])("downloads %s, then deletes its folder", async (id, { mcptest }) => {
  const { path, size } = mcptest.manifest.get(id);
  expect((await mcptest.verify()).changes).toEqual([]);
  expect((await (await ocis(mcptest, "GET", path)).arrayBuffer()).byteLength).toBe(size);

  await ocis(mcptest, "DELETE", "testdata/documents");
  await expect(ocis(mcptest, "GET", path)).rejects.toThrow("404");
});

test.for(["welcome-mail", "reply-mail"])("reads %s, then deletes all mail", async (id, { mcptest }) => {
  const { root } = mcptest.connection.mail;
  const { messageId } = mcptest.manifest.expect(id, "mail");
  expect((await mcptest.verify()).changes).toEqual([]);
  expect(await readFile(join(root, mcptest.manifest.get(id).path), "latin1")).toContain(messageId);

  await rm(join(root, "mcp-test-mail"), { recursive: true });
  expect((await mcptest.verify()).ok).toBe(false);
});
