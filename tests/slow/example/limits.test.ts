// The example server's caps on mail, calendars, contacts and notes, which `check` does not reach.
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { card, event } from "../../support/clients.js";
import { startProxy } from "../../support/scripted-proxy.js";
import { INBOX, notice, range, startSeeded } from "./seeded.js";
import { EXAMPLE, startServer } from "./server.js";

const seeded = await startSeeded("radicale", "joplin", "mail");
const { account, clients, config, deliver, server } = seeded;
afterEach(() => server.configure());
afterAll(() => seeded[Symbol.asyncDispose]());

test("the time limits, which other tests change, are those of the README", async () => {
  const { accountOf } = await import(join(EXAMPLE, "dist/config.js"));
  expect(accountOf({}, "test").limits).toMatchObject({
    fileSearchSeconds: 20,
    mailSeconds: 120,
    parseSeconds: 12,
  });
});

describe("mail", () => {
  test("a search reads the newest 2,000 messages, and goes on where its notice says", async () => {
    await server.configure({ limits: { mailSeconds: 600 } });
    const messages = range(2001).map((index) => [
      `${1_700_000_000 + index}.m:2,`,
      `Subject: ${[0, 1, 2000].includes(index) ? "needle" : "hay"} ${index}\n\n`,
    ]);
    const search = { ...(await deliver("Many", Object.fromEntries(messages))), query: "needle" };

    expect(await server.json("mail/search_messages", search)).toMatchObject({
      items: [{ subject: "needle 2000" }, { subject: "needle 1" }],
      notices: notice(
        /^Truncated at 2000 messages, with 1 not read. Narrow.*`after` set to "own\/Many\/1700000001.m"/,
      ),
    });
    expect(
      await server.json("mail/search_messages", { ...search, after: "own/Many/1700000001.m" }),
    ).toMatchObject({
      items: [{ subject: "needle 0" }],
      notices: [],
    });
  });

  test("paging gets past a message that two folders hold under one name", async () => {
    for (const folder of ["A", "B"]) await deliver(folder, { "2000000000.copy": "Subject: Copy\n\n" });
    const list = (after?: string) => server.json("mail/list_messages", { account: "own", limit: 1, after });
    const cursorIn = ({ notices }: { notices: string[] }) => /set to "(.*)"/.exec(notices[0]!)![1];
    const second = await list(cursorIn(await list()));
    expect(second.items).toMatchObject([{ folder: "B" }]);
    expect((await list(cursorIn(second))).items).not.toMatchObject([{ subject: "Copy" }]);
  });

  test("a list that is cut at its limit says so", async () => {
    const { items, notices } = await server.json("mail/list_messages", { ...INBOX, limit: 3 });
    expect([items.length, notices]).toEqual([3, notice(/^Truncated at the `limit` of 3/)]);
  });

  test("a message that cannot be parsed does not end a search", async () => {
    const mailbox = await deliver("Broken", {
      "1700000001.a": "Subject: needle\n\n",
      "1700000002.b": `Subject: ${"x".repeat(3 * 2 ** 20)}\n\n`,
    });
    expect(await server.json("mail/search_messages", { ...mailbox, query: "needle" })).toMatchObject({
      items: [{ id: "1700000001.a" }],
      notices: notice(/^Left out 1700000002.b/),
    });
  });

  test("a message that hangs the parser blocks no other call, and neither time limit loses the hits", async () => {
    await using hanging = await startServer(config, { fault: "hang-on-x-unknown" });
    const mailbox = await deliver("Hanging", {
      "1700000001.older": "Subject: Older\n\n",
      "1700000002.hangs": "Content-Type: text/plain; charset=x-unknown\n\n",
      "1700000003.newer": "Subject: Newer\n\n",
    });
    const read = () => hanging.json("mail/read_message", { ...mailbox, id: "1700000001.older" });
    const listWithin = async (limits: object) => {
      // Starts both threads, so that the short limit is spent on the hang alone.
      await hanging.configure();
      await Promise.all(range(6).map(read));
      await hanging.configure({ limits });
      return hanging.json("mail/list_messages", mailbox);
    };

    expect(await listWithin({ messageSeconds: 5 })).toMatchObject({
      items: [{ subject: "Newer" }, { subject: "Older" }],
      notices: notice(/^Left out 1700000002.hangs.*5 s/),
    });
    expect(await listWithin({ mailSeconds: 5 })).toMatchObject({
      items: [{ subject: "Newer" }],
      notices: notice(/^Truncated at 5 s, with 2 not read. Narrow/),
    });

    await hanging.configure({ limits: { messageSeconds: 3600 } });
    const stuck = hanging.call("mail/read_message", { ...mailbox, id: "1700000002.hangs" }).catch(String);
    for (let round = 0; round < 3; round++)
      expect(await Promise.race([stuck, read()])).toMatchObject({ subject: "Older" });
  });
});

