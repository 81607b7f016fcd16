// Every test finds the account whole, and leaves it damaged.
import { test } from "mcptest/vitest";
import { expect } from "vitest";
import { joplin, radicale } from "./clients.js";

test.for(["weekly-event", "timed-event"])("reads %s, then deletes the calendar", async (id, { mcptest }) => {
  const { path, uid } = mcptest.manifest.get(id, "event");
  expect((await mcptest.verify()).changes).toEqual([]);
  expect(await (await radicale(mcptest, "GET", path)).text()).toContain(uid);

  await radicale(mcptest, "DELETE", "calendar-test/");
  await expect(radicale(mcptest, "GET", path)).rejects.toThrow("404");
});

test.concurrent.for(["First", "Second"])("overwrites a note with %s", async (text, { mcptest }) => {
  const { uid } = mcptest.manifest.get("plain-note", "note");
  const { body } = mcptest.manifest.expect("plain-note", "note");
  expect((await mcptest.verify()).changes).toEqual([]);
  expect(await (await joplin(mcptest, "GET", uid)).json()).toMatchObject({ body });

  await joplin(mcptest, "PUT", uid, { body: text });
  expect(await (await joplin(mcptest, "GET", uid)).json()).toMatchObject({ body: text });
});
