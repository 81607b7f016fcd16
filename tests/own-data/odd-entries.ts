// Events and cards as apps write them, each with the answer that its user expects. The reference date is 2026-12-07.
import { calendarOf, crlf, eventOf, shortZone } from "./exports.js";

export interface OddEntry {
  readonly file: string;
  readonly expect: object;
  /** Lines of the fixture, and pieces that it lacks. */
  readonly has?: readonly string[];
  readonly lacks?: readonly string[];
  readonly warning?: RegExp;
}

const UTC = "DTSTART:20261208T090000Z";
const berlin = (name: string, time: string) => `${name};TZID=Europe/Berlin:${time}00`;
const WEEKLY = [
  berlin("DTSTART", "20261208T1400"),
  "DURATION:PT1H",
  "LOCATION:Aula",
  "RRULE:FREQ=WEEKLY;COUNT=3",
];
const event = (...lines: string[]) => calendarOf(...eventOf("a", ...lines));
const series = (main: string[], ...overrides: string[][]) =>
  calendarOf(...[main, ...overrides].flatMap((lines) => eventOf("a", ...lines)));
const inZone = (zone: string[], ...lines: string[]) => calendarOf(...zone, ...eventOf("a", ...lines));
const starting = (...starts: string[]) => ({ occurrences: starts.map((start) => ({ start })) });
const at = (time: string, ...days: string[]) => starting(...days.map((day) => `${day}T${time}:00Z`));
const listedZone = (name: string): string[] => [
  ...["BEGIN:VTIMEZONE", `TZID:${name}`, "BEGIN:DAYLIGHT", "DTSTART:20240331T020000"],
  ...["RDATE:20250330T020000,20260329T020000", "TZOFFSETFROM:+0100", "TZOFFSETTO:+0200", "END:DAYLIGHT"],
  ...["BEGIN:STANDARD", "DTSTART:20241027T030000", "RDATE:20251026T030000,20261025T030000"],
  ...["TZOFFSETFROM:+0200", "TZOFFSETTO:+0100", "END:STANDARD", "END:VTIMEZONE"],
];
const OWN_ZONE = /defines the time zone .* itself/;

