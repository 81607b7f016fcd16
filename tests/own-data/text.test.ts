// What the import changes in an event or a card, so that it mails nobody and every server stores the same text.
import { expect, test } from "vitest";
import { line } from "../../generators/include/dav/content-lines.js";
import { escaped } from "../../generators/include/dav/escaping.js";
import { calendarOf, eventOf } from "./exports.js";
import { generated } from "./support.js";

test("every attendee and organizer moves to a reserved domain, in the fixture and in its expect", async () => {
  const series = eventOf(
    "review",
    "DTSTART:20261208T090000Z",
    "RRULE:FREQ=DAILY;COUNT=3",
    'ORGANIZER;CN=Boss;SENT-BY="mailto:desk@firm.de":MAILTO:boss@firm.de',
    "ATTENDEE;CN=Ida:mailto:ida@fi",
    " rm.de",
    "ATTENDEE:mailto:kept@example.org",
    ...["BEGIN:VALARM", "ACTION:EMAIL", "TRIGGER:-PT5M", "ATTENDEE:mailto:alarm@firm.de", "END:VALARM"],
  );
  const override = eventOf(
    "review",
    "RECURRENCE-ID:20261209T090000Z",
    "DTSTART:20261209T100000Z",
    "attendee:mailto:guest@firm.de",
  );
  const task = ["BEGIN:VTODO", "UID:chore", "ATTENDEE:mailto:helper@firm.de", "END:VTODO"];
  const { items } = await generated({ "calendar/work.ics": calendarOf(...series, ...override, ...task) });

  const text = items.map(({ bytes }) => bytes.toString().replaceAll("\r\n ", "")).join("");
  expect(text.match(/\w+@[\w.]+/g)!.sort()).toEqual([
    ...["alarm", "boss", "desk", "guest", "helper", "ida"].map((name) => `${name}@firm.de.invalid`),
    "kept@example.org",
  ]);
  expect(items.find(({ kind }) => kind === "event")!.expect).toMatchObject({
    organizer: { name: "Boss", address: "boss@firm.de.invalid" },
    attendees: [{ name: "Ida", address: "ida@firm.de.invalid" }, { address: "kept@example.org" }],
  });
});

test.for([
  ["SUMMARY", "Lunch, then review; late", "Lunch\\, then review\\; late"],
  ["SUMMARY;ENCODING=8BIT", "a, b", "a\\, b"],
  ["DESCRIPTION", "a\\, b\\nC:\\temp\\\\,", "a\\, b\\nC:\\\\temp\\\\\\,"],
  ["CATEGORIES", "a,b;c,", "a,b\\;c"],
  ["ADR", ";;Main St, 5;Town", ";;Main St\\, 5;Town"],
  ["N", "Lee;Ann;Jo,May;;", "Lee;Ann;Jo,May;;"],
  ["item1.TEL;VALUE=uri", "tel:1,2;ext=3", "tel:1\\,2;ext=3"],
  ["URL", "http\\://example.org/a,b", "http://example.org/a,b"],
  ["X-PLACE;VALUE=URI", "geo:1,2", "geo:1,2"],
  ["RRULE", "FREQ=WEEKLY;BYDAY=MO,TU", "FREQ=WEEKLY;BYDAY=MO,TU"],
] as const)("%s:%s is written as %s", ([head, value, wanted]) => {
  expect(escaped(line(head, value)).value).toBe(wanted);
  expect(escaped(line(head, wanted)).value).toBe(wanted);
});
