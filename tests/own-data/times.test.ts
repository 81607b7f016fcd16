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
    "thirtieth-or-last-day": [
      ["DTSTART;VALUE=DATE:20260130", "RRULE:FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1;COUNT=3"],
      ["2026-01-30", "2026-02-28", "2026-03-30"],
    ],
    "week-twenty": [
      ["DTSTART;VALUE=DATE:20260511", "RRULE:FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO;COUNT=2"],
      ["2026-05-11", "2027-05-17"],
    ],
    "day-that-months-lack": [
      ["DTSTART;VALUE=DATE:20260331", "RRULE:FREQ=YEARLY;BYMONTH=3,6,9,12;BYMONTHDAY=31;COUNT=3"],
      ["2026-03-31", "2026-12-31", "2027-03-31"],
    ],
    "exception-with-no-zone": [
      ["DTSTART;TZID=Europe/Berlin:20261207T090000", "RRULE:FREQ=DAILY;COUNT=3", "EXDATE:20261208T090000"],
      ["2026-12-07T08:00:00Z", "2026-12-09T08:00:00Z"],
    ],
    "until-in-utc": [
      ["DTSTART;TZID=Asia/Tokyo:20260101T070000", "RRULE:FREQ=DAILY;UNTIL=20260101T220000Z"],
      ["2025-12-31T22:00:00Z", "2026-01-01T22:00:00Z"],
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

describe("the answer key", () => {
  const berlin = (name: string, time: string) => `${name};TZID=Europe/Berlin:2026${time}00`;
  const DAILY = eventOf("a", berlin("DTSTART", "1207T0900"), "DURATION:PT1H", "RRULE:FREQ=DAILY;COUNT=3");
  const keyOf = async (text: string) =>
    (await generated({ "calendar/a.ics": text })).items.map(({ expect }) => expect);
  const starting = (...starts: string[]) => [
    { occurrences: starts.map((start) => ({ start: `2026-12-${start}:00:00Z` })) },
  ];

  test("counts a duration's days on the wall clock", async () => {
    const event = eventOf("a", berlin("DTSTART", "1024T1200"), "DURATION:P1DT1H");
    expect(await keyOf(calendarOf(...event))).toMatchObject([
      { occurrences: [{ end: "2026-10-25T12:00:00Z" }] },
    ]);
  });

  test("moves the later dates with an override that says so", async () => {
    const id = berlin("RECURRENCE-ID;RANGE=THISANDFUTURE", "1208T0900");
    const key = await keyOf(calendarOf(...DAILY, ...eventOf("a", id, berlin("DTSTART", "1208T1100"))));
    expect(key).toMatchObject(starting("07T08", "08T10", "09T10"));
  });

  test.for([berlin("", "0327T0900"), ":20260327T080000Z", ":20260327T090000"])(
    "keeps their time on the clock where they are moved across its change (%s)",
    async (id) => {
      const weekly = eventOf("a", berlin("DTSTART", "0327T0900"), "RRULE:FREQ=WEEKLY;COUNT=2");
      const moved = eventOf("a", `RECURRENCE-ID;RANGE=THISANDFUTURE${id}`, berlin("DTSTART", "0330T0900"));
      expect(await keyOf(calendarOf(...weekly, ...moved))).toMatchObject([
        { occurrences: [{ start: "2026-03-30T07:00:00Z" }, { start: "2026-04-06T07:00:00Z" }] },
      ]);
    },
  );

  test("takes the latest override of a date, in whatever zone and VCALENDAR of the file", async () => {
    const older = eventOf(
      "a",
      berlin("RECURRENCE-ID", "1208T0900"),
      berlin("DTSTART", "1208T1100"),
      "SEQUENCE:1",
    );
    const newer = eventOf(
      "a",
      "RECURRENCE-ID:20261208T080000Z",
      berlin("DTSTART", "1208T1500"),
      "SEQUENCE:2",
    );
    const key = await keyOf(calendarOf(...DAILY, ...older) + calendarOf(...newer));
    expect(key).toMatchObject(starting("07T08", "08T14", "09T08"));
  });

  test("gives a task that repeats its first date, and none that it is due next", async () => {
    const task = ["BEGIN:VTODO", "UID:a", "DUE;VALUE=DATE:20250102", "RRULE:FREQ=MONTHLY", "END:VTODO"];
    const [key] = await keyOf(calendarOf(...task));
    expect(key).toMatchObject({ recurring: { every: "month", firstDue: "2025-01-02" } });
    expect(key).not.toHaveProperty("due");
  });
});
