import { symlink, truncate } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { ALL_OFF, Project } from "../support/project.js";
import { CALENDAR, calendarOf, CONTACTS, crlf, eventOf, MAIL, shortZone } from "./exports.js";
import { generated, projectWith } from "./support.js";

describe("a file that cannot be seeded", () => {
  const twice = (summary: string) => eventOf("a", "DTSTART:20260101T100000Z", `SUMMARY:${summary}`);
  const BAD: Record<string, [string | Buffer, RegExp]> = {
    "calendar/cut.ics": [
      CALENDAR.slice(0, CALENDAR.indexOf("END:VTODO")),
      /no END for the VTODO that begins in line \d+/,
    ],
    "calendar/page.ics": ["<!doctype html>", /does not have BEGIN:VCALENDAR in line 1/],
    "calendar/february.ics": [
      calendarOf(...eventOf("f", "DTSTART:20260230T100000Z")),
      /line 6 .*DTSTART is "20260230T100000Z"/,
    ],
    "calendar/never.ics": [
      calendarOf(...eventOf("n", "DTSTART:20260101T100000Z", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")),
      /RRULE gives no date/,
    ],
    "calendar/mixed.ics": [
      calendarOf(...eventOf("m", "DTSTART:20260105T100000Z", "RRULE:FREQ=MONTHLY;BYDAY=1MO,FR")),
      /mixes numbered and plain weekdays/,
    ],
    "calendar/far.ics": [
      calendarOf(...eventOf("l", "DTSTART:20260101T100000Z", "RRULE:FREQ=HOURLY;UNTIL=20991231T080000Z")),
      /line 6 .*RRULE has more than 10000 dates/,
    ],
    "contacts/twins/a.vcf": [
      CONTACTS + CONTACTS.replace("Ida Lind", "Ida Berg"),
      /two different items with the UID ida/,
    ],
    "calendar/zone.ics": [
      calendarOf(...shortZone("Odd"), ...eventOf("z", "DTSTART;TZID=Odd:20260101T100000")).replace(
        "YEARLY;BYMONTH=10;BYDAY=-1SU",
        "DAILY;BYMONTH=2;BYMONTHDAY=30",
      ),
      /time zone "Odd" has a rule that is not yearly/,
    ],
    "calendar/twins.ics": [
      calendarOf(...twice("A"), ...twice("B")),
      /line 6 .*line 11 has another entry with its UID/,
    ],
    "contacts/latin.vcf": [
      Buffer.from(crlf("BEGIN:VCARD", "FN:J\xf6rg", "END:VCARD"), "latin1"),
      /not UTF-8 in line 2/,
    ],
    "contacts/z.vcf": [
      CONTACTS.replace("Ida Lind", "Ida Berg"),
      /another item with the UID ida than contacts\/a.vcf/,
    ],
    "mail/INBOX/a.eml": [MAIL, /must lie in mail\/ACCOUNT\/FOLDER/],
    "notes/loose.md": ["x", /must lie in a folder/],
  };
  const files = {
    "contacts/a.vcf": CONTACTS,
    ...Object.fromEntries(Object.entries(BAD).map(([name, [content]]) => [name, content])),
  };

  test("is named with its cause, together with all others, and nothing is generated", async () => {
    await using project = await projectWith(files);
    const { code, stderr } = await project.run("generate");
    expect(code).toBe(1);
    for (const [name, [, cause]] of Object.entries(BAD))
      expect(
        stderr.split("\n").find((line) => line.startsWith(`  ${name} `)),
        name,
      ).toMatch(cause);
    await expect(project.read("output/manifest.json")).rejects.toThrow("ENOENT");
  });

  test("can be switched off", async () => {
    const { items } = await generated(files, Object.keys(BAD));
    expect(items.map(({ source }) => source)).toEqual(Array(3).fill("contacts/a.vcf"));
  });

  test("is refused unread if it is too large or a symlink", async () => {
    await using project = await projectWith({ "files/huge.iso": "" });
    await truncate(project.path("data/files/huge.iso"), 2 ** 36);
    await symlink(project.path("mcptest.yaml"), project.path("data/files/link"));
    const { stderr } = await project.run("generate");
    expect(stderr).toMatch(
      /files\/huge.iso is larger than the limit of 100 MiB.*\n.*files\/link is a symlink/,
    );
  });
});

test("a calendar and an address book of one name are refused", async () => {
  await using project = await projectWith({
    "calendar/work/a.ics": CALENDAR,
    "contacts/work/a.vcf": CONTACTS,
  });
  const { code, stderr } = await project.run("generate");
  expect([code, stderr]).toEqual([1, expect.stringContaining('both named "work"')]);
});

test.for(["output/fixtures/mine", "maildir/mine", "."])(
  "an include folder at %s, which overlaps ours, is refused and left whole",
  async (include) => {
    await using project = await Project.create(
      { ...ALL_OFF, mail: { root: "maildir" }, include },
      { generated: false },
    );
    await project.write(`${include}/files/a.txt`, "mine");
    const { code, stderr } = await project.run("recreate");
    expect([code, await project.read(`${include}/files/a.txt`)]).toEqual([3, "mine"]);
    expect(stderr).toMatch(/`include`/);
  },
);
