// Every test finds the account whole, and leaves it damaged.
import { test } from "mcptest/vitest";
import { expect } from "vitest";

test.for(["weekly-event", "timed-event"])("reads %s, then deletes the calendar", async (id, { mcptest }) => {
  const { path, uid } = mcptest.manifest.get(id, "event");
  expect((await mcptest.verify()).changes).toEqual([]);
  expect(await (await mcptest.fetch("radicale", path)).text()).toContain(uid);

  await mcptest.fetch("radicale", "calendar-test/", { method: "DELETE" });
  expect((await mcptest.fetch("radicale", path)).status).toBe(404);
});

test.concurrent.for(["First", "Second"])("overwrites a note with %s", async (text, { mcptest }) => {
  const { uid } = mcptest.manifest.get("plain-note", "note");
  const { body } = mcptest.manifest.expect("plain-note", "note");
  expect((await mcptest.verify()).changes).toEqual([]);
  expect(await (await mcptest.fetch("joplin", `notes/${uid}?fields=body`)).json()).toMatchObject({ body });

  await mcptest.fetch("joplin", `notes/${uid}`, { method: "PUT", body: JSON.stringify({ body: text }) });
  expect(await (await mcptest.fetch("joplin", `notes/${uid}?fields=body`)).json()).toMatchObject({
    body: text,
  });
});