describe("calendar and contacts", () => {
  const calendar = "/mcptest/many/";

  beforeAll(async () => {
    const entries = (type: string, count: number) =>
      range(count).map((index) =>
        /BEGIN:VEVENT.*END:VEVENT\r\n/s
          .exec(event(`${type}${index}`, index < 30 ? "needle pin" : "needle"))![0]
          .replaceAll("VEVENT", type),
      );
    const daily = event("daily", "Daily").replace("DTSTART:20261208", "RRULE:FREQ=DAILY\r\nDTSTART:20300101");
    const all = [...entries("VEVENT", 31), ...entries("VTODO", 301)].join("");
    await clients.radicale.must("PUT", "many/", daily.replace("BEGIN:VEVENT", `${all}$&`));
    const cards = range(300).map((index) => card(`card${index}`));
    await clients.radicale.must("PUT", "people/", cards.join(""), { "content-type": "text/vcard" });
  });

  test("a search with no time span finds the one date of a series that was renamed", async () => {
    const series = event("standup", "Standup").replace("END:VEVENT", "RRULE:FREQ=WEEKLY\r\n$&");
    const renamed = /BEGIN:VEVENT.*END:VEVENT\r\n/s
      .exec(event("standup", "Retrospective"))![0]
      .replace(/DTSTART(.*\r\n)/, "$&RECURRENCE-ID$1");
    await clients.radicale.must(
      "PUT",
      "calendar-test/standup.ics",
      series.replace("END:VCALENDAR", `${renamed}$&`),
    );
    const { items } = await server.json("calendar/search_events", { query: "Retrospective" });
    expect(items).toMatchObject([{ title: "Retrospective" }]);
  });

  test("a series is expanded to 300 events at most", async () => {
    const list = (end: string) => server.json("calendar/list_events", { calendar, start: "2030-01-01", end });
    const [whole, cut] = [await list("2030-10-28"), await list("2030-10-29")];
    expect(whole).toMatchObject({
      items: { length: 300, 299: { start: "2030-10-27T10:00:00Z" } },
      notices: [],
    });
    expect(cut).toEqual({ items: whole.items, notices: notice(/^Truncated at 300 of 301 events. Narrow/) });
  });

  test("a list has 300 tasks at most", async () => {
    expect(await server.json("calendar/list_tasks", { calendar })).toMatchObject({
      items: { length: 300 },
      notices: notice(/^Truncated at 300 of 301 tasks. Narrow/),
    });
  });

  test.for(["events", "tasks"])("a search has 30 %s at most", async (kind) => {
    const search = (query: string) => server.json(`calendar/search_${kind}`, { calendar, query });
    expect(await search("needle")).toMatchObject({
      items: { length: 30 },
      notices: notice(/^Truncated at 30 of .*more words/),
    });
    expect(await search("needle pin")).toMatchObject({ items: { length: 30 }, notices: [] });
  });

  test.for(["calendar/list_tasks", "contacts/list_contacts"] as const)(
    "%s stops parsing in time",
    async (tool) => {
      await server.configure({ limits: { parseSeconds: 0.001 } });
      const { items, notices } = await server.json(tool);
      expect(items.length).toBeLessThan(300);
      expect(notices).toEqual(notice(/^Truncated at 0.001 s of parsing.*Narrow/));
    },
  );
});

test("a search of notes takes 50 pages at most", async () => {
  const { url, token } = account.connection.joplin;
  await using proxy = await startProxy(url);
  const { items } = (
    await clients.joplin.must(
      "GET",
      "notes?limit=2&fields=id,title,parent_id,is_todo,todo_due,todo_completed",
    )
  ).json;
  proxy.fault = () => ({ status: 200, body: JSON.stringify({ items, has_more: true }) });
  await server.configure({ joplin_data_api: { mcptest: { url: proxy.url, token } } });

  expect(await server.json("notes/search_notes", { query: "e*" })).toMatchObject({
    items: { length: 100 },
    notices: notice(/^Truncated at 50 pages.*Narrow/),
  });
  expect(proxy.requests.map((line) => Number(/page=(\d+)/.exec(line)![1]) - 1)).toEqual(range(50));
});
