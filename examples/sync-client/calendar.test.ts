import { only, test as base, withItems } from "mcptest/vitest";
import { describe, expect } from "vitest";
import { CalendarSync } from "./calendar.js";

const test = base.extend("client", ({ mcptest }) => {
  const { calendarUrl, password } = mcptest.connection.radicale;
  return new CalendarSync(calendarUrl, mcptest.user, password);
});

describe("a calendar", { ...withItems([]), ...only("radicale") }, () => {
  test("the first sync of an empty account finds nothing and writes nothing", async ({ mcptest, client }) => {
    await client.sync();
    expect(client.events.size).toBe(0);
    await expect(mcptest).toHaveChangedOnly();
  });

  test("a conflict keeps both sides", async ({ mcptest, client }) => {
    const dentist = await mcptest.add.event({ summary: "Dentist", alarmMinutesBefore: 15 });
    await client.sync();
    await mcptest.change(dentist, { location: "Room 2" });

    await client.rename(dentist.url, "Doctor");

    expect((await mcptest.read(dentist)).expect).toMatchObject({ summary: "Doctor", location: "Room 2" });
    await expect(mcptest).toHaveChangedOnly({ item: dentist, fields: ["summary"] });
  });

  test("an expired token hides no deletion", async ({ mcptest, client }) => {
    const [kept, cancelled] = [await mcptest.add.event(), await mcptest.add.event()];
    await client.sync();
    await mcptest.remove(cancelled);
    await mcptest.expireSyncToken(mcptest.connection.radicale.calendarUrl);

    await client.sync();

    expect([...client.events.keys()]).toEqual([kept.url]);
  });
});
