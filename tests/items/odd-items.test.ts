// Calls on items that a client has moved or rewritten, or that are unusual.
import { describe, expect, test } from "vitest";
import { accountForEachTest, brief, unfolded } from "./support.js";

const world = accountForEachTest({ people: ["colleague"] });
const briefly = async () => brief(await world.account.changes());

async function rewrite({ path }: { path: string }, change: (text: string) => string): Promise<void> {
  const { radicale } = world.clients;
  const before = unfolded((await radicale.must("GET", path)).text);
  expect(change(before)).not.toBe(before);
  await radicale.must("PUT", path, change(before));
}

describe("a client's rewrite", () => {
  const ALARM = /BEGIN:VALARM[^]*END:VALARM\r\n/;

  test("is no change where only the order differs", async () => {
    const { account } = world;
    const attendees = ["a@x.example", "b@x.example"];
    const event = await account.add.event({ categories: ["a", "b"], attendees, alarmMinutesBefore: 5 });
    await rewrite(event, (text) => text.replace(ALARM, (one) => one + one.replace("PT5M", "PT9M")));
    const card = await account.add.contact({
      emails: { home: "a@x.example", work: "b@x.example" },
      phones: { home: "+49 221 4710101", cell: "+49 171 3920034" },
    });
    const before = await briefly();
    expect(before).toEqual([`updated event ${event.path}: VALARM, alarmMinutesBefore`]);

    await rewrite(event, (text) =>
      text
        .replace(/(ATTENDEE.*\r\n)(ATTENDEE.*\r\n)/, "$2$1")
        .replace("CATEGORIES:a,b", "CATEGORIES:b,a")
        .replace(/PT[59]M/g, (time) => (time === "PT5M" ? "PT9M" : "PT5M")),
    );
    await rewrite(card, (text) => text.replace(/((EMAIL|TEL).*\r\n)(\2.*\r\n)/g, "$3$1"));
    expect(await briefly()).toEqual(before);
  });

  test("shows what else an alarm has lost beside its time", async () => {
    const event = await world.account.add.event({ alarmMinutesBefore: 5 });
    await rewrite(event, (text) => text.replace("PT5M", "PT9M"));
    expect(await briefly()).toEqual([`updated event ${event.path}: alarmMinutesBefore`]);
    await rewrite(event, (text) => text.replace("ACTION:DISPLAY", "ACTION:AUDIO"));
    expect(await briefly()).toEqual([`updated event ${event.path}: VALARM, alarmMinutesBefore`]);
  });
});

describe("a series in a zone that has no tz name", () => {
  async function seriesIn(tzid: string) {
    const repeat = { every: "month", count: 2 } as const;
    const event = await world.account.add.event({ start: "2027-03-10T11:00", repeat });
    await rewrite(event, (text) => text.replaceAll("Europe/Berlin", tzid));
    return event;
  }

  test("keeps its summer time when its length changes, and needs a zone for a new start", async () => {
    const event = await seriesIn("Office time (mcptest)");
    expect((await world.account.change(event, { minutes: 15 })).expect.occurrences).toEqual([
      { start: "2027-03-10T10:00:00Z", end: "2027-03-10T10:15:00Z" },
      { start: "2027-04-10T09:00:00Z", end: "2027-04-10T09:15:00Z" },
    ]);
    await expect(world.account.change(event, { start: "2027-03-11T10:00:00Z" })).rejects.toThrow(
      /`start`.*`zone` too/,
    );
  });

  test("shows the name as it is written, also where a tz name is part of it", async () => {
    const tzid = "/mcptest.example/1/Europe/Berlin";
    const { expect: key } = await world.account.read(await seriesIn(tzid));
    expect(key).toMatchObject({ timeZone: "Europe/Berlin", tzid });
  });
});

test("fetch takes a name that begins with a question mark, and a query after a slash", async () => {
  const { account } = world;
  const file = await account.add.file("up/?.txt", "Hello");
  expect(await (await account.fetch("ocis", file.path)).text()).toBe("Hello");
  expect((await account.fetch("joplin", "notes/?fields=id")).status).toBe(200);
  await expect(account.fetch("ocis", "up?/../../other")).rejects.toThrow(/could lead out/);
});