export const ODD_EVENTS: Record<string, OddEntry> = {
  "zone-with-listed-changes": {
    file: inZone(listedZone("Europe/Berlin"), berlin("DTSTART", "20260715T1000")),
    expect: { timeZone: "Europe/Berlin", ...at("08:00", "2026-07-15") },
  },
  "own-zone-with-listed-changes": {
    file: inZone(listedZone("Home"), "DTSTART;TZID=Home:20260715T100000"),
    expect: at("08:00", "2026-07-15"),
    warning: OWN_ZONE,
  },
  "before-a-zones-first-change": {
    file: inZone(listedZone("Europe/Berlin"), berlin("DTSTART", "20060715T1000")),
    expect: { timeZone: "Europe/Berlin", ...at("08:00", "2006-07-15") },
  },
  "after-a-zones-last-change": {
    file: inZone(listedZone("Europe/Berlin"), berlin("DTSTART", "20300715T1000")),
    expect: { timeZone: "Europe/Berlin", ...at("08:00", "2030-07-15") },
  },
  "in-the-repeated-hour": {
    file: inZone(shortZone("Europe/Berlin"), berlin("DTSTART", "20261025T0230")),
    expect: { timeZone: "Europe/Berlin", ...at("00:30", "2026-10-25") },
  },
  "in-the-skipped-hour-of-an-own-zone": {
    file: inZone(shortZone("Home"), "DTSTART;TZID=Home:20260329T023000"),
    expect: at("01:30", "2026-03-29"),
    warning: OWN_ZONE,
  },
  "zone-with-a-vendors-prefix": {
    file: event("DTSTART;TZID=/vendor.example/Tzfile/America/Argentina/Cordoba:20261209T190000"),
    expect: { timeZone: "America/Argentina/Cordoba", ...at("22:00", "2026-12-09") },
  },
  "windows-zone-with-no-definition": {
    file: event("DTSTART;TZID=Tokyo Standard Time:20261209T190000"),
    expect: { timeZone: "Asia/Tokyo", ...at("10:00", "2026-12-09") },
  },
  "zone-that-nobody-knows": {
    file: event("DTSTART;TZID=(UTC+01:00) Home, Office:20261209T190000"),
    expect: { floating: true, ...starting("2026-12-09T19:00:00") },
    lacks: ["TZID"],
    warning: /does not define it/,
  },

  "count-of-zero": {
    file: event("DTSTART;VALUE=DATE:20270424", "RRULE:FREQ=YEARLY;COUNT=0;INTERVAL=0;BYDAY=;"),
    expect: { endless: true, occurrences: { length: 5 } },
    has: ["RRULE:FREQ=YEARLY"],
  },
  "negative-count": {
    file: event(UTC, "RRULE:FREQ=DAILY;UNTIL=20261209T090000Z;COUNT=-1"),
    expect: at("09:00", "2026-12-08", "2026-12-09"),
    lacks: ["COUNT"],
  },
  "largest-count": {
    file: event(UTC, "RRULE:FREQ=DAILY;COUNT=2147483647"),
    expect: { endless: true },
    lacks: ["COUNT"],
  },
  "count-before-until": {
    file: event(UTC, "RRULE:COUNT=2;UNTIL=20270101;FREQ=DAILY"),
    expect: at("09:00", "2026-12-08", "2026-12-09"),
    has: ["RRULE:FREQ=DAILY;COUNT=2"],
  },
  "start-outside-its-rule": {
    file: event(UTC, "RRULE:FREQ=WEEKLY;BYDAY=FR;COUNT=2"),
    expect: at("09:00", "2026-12-08", "2026-12-11"),
    has: ["RRULE:FREQ=WEEKLY;BYDAY=FR;UNTIL=20261211T090000Z"],
  },
  "blanks-in-lists": {
    file: event(
      UTC,
      "RRULE:freq=daily; count=3; byday=TU, TH",
      "EXDATE:20261210T090000Z, ",
      "CATEGORIES:a, b,",
    ),
    expect: { categories: ["a", "b"], ...at("09:00", "2026-12-08", "2026-12-15") },
  },
  "empty-properties": {
    file: event(
      UTC,
      "RRULE:",
      "EXDATE:",
      "DTEND:",
      "GEO:",
      "CATEGORIES:",
      "ORGANIZER;CN=Desk",
      "CREATED:00001231T000000Z",
    ),
    expect: { categories: [], ...at("09:00", "2026-12-08") },
    lacks: ["RRULE", "EXDATE", "DTEND", "GEO", "ORGANIZER", "CREATED"],
  },
  "until-before-the-start": {
    file: event("DTSTART;VALUE=DATE:20261222", "RRULE:FREQ=YEARLY;UNTIL=20261221T230000Z"),
    expect: { endless: false, ...starting("2026-12-22") },
    lacks: ["RRULE"],
  },
  "until-in-9999": {
    file: event(berlin("DTSTART", "20261208T1900"), "RRULE:FREQ=YEARLY;UNTIL=99991231T235959Z"),
    expect: { endless: true },
    lacks: ["UNTIL=9999"],
  },
  "until-as-a-day": {
    file: event(berlin("DTSTART", "20261208T1900"), "RRULE:FREQ=DAILY;UNTIL=20261209"),
    expect: at("18:00", "2026-12-08", "2026-12-09"),
    has: ["RRULE:FREQ=DAILY;UNTIL=20261209T225959Z"],
  },
  "date-at-midnight": {
    file: event("DTSTART;VALUE=DATE:20261221T000000", "DTEND;VALUE=DATE:20261223T235959"),
    expect: { allDay: true, occurrences: [{ start: "2026-12-21", end: "2026-12-24" }] },
  },
  "date-at-noon": {
    file: event("DTSTART;VALUE=DATE:20261221T120000Z"),
    expect: { allDay: false, ...at("12:00", "2026-12-21") },
  },
  "date-with-a-zone": {
    file: event("DTSTART;TZID=Nowhere;VALUE=DATE:20261210", "DTEND;TZID=Nowhere:20261210"),
    expect: { allDay: true, occurrences: [{ start: "2026-12-10", end: "2026-12-11" }] },
    lacks: ["TZID"],
  },
  "time-with-dashes-an-end-and-a-duration": {
    file: event("DTSTART:2026-12-08T09:00Z", "DTEND:20261208T100000Z", "DURATION:PT5H"),
    expect: { occurrences: [{ start: "2026-12-08T09:00:00Z", end: "2026-12-08T10:00:00Z" }] },
  },

  "offset-and-hour-24": {
    file: event("DTSTART:2026-12-08T09:00:00+01:00", "DTEND:20261208T240000Z"),
    expect: { occurrences: [{ start: "2026-12-08T08:00:00Z", end: "2026-12-09T00:00:00Z" }] },
  },
  "end-before-the-start": {
    file: event(UTC, "DTEND;VALUE=DATE:20261208"),
    expect: { occurrences: [{ start: "2026-12-08T09:00:00Z", end: "2026-12-08T09:00:00Z" }] },
    warning: /ends before it starts/,
  },
  "daily-until-2099": {
    file: event(UTC, "RRULE:FREQ=DAILY;UNTIL=20991231T000000Z"),
    expect: { endless: true },
    lacks: ["UNTIL"],
  },
  "day-excluded-by-its-midnight-in-utc": {
    file: event("DTSTART;VALUE=DATE:20261207", "RRULE:FREQ=WEEKLY;COUNT=3", "EXDATE:20261213T230000Z"),
    expect: starting("2026-12-07", "2026-12-21"),
  },
  "two-rules": {
    file: event(UTC, "RRULE:FREQ=WEEKLY;COUNT=2", "RRULE:FREQ=WEEKLY;BYDAY=TH;COUNT=2"),
    expect: at("09:00", "2026-12-08", "2026-12-10", "2026-12-15", "2026-12-17"),
  },
  "rule-of-exceptions": {
    file: event(UTC, "RRULE:FREQ=DAILY;COUNT=4", "EXRULE:FREQ=WEEKLY;BYDAY=WE,TH"),
    expect: at("09:00", "2026-12-08", "2026-12-11"),
  },
  "bare-days-in-a-timed-series": {
    file: event(...WEEKLY, "EXDATE:20261215", "RDATE;VALUE=DATE:20270705"),
    expect: starting("2026-12-08T13:00:00Z", "2026-12-22T13:00:00Z", "2027-07-05T12:00:00Z"),
    has: [berlin("EXDATE", "20261215T1400")],
  },
  "series-from-long-ago": {
    file: event(
      berlin("DTSTART", "20190108T0930"),
      "RRULE:FREQ=WEEKLY;INTERVAL=2",
      "EXDATE:20261215T083000Z",
    ),
    expect: {
      seriesStart: "2019-01-08T08:30:00Z",
      ...at("08:30", "2026-12-29", "2027-01-12", "2027-01-26", "2027-02-09", "2027-02-23"),
    },
  },
  "birthday-from-1604": {
    file: event("DTSTART;VALUE=DATE:16041206", "RRULE:FREQ=YEARLY"),
    expect: {
      seriesStart: "1604-12-06",
      ...starting(...[27, 28, 29, 30, 31].map((year) => `20${year}-12-06`)),
    },
  },
  "overrides-elsewhere-and-cancelled": {
    file: series(
      WEEKLY,
      ["RECURRENCE-ID;VALUE=DATE:20261215", "DURATION:PT1H", "LOCATION:Hof\\, hinten"],
      [berlin("RECURRENCE-ID", "20261222T1400"), berlin("DTSTART", "20261222T1400"), "STATUS:CANCELLED"],
    ),
    expect: {
      occurrences: [
        { start: "2026-12-08T13:00:00Z" },
        { start: "2026-12-15T13:00:00Z", location: "Hof, hinten" },
      ],
      cancelled: [{ start: "2026-12-22T13:00:00Z" }],
    },
  },
  "override-of-an-excluded-date": {
    file: series(
      [...WEEKLY, berlin("EXDATE", "20261215T1400")],
      [berlin("RECURRENCE-ID", "20261215T1400"), berlin("DTSTART", "20261216T1400")],
    ),
    expect: at("13:00", "2026-12-08", "2026-12-22"),
    warning: /a date that its series excludes/,
  },
  "two-versions-with-one-sequence": {
    file: series(
      [UTC, "SUMMARY:Old", "DTSTAMP:20260101T000000Z"],
      [UTC, "SUMMARY:New", "DTSTAMP:20260102T000000Z"],
    ),
    expect: { summary: "New" },
    warning: /older version/,
  },

  "escapes-in-parameters": {
    file: event(
      UTC,
      "ORGANIZER;CN=Lind\\, Ida:mailto:ida@example.org",
      "ATTENDEE;CN=Jo ^'Hanni^' Berg:mailto:jo@example.org",
      'ATTENDEE;CN="Ole \\"O\\" Berg; Chor";ROLE=CHAIR:mailto:ole@example.org',
      'X-PLACE;X-TITLE=Halle \\"Nord\\":Tor 2',
    ),
    expect: {
      organizer: { name: "Lind, Ida" },
      attendees: [{ name: 'Jo "Hanni" Berg' }, { name: 'Ole "O" Berg; Chor' }],
    },
    has: ["X-PLACE;X-TITLE=Halle ^'Nord^':Tor 2"],
  },
  "raw-line-breaks": {
    file: event(
      UTC,
      "DESCRIPTION:Booked.",
      "",
      "Location: Pier 3",
      "End:11h",
      "https://example.org/t",
      "LOCATION:Harbour",
    ),
    expect: {
      description: "Booked.\n\nLocation: Pier 3\nEnd:11h\nhttps://example.org/t",
      location: "Harbour",
    },
  },
  "windows-path-and-control-characters": {
    file: event(UTC, "DESCRIPTION:S:\\Plans\\Q1.xlsx\vat 9\\:30\u0007"),
    expect: { description: "S:\\Plans\\Q1.xlsx\nat 9:30" },
  },
  "windows-paths-with-an-n": {
    file: event(UTC, String.raw`DESCRIPTION:C:\Users\nina\Notes.txt\nand \\nas\plans\nPlan B:\nnone`),
    expect: { description: "C:\\Users\\nina\\Notes.txt\nand \\\\nas\\plans\nPlan B:\nnone" },
  },
  "note-after-the-end": { file: `${event(UTC)}X-COMMENT:Cached\r\n`, expect: at("09:00", "2026-12-08") },
};

