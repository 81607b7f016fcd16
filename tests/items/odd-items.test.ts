// Calls on items that a client has moved or rewritten, or that are unusual.
import { rename } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import type { ItemRef } from "../../dist/index.js";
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

describe("after a client's move, the test's own write is no change, and the move stays one", () => {
  test("of a note", async () => {
    const { account, clients } = world;
    const note = await account.add.note({ title: "Offer", notebook: "Here" });
    const { notebookUid } = await account.add.note({ notebook: "There" });
    await clients.joplin.must("PUT", `notes/${note.uid}`, JSON.stringify({ parent_id: notebookUid }));
    await account.change(note, { body: "New" });
    expect(await briefly()).toEqual(["moved note Here/Offer > There/Offer"]);
  });

  test.each([
    ["ocis", "file", { content: "New" }],
    ["radicale", "event", { location: "New" }],
  ] as const)("in %s", async (backend, kind, fields) => {
    const { account } = world;
    const { path, url } = await account.add[kind]();
    await account.fetch(backend, path, { method: "MOVE", headers: { destination: `${url}2` } });
    const [move] = (await account.changes()) as ItemRef[];
    await account.change(move!, fields);
    expect(await briefly()).toEqual([`moved ${kind} ${path} > ${path}2`]);
    await account.remove(move!);
    expect(await briefly()).toEqual([]);
  });

  test("of a mail that is read", async () => {
    const { account } = world;
    const seeded = account.manifest.ofKind("mail").find(({ path }) => path.endsWith(":2,"))!;
    const file = fileURLToPath(account.urlOf(seeded));
    await rename(file, `${file}S`);
    const seen = (await account.stored("mail")).find(({ path }) => path === `${seeded.path}S`)!;
    expect(seen.id).toBe(seeded.id);
    await account.remove(seen);
    expect(await briefly()).toEqual([]);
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

test("another account's item is an error, although this account has one at its path", async () => {
  const colleague = world.account.person("colleague");
  const invitation = await colleague.invite();
  await expect(world.account.remove(invitation.original)).rejects.toThrow(/another account/);
  await expect(colleague.read(invitation)).rejects.toThrow(/another account/);
  expect((await world.account.read(invitation)).etag).toBe(invitation.etag);
});

test("fetch takes a name that begins with a question mark, and a query after a slash", async () => {
  const { account } = world;
  const file = await account.add.file("up/?.txt", "Hello");
  expect(await (await account.fetch("ocis", file.path)).text()).toBe("Hello");
  expect((await account.fetch("joplin", "notes/?fields=id")).status).toBe(200);
  await expect(account.fetch("ocis", "up?/../../other")).rejects.toThrow(/could lead out/);
});

test("a file that the test moves keeps its id, by which a sync client knows a rename", async () => {
  const { account } = world;
  const idAt = async (path: string) =>
    (await account.fetch("ocis", path, { method: "HEAD" })).headers.get("oc-fileid");
  const file = await account.add.file("a.txt", { content: "One", modified: "2020-01-02T03:04:05Z" });
  const id = await idAt("a.txt");
  expect(id).toContain("!");
  expect(await account.change(file, { path: "new/b.txt" })).toMatchObject({ modified: file.modified });
  expect(await idAt("new/b.txt")).toBe(id);
  await account.change(file, { path: "c.txt", content: "Two" });
  expect([await idAt("c.txt"), (await account.read(file)).bytes.toString()]).toEqual([id, "Two"]);
  expect(await briefly()).toEqual([]);
});
