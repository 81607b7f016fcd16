import ICAL from "ical.js";
import { describe, expect, test } from "vitest";
import { vtimezone } from "../../generators/parts/vtimezone.js";
import { calendarOf, eventOf, shortZone } from "./exports.js";
import { generated } from "./support.js";

describe("a user's time zone", () => {
  const at = (zone: string) => eventOf("a", `DTSTART;TZID=${zone}:20260701T120000`, "SUMMARY:A");
  const zonesOf = (bytes: Buffer) =>
    ICAL.Component.fromString(bytes.toString()).getAllSubcomponents("vtimezone");

  test.for([
    ["shortened", shortZone("Europe/Vienna")],
    ["missing", []],
  ] as const)("gets the full definition where its own is %s", async ([, definition]) => {
    const { items, warnings } = await generated({
      "calendar/a.ics": calendarOf(...definition, ...at("Europe/Vienna")),
    });
    expect(zonesOf(items[0]!.bytes).map(String)).toEqual([
      String(new ICAL.Component(vtimezone("Europe/Vienna"))),
    ]);
    expect(warnings).toEqual([]);
  });

  test.for(["Europe/Berlin", "W. Europe Standard Time"])(
    "never defines %s, and the event keeps its instant",
    async (name) => {
      const { items, warnings } = await generated({
        "calendar/a.ics": calendarOf(...shortZone(name, "+0500", "+0600"), ...at(`"${name}"`)),
      });
      expect(items[0]?.bytes.toString()).not.toContain(name);
      const [event] = ICAL.Component.fromString(items[0]!.bytes.toString()).getAllSubcomponents("vevent");
      expect(new ICAL.Event(event).startDate.toJSDate()).toEqual(new Date("2026-07-01T06:00:00Z"));
      expect(items[0]?.expect).toMatchObject({ occurrences: [{ start: "2026-07-01T06:00:00Z" }] });
      expect(warnings).toEqual([expect.stringContaining(`calendar/a.ics defines the time zone "${name}"`)]);
    },
  );
});

test("the answer key has the dates that RFC 5545 gives", async () => {
  const CASES: Record<string, [lines: string[], starts: string[]]> = {
    "midnight-exception": [
      [
        "DTSTART;VALUE=DATE:20260105",
        "RRULE:FREQ=WEEKLY;COUNT=3",
        "EXDATE;TZID=Europe/Berlin:20260112T000000",
      ],
      ["2026-01-05", "2026-01-19"],
    ],
    "day-exception": [
      [
        "DTSTART;TZID=America/New_York:20260105T200000",
        "RRULE:FREQ=DAILY;COUNT=3",
        "EXDATE;VALUE=DATE:20260106",
      ],
      ["2026-01-06T01:00:00Z", "2026-01-08T01:00:00Z"],
    ],
    "leap-day": [
      ["DTSTART;VALUE=DATE:20240229", "RRULE:FREQ=YEARLY;COUNT=3"],
      ["2024-02-29", "2028-02-29", "2032-02-29"],
    ],
    "before-the-definition": [["DTSTART;TZID=Europe/Vienna:19690110T090000"], ["1969-01-10T08:00:00Z"]],
    "repeated-hour": [["DTSTART;TZID=Europe/Berlin:20261025T023000"], ["2026-10-25T00:30:00Z"]],
    "skipped-hour": [["DTSTART;TZID=America/New_York:20260308T023000"], ["2026-03-08T07:30:00Z"]],
  };
  const { items, warnings } = await generated({
    "calendar/a.ics": calendarOf(
      ...shortZone("Europe/Vienna"),
      ...Object.entries(CASES).flatMap(([uid, [lines]]) => eventOf(uid, ...lines)),
      ...eventOf("long", "DTSTART:20260101T100000Z", "RRULE:FREQ=WEEKLY;UNTIL=20271231"),
      ...eventOf(
        "period",
        "DTSTART:20260101T100000Z",
        "DURATION:PT1H",
        "RDATE;VALUE=PERIOD:20260102T100000Z/PT3H",
      ),
    ),
  });
  const events = new Map(
    items.map((item) => [item.id.split("/").at(-1), item.expect.type === "event" ? item.expect : undefined]),
  );
  for (const [uid, [, starts]] of Object.entries(CASES))
    expect
      .soft(
        events.get(uid)?.occurrences.map(({ start }) => start),
        uid,
      )
      .toEqual(starts);
  expect.soft(events.get("long")).toMatchObject({ endless: false, occurrences: { length: 105 } });
  expect
    .soft(events.get("period")?.occurrences[1])
    .toEqual({ start: "2026-01-02T10:00:00Z", end: "2026-01-02T13:00:00Z" });
  expect(warnings).toEqual([]);
});
