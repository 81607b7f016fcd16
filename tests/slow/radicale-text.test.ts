// After seeding, an item's `expect` holds for what Radicale stores, or the item is not there.
import ICAL from "ical.js";
import { expect, test } from "vitest";
import { calendarOf, crlf, eventOf } from "../own-data/exports.js";
import { ALL_OFF, Project } from "../support/project.js";
import { clientsOf } from "../support/read-back.js";
import { startRadicale } from "../support/servers.js";
import { debianRadicale, pinnedRadicale } from "../support/tools.js";

const START = "DTSTART:20270701T120000Z";
const TEXT = "Lunch, then review; in C:\\temp";
const RECORD = ".mcptest/accounts/mcptest/radicale.json";

test.for([
  ["the pinned Radicale", pinnedRadicale],
  ["Debian's Radicale", debianRadicale],
] as const)(
  "%s keeps text that an export left unescaped, and times that it words anew",
  async ([, program]) => {
    await using server = await startRadicale({ program: await program() });
    await using project = await Project.create({ ...ALL_OFF, radicale: server.config, include: "data" });
    const textIn = (...names: string[]) => names.map((name) => `${name}:${TEXT}`);
    const entries = [
      ...eventOf("lunch", START, ...textIn("SUMMARY", "LOCATION", "DESCRIPTION"), "CATEGORIES:a;b,c,"),
      ...eventOf(
        "utc",
        "DTSTART;TZID=UTC:20270701T120000",
        "RRULE:FREQ=DAILY;COUNT=3",
        "EXDATE;VALUE=DATE:20270702",
      ),
    ];
    await project.write("data/calendar/work.ics", calendarOf(...entries));
    const card = ["VERSION:3.0", "UID:ida", ...textIn("FN", "TITLE", "NOTE"), "ORG:Korn, Sons", "TEL:1,2"];
    await project.write("data/contacts/phone.vcf", crlf("BEGIN:VCARD", ...card, "END:VCARD"));
    expect((await project.must("recreate")).warnings).toEqual([]);

    const account = await project.open();
    const stored = async (id: string, names: string[]) => {
      const { text } = await clientsOf(account).radicale.must("GET", account.manifest.get(id).path);
      const root = ICAL.Component.fromString(text);
      return names.map((name) => (root.getFirstSubcomponent("vevent") ?? root).getFirstPropertyValue(name));
    };
    // This parser leaves a vCard's escaped semicolon as it is.
    const inCard = expect.stringMatching(/^Lunch, then review\\?; in C:\\temp$/);
    expect(await stored("calendar/work.ics/lunch", ["summary", "location", "description"])).toEqual([
      TEXT,
      TEXT,
      TEXT,
    ]);
    expect(await stored("contacts/phone.vcf/ida", ["fn", "title", "note", "org"])).toEqual([
      inCard,
      inCard,
      inCard,
      "Korn, Sons",
    ]);
    expect(account.manifest.get("calendar/work.ics/lunch").expect).toMatchObject({
      summary: TEXT,
      categories: ["a;b", "c"],
    });
    expect(account.manifest.get("contacts/phone.vcf/ida").expect).toMatchObject({
      fullName: TEXT,
      phones: ["1,2"],
    });
  },
);

test("an item that Radicale alters against its expect is an error and is removed, also if 0.1.0 had kept it", async () => {
  await using server = await startRadicale();
  await using project = await Project.create({ ...ALL_OFF, radicale: server.config, include: "data" });
  // Radicale takes the blank for one that Outlook has left after a zone's name.
  await project.write("data/calendar/odd.ics", calendarOf(...eventOf("odd", START, "SUMMARY:TZID=a :b")));
  const expectRemoved = async (command: string) => {
    const { code, stderr } = await project.run(command);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("odd.ics/odd: it is stored with another SUMMARY"),
    ]);
    const home = clientsOf(await project.open()).radicale;
    expect((await home.send("GET", "calendar-test/odd.ics")).status).toBe(404);
    return home;
  };
  const home = await expectRemoved("recreate");
  expect((await project.run("verify")).code).toBe(2);

  const { manifest } = await project.open();
  const item = manifest.get("calendar/odd.ics/odd");
  const etag = (await home.must("PUT", item.path, await manifest.read(item))).headers.etag!;
  const record = JSON.parse(await project.read(RECORD));
  const altered = { properties: ["SUMMARY"], sha256: JSON.parse(etag) };
  record.evidence.collections["calendar-test"].items["odd.ics"] = { sha256: item.sha256, etag, altered };
  await project.write(RECORD, JSON.stringify(record));
  await expectRemoved("reset");
});
