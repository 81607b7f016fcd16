import { beforeAll, expect, test } from "vitest";
import { calendarOf, crlf, eventOf } from "./exports.js";
import { ODD_CARDS, ODD_ENTRY_FILES, ODD_EVENTS } from "./odd-entries.js";
import { generated } from "./support.js";

let all: Awaited<ReturnType<typeof generated>>;
beforeAll(async () => {
  all = await generated(ODD_ENTRY_FILES);
});

test.for(Object.entries({ ...ODD_EVENTS, ...ODD_CARDS }))(
  "%s",
  ([name, { has = [], lacks = [], ...wanted }]) => {
    const items = all.items.filter(({ path }) => path.startsWith(`${name}/`));
    expect(items.map((item) => item.expect)).toMatchObject([wanted.expect]);
    const entry = items[0]!.bytes.toString().replace(/BEGIN:VTIMEZONE[^]*END:VTIMEZONE|\r\n /g, "");
    expect(entry.split("\r\n")).toEqual(expect.arrayContaining([...has]));
    expect(lacks.filter((piece) => entry.includes(piece))).toEqual([]);
    expect(all.warnings.filter((warning) => warning.includes(`/${name}/`))).toEqual(
      wanted.warning ? [expect.stringMatching(wanted.warning)] : [],
    );
  },
);

test("a group lists its members that are in its address book, from whatever file", async () => {
  const card = (uid: string, ...lines: string[]) =>
    crlf("BEGIN:VCARD", "VERSION:4.0", `UID:${uid}`, "FN:A", ...lines, "END:VCARD");
  const members = ["urn:uuid:AA", "urn:uuid:bb", "urn:uuid:cc", "mailto:x@example.org"];
  const { items } = await generated({
    "contacts/a.vcf": card("club", "KIND:group", ...members.map((uri) => `MEMBER:${uri}`)) + card("aa"),
    "contacts/b.vcf": card("urn:uuid:bb") + card("apple", "X-ADDRESSBOOKSERVER-KIND:group"),
    "contacts/other/c.vcf": card("cc"),
  });
  expect(items.map(({ expect }) => expect.type === "contact" && expect.members)).toEqual([
    [items[1]!.id, items[2]!.id],
    undefined,
    undefined,
    [],
    undefined,
  ]);
});

test("an invitation to single dates has those that take place, whatever rule they carry", async () => {
  const date = (day: string, ...lines: string[]) =>
    eventOf(
      "a",
      `RECURRENCE-ID:202612${day}T090000Z`,
      `DTSTART:202612${day}T090000Z`,
      "RRULE:FREQ=WEEKLY",
      ...lines,
    );
  const { items } = await generated({
    "calendar/a.ics": calendarOf(...date("08", "STATUS:CANCELLED"), ...date("15")),
  });
  expect(items[0]?.expect).toMatchObject({
    status: "CONFIRMED",
    occurrences: [{ start: "2026-12-15T09:00:00Z" }],
    cancelled: [{ start: "2026-12-08T09:00:00Z" }],
  });
});