const card = (...lines: string[]) =>
  crlf("BEGIN:VCARD", "VERSION:3.0", "UID:a", "FN:Ida Lind", ...lines, "END:VCARD");
const withoutYear = (line: string): OddEntry => ({
  file: card(line),
  expect: { birthdayWithoutYear: { month: 2, day: 29 } },
});

export const ODD_CARDS: Record<string, OddEntry> = {
  "birthday-in-the-year-0": withoutYear("BDAY:0000-02-29"),
  "birthday-with-an-omitted-year": withoutYear("BDAY;X-APPLE-OMIT-YEAR=2000:2000-02-29"),
  "birthday-with-no-year": withoutYear("BDAY:--0229"),
  "birthday-with-a-semicolon": {
    file: card("BDAY:19840617;"),
    expect: { birthday: "1984-06-17" },
    has: ["BDAY:19840617"],
  },
  "birthday-in-words": {
    file: card("BDAY:in June"),
    expect: { fullName: "Ida Lind" },
    warning: /BDAY that is no day/,
  },
  "two-names": {
    file: card("N:;Ida Lind;;;", "N:Lind;Ida;;;"),
    expect: { givenName: "Ida", familyName: "Lind" },
    lacks: ["N:;Ida"],
    warning: /more than one N/,
  },
  "empty-address-first": {
    file: card("ADR;TYPE=HOME:;;;;;;", "ADR;TYPE=WORK:;;Hof 1;Kiel;;24103;"),
    expect: { address: { street: "Hof 1", city: "Kiel" } },
  },
  "escaped-colons-and-backslashes": {
    file: card("URL;VALUE=URI:https\\://example.org/", "ORG:A\\\\;B", "NOTE:From 9\\:30"),
    expect: { note: "From 9:30", organization: "A\\" },
    has: ["URL;VALUE=URI:https://example.org/"],
  },
};

/** Each in a collection of its own. */
export const ODD_ENTRY_FILES = Object.fromEntries([
  ...Object.entries(ODD_EVENTS).map(([name, { file }]) => [`calendar/${name}/a.ics`, file]),
  ...Object.entries(ODD_CARDS).map(([name, { file }]) => [`contacts/${name}/a.vcf`, file]),
]) as Record<string, string>;
