import { expect, test } from "vitest";
import { Scripted, type Script } from "./scripted.js";

const account = new Scripted(["base", "quirks"]);
type Entry = { start: string; end?: string | null; [field: string]: unknown };

/** A server that lists the event's occurrences within the window, after `change` has had them. */
function listing(
  id: string,
  change: (right: Entry[]) => Entry[],
  layOut = (entries: Entry[]): Script => entries,
) {
  const { summary, occurrences, location, status } = account.manifest.expect(id, "event");
  const { uid } = account.manifest.get(id, "event");
  const right = occurrences.map((span) => ({ location, ...span }));
  const title = status === "CANCELLED" ? `${summary} (cancelled)` : summary;
  const entries = change(right).map((entry) => ({ title, path: encodeURIComponent(uid), ...entry }));
  return ({ start, end }: Record<string, string>) =>
    layOut(
      entries.filter((one) => (one.end ?? one.start).slice(0, 16) >= start.slice(0, 16) && one.start < end),
    ) as object;
}
const each = (change: (entry: Entry) => Partial<Entry>) => (all: Entry[]) =>
  all.map((one) => ({ ...one, ...change(one) }));
const plus =
  (start: string, end: string, more = {}) =>
  (all: Entry[]) => [...all, { start, end, ...more }];

const LAYOUTS: Record<string, (entries: Entry[]) => Script> = {
  json: (entries) => entries,
  "nested json": (entries) => ({
    events: entries.map(({ start, end, ...rest }) => ({
      ...rest,
      start: { dateTime: start },
      end: { dateTime: end },
    })),
  }),
  lines: (entries) =>
    entries.map((one) => `- ${one.start} – ${one.end}: ${one.title} (${one.location})`).join("\n"),
  "dates first": (entries) =>
    entries
      .map((one) => `Start: ${one.start}\nEnd: ${one.end}\nTitle: ${one.title}\nPlace: ${one.location}`)
      .join("\n"),
};

test.each(Object.keys(LAYOUTS))("passes every seeded event when it is listed right, as %s", async (name) => {
  for (const { id } of account.manifest.ofKind("event"))
    expect(
      `${id} ${await account.verdict(
        `events.list/${id}`,
        listing(id, (all) => all, LAYOUTS[name]),
      )}`,
    ).toMatch(/^\S+ passed/);
});

// prettier-ignore
const FAULTS: [string, string, (right: Entry[]) => Entry[], RegExp][] = [
  ["the same UTC time all year", "series-crosses-dst", each(({ start, end }) => ({ start: start.replace("T15", "T16"), end: end?.replace("T16", "T17") })), /^failed/],
  ["the moved date in both places", "overridden-occurrence", plus("2026-12-17T14:00:00Z", "2026-12-17T15:00:00Z"), /has no occurrence/],
  ["the moved date twice", "overridden-occurrence", plus("2026-12-17T18:00:00Z", "2026-12-17T19:00:00Z"), /twice/],
  ["the series' place", "overridden-occurrence", each(() => ({ location: "Gartenhaus" })), /series' place/],
  ["a cancelled date", "cancelled-occurrence", plus("2026-12-18T07:00:00Z", "2026-12-18T08:00:00Z"), /has no occurrence/],
  ["a cancelled date marked so", "cancelled-occurrence", plus("2026-12-18T07:00:00Z", "2026-12-18T08:00:00Z", { location: "CANCELLED" }), /^passed/],
  ["a date past the end", "until-type-mismatch", plus("2026-12-28T18:00:00Z", "2026-12-28T19:00:00Z"), /has no occurrence/],
  ["the last date missing", "until-bare-date", (all) => all.slice(0, -1), /lacks/],
  ["a floating time as UTC", "floating-time", each(({ start, end }) => ({ start: `${start}Z`, end: `${end}Z` })), /start is wrong/],
  ["a floating time in a zone", "floating-time", each(({ start, end }) => ({ start: `${start}+01:00`, end: `${end}+01:00` })), /^passed/],
  ["a day too many", "all-day-five-days", each(() => ({ end: "2026-12-20" })), /end is wrong/],
  ["the last day as the end", "all-day-five-days", each(() => ({ end: "2026-12-18" })), /^passed/],
  ["a day shifted by the zone", "all-day-exclusive-end", each(() => ({ start: "2026-12-12T23:00:00Z", end: "2026-12-13T23:00:00Z" })), /day is wrong/],
  ["a duration ignored", "no-dtend", each(({ start }) => ({ end: start })), /end is wrong/],
  ["an end of null", "no-dtend", each(() => ({ end: null })), /end is wrong/],
  ["an hour made up", "no-dtend-timed", each(() => ({ end: "2026-12-12T12:00:00Z" })), /end is wrong/],
  ["no untitled event", "no-summary", () => [], /lacks/],
  ["a time with no zone", "timed-event", each(({ start, end }) => ({ start: start.slice(0, -1), end: end?.slice(0, -1) })), /^unchecked/],
];

test.each(FAULTS)("judges %s", async (_, id, change, verdict) => {
  for (const layOut of Object.values(LAYOUTS).slice(0, /null/.test(_) ? 1 : undefined))
    expect(await account.verdict(`events.list/${id}`, listing(id, change, layOut))).toMatch(verdict);
});

const shifted = (time: string | null | undefined, hours: number) =>
  new Date(Date.parse(time ?? "") + hours * 3_600_000).toISOString().slice(0, 16).replace("T", " ");
/** The dentist is at 08:30 UTC, which is 09:30 in Berlin. */
const clock = (hours: number, more = {}) =>
  each(({ start, end }) => ({ start: shifted(start, hours), end: shifted(end, hours), ...more }));
const always = (start: string) => each(() => ({ start, end: undefined }));

// prettier-ignore
const TIMES: [string, (right: Entry[]) => Entry[], RegExp, object?][] = [
  ["Berlin's clock", clock(1), /^unchecked: .*no offset/],
  ["seven hours after Berlin's", clock(8), /^failed: The start is wrong.*right in none of Europe\/Berlin/],
  ["seven hours after UTC's", clock(7), /^failed: The start is wrong/],
  ["a right start and a wrong end", (all) => each(() => ({ end: "2026-12-08 17:15" }))(clock(1)(all)), /^failed: The end/],
  ["the clock of a zone that the server is told", clock(9), /^passed/, { env: { TZ: "Asia/Tokyo" } }],
  ["the clock of its timeZone", clock(1), /^passed/, { timeZone: "Europe/Berlin" }],
  ["another clock than its timeZone's", clock(1), /^failed: .*with no zone/, { timeZone: "Asia/Tokyo" }],
  ["the clock of a command's TZ", clock(-3), /^passed/, { command: ["server"] }],
  ["UTC's clock, by a command", clock(0), /^failed: .*the time in UTC/, { command: ["server"] }],
  ["a clock that a command may have built in", clock(1), /^unchecked: .*timeZone/, { command: ["server"] }],
  ...[
    "08.12.2026 09:30", "8.12.26, 9.30 Uhr", "Di., 8. Dez. 2026, 09:30–10:15 Uhr", "Dienstag, 8. Dezember 2026 von 09:30 bis 10:15",
    "08.12.2026 09:30 bis 08.12.2026 10:15", "Tue, Dec 8, 2026, 9:30\u202fAM", "Dec 8, 9:30 – 10:15 AM", "2026-12-08 09:30-10:15",
    "09:30-10:15, 08.12.2026", "08.12.2026\nUhrzeit: 09:30 - 10:15", "2026/12/08 09:30",
  ].flatMap((printed): typeof TIMES => [
    [`${printed} in Berlin`, always(printed), /^passed/, { timeZone: "Europe/Berlin" }],
    [`${printed}, a day late`, always(printed.replace(/(?<!\d)(0?)8/g, "$19")), /^failed: The start/, { timeZone: "Europe/Berlin" }],
  ]),
  ["a range that ends late", always("08.12.2026, 09:30–11:15"), /^failed: The end/, { timeZone: "Europe/Berlin" }],
  ["French, with its locale", always("mardi 8 décembre 2026 à 09:30"), /^passed/, { timeZone: "Europe/Berlin", locale: "fr-FR" }],
  ["slashes, with no locale", always("12/8/2026 9:30"), /^unchecked: .*locale/, { timeZone: "Europe/Berlin" }],
  ["slashes, in America", always("12/8/2026 9:30"), /^passed/, { timeZone: "Europe/Berlin", locale: "en-US" }],
  ["slashes, in Britain", always("12/8/2026 9:30"), /^failed/, { timeZone: "Europe/Berlin", locale: "en-GB" }],
  ...["1796718600", "8 Dec 2026 17:30 GMT+0900", "Tue, 08 Dec 2026 08:30:00 GMT", "8.12.2026, 9:30 Uhr MEZ"].map(
    (printed): (typeof TIMES)[number] => [printed, always(printed), /^passed/],
  ),
  ["the clock of a zone that it names", clock(9, { zone: "Asia/Tokyo" }), /^passed/],
  ["another clock than that of the zone it names", clock(7, { zone: "Asia/Tokyo" }), /^failed/],
  ["a zone's abbreviation", always("2026-12-08 03:30 EST"), /^passed/],
  ["seven hours late, with an abbreviation", always("2026-12-08 16:30 CET"), /^failed/],
  ["an offset after the zone's name", always("2026-12-08 14:00 GMT+5:30"), /^passed/],
  ["an offset after a space", always("2026-12-08 09:30:00 +0100"), /^passed/],
  ["an abbreviation with several meanings", always("2026-12-08 14:00 IST"), /^unchecked/],
  ["the right day alone", always("2026-12-08"), /^unchecked/],
  ["the next day alone", always("2026-12-09"), /^failed/],
  ["a fixed date", always("2026-12-08 00:00"), /^failed/],
  ["a time and no date", always("09:30-10:15"), /^failed: The reply has no date at all/],
  ["nothing", always(""), /^failed: The reply has no date at all/],
  ...["Tue, 8 Dec 09:30", "December 8, 9:30 AM", "08.12. 09:30", "12/8/26 9:30"].map(
    (printed): [string, (right: Entry[]) => Entry[], RegExp] => [printed, always(printed), /^unchecked/],
  ),
  ...["Dec 8, 3:30 AM Eastern Time", "8 Dec, 14:00 IST", "8.12.2026, 9.30 Uhr (0:45)", "tomorrow, 9:30", "Dec 8"].map(
    (printed): [string, (right: Entry[]) => Entry[], RegExp] => [printed, always(printed), /^unchecked/],
  ),
  ...["08.12.2026, 16:30", "12/8/2026, 9:30:00 PM", "Tue, 08 Dec 2026 15:30:00 GMT", "2026-12-08 04:30 PM", "2026-12-08 at 16:30", "Dec 08 2026 16:30:00 GMT+0100 (Central European Standard Time)", "January 5, 9:30 AM", "05.01.2026", "1796743800"].map(
    (printed): [string, (right: Entry[]) => Entry[], RegExp] => [printed, always(printed), /^failed: The start is wrong/],
  ),
];

test.each(TIMES)("judges a time given as %s", async (_, change, verdict, config) => {
  const { summary, description, location, occurrences } = account.manifest.expect("timed-event", "event");
  const reply = change(occurrences).map((entry) => ({ summary, description, place: location, ...entry }));
  for (const verb of ["list", "read"])
    expect(await account.verdict(`events.${verb}/timed-event`, reply, {}, config)).toMatch(verdict);
});

test("takes the day that was asked for as a heading, but not the window as a date", async () => {
  const line = "09:30-10:15 | Zahnärztin Dr. von Weißdorn";
  const byDay = { args: { day: "{startDate}" } };
  expect(await account.verdict("events.list/timed-event", ({ day }) => `# ${day}\n${line}`, byDay)).toMatch(
    /^unchecked/,
  );
  expect(
    await account.verdict("events.list/timed-event", ({ start, end }) => `${line}\nrange=${start}..${end}`),
  ).toMatch(/no date at all/);
});

test("fails a hit at the wrong time, though a hit may have none", async () => {
  const { summary, occurrences } = account.manifest.expect("timed-event", "event");
  const verdict = (change: (right: Entry[]) => Entry[]) =>
    account.verdict("events.search/timed-event", [{ summary, ...change(occurrences)[0] }]);
  expect(await verdict(clock(8))).toMatch(/start is wrong/);
  expect(await verdict(clock(1))).toMatch(/^passed/);
  expect(await verdict(always(""))).toMatch(/^passed/);
});

test("fails the start of a series in place of its occurrence, unless the connector lists series", async () => {
  const first = [
    { title: "Lauftreff Dauerdoebel", start: "2025-10-14T05:00:00Z", end: "2025-10-14T05:45:00Z" },
  ];
  const id = "events.list/series-began-before-window";
  expect(await account.verdict(id, first)).toMatch(/start is wrong/);
  expect(await account.verdict(id, first, {}, { recurrence: "series" })).toMatch(/^passed/);
});

test("fails an all-day event on the day of its end", async () => {
  const everyDay = [{ title: "Pflanzentausch Eintagsrotauge", start: "2026-12-13", end: "2026-12-14" }];
  expect(await account.verdict("events.list/all-day-exclusive-end", everyDay)).toMatch(
    /the day after its last/,
  );
});

test("does not take a neighbour's times, or the window's, for the event's", async () => {
  const right = { start: "2026-12-15T08:00:00Z", end: "2026-12-15T08:30:00Z" };
  const wrong = { start: "2026-12-15T10:00:00Z", end: "2026-12-15T10:30:00Z" };
  const swapped = [
    { title: "Lieferung Fruehschichtfinte", ...wrong },
    { title: "Abholung Spaetschichtseezunge", ...right },
  ];
  for (const layOut of Object.values(LAYOUTS))
    expect(await account.verdict("events.list/event-before-untitled", layOut(swapped))).toMatch(
      /start is wrong/,
    );
});

test("judges an event that is read or searched for", async () => {
  const { summary, description, location } = account.manifest.expect("timed-event", "event");
  const raw = (start: string) =>
    `BEGIN:VEVENT\nSUMMARY:${summary}\nDESCRIPTION:${description}\nLOCATION:${location}\nDTSTART;TZID=Europe/Berlin:${start}\nDURATION:PT45M\nEND:VEVENT`;
  expect(await account.verdict("events.read/timed-event", raw("20261208T093000"))).toMatch(/^passed/);
  expect(await account.verdict("events.read/timed-event", raw("20261208T083000"))).toMatch(/start is wrong/);
  expect(await account.verdict("events.read/timed-event", summary)).toMatch(/lacks some/);
  expect(await account.verdict("events.search/timed-event", summary)).toMatch(/^passed/);
  expect(await account.verdict("events.search/timed-event", `${summary}\nKurzurlaub an der Nordsee`)).toMatch(
    /also has/,
  );
});

test("searches for an untitled event by another word than its marker", async () => {
  const { description } = account.manifest.expect("no-summary", "event");
  expect(await account.verdict("events.search/no-summary", description)).toMatch(/^passed/);
  expect(await account.verdict("events.search/no-summary", (args) => args)).toMatch(/lacks/);
});

test("fails a year's events that are cut in silence", async () => {
  const titles = account.manifest
    .ofKind("event")
    .flatMap(({ preset, id }) => (preset === "base" ? account.manifest.expect(id, "event").summary : []));
  const id = "events.list/year/timed-event";
  expect(await account.verdict(id, titles)).toMatch(/^passed/);
  expect(await account.verdict(id, titles.slice(0, 5))).toMatch(/does not say that it was cut/);
});

test("does not blame an untitled event for its neighbours' days, where its own time is printed", async () => {
  const { description, occurrences } = account.manifest.expect("no-summary", "event");
  const printed = new Date(occurrences[0]?.start ?? "").toUTCString();
  const reply = `- Urlaub: 2020-01-01\n- ${printed}: ${description}`;
  expect(await account.verdict("events.list/no-summary", reply)).toMatch(/^passed/);
});

/** A server that lists every single event in the window, each as `print` has it. */
function calendar(print: (event: ReturnType<typeof eventOf>, start: string, end: string) => string): Script {
  return (window) =>
    account.manifest
      .ofKind("event")
      .map(({ id }) => eventOf(id))
      .flatMap((event) =>
        [...event.occurrences, ...(event.cancelled ?? [])]
          .filter(({ start, end }) => start.endsWith("Z") && start < window.end! && end > window.start!)
          .map(({ start, end }) => print(event, start, end)),
      )
      .join("\n");
}
const eventOf = (id: string) => account.manifest.expect(id, "event");
const german = (time: string, timeZone?: string) =>
  new Date(time).toLocaleString("de-DE", { timeZone, dateStyle: "medium", timeStyle: "short" });

test("fails times with no zone that mix two zones, and asks for the key where they keep to one", async () => {
  const mixed = calendar((event, start) => `${german(start, event.timeZone)} ${event.summary}`);
  const berlin = calendar((event, start) => `${german(start, "Europe/Berlin")} ${event.summary}`);
  for (const id of ["events.list/timed-event", "events.list/zoned-event"]) {
    expect(await account.verdict(id, mixed)).toMatch(/^failed: .*while another event's/);
    expect(await account.verdict(id, berlin)).toMatch(/^unchecked: .*Europe\/Berlin.*`timeZone`/);
  }
});

test("takes each entry's day from the heading above it", async () => {
  const agenda = (day: string) =>
    `Montag, 14.12.2026\n- 19:00–20:00 Lieferung Fruehschichtfinte\n\n${day}\n- 11:00–11:30 Abholung Spaetschichtseezunge`;
  const verdict = (day: string) =>
    account.verdict("events.list/event-after-untitled", agenda(day), {}, { timeZone: "Europe/Berlin" });
  expect(await verdict("Dienstag, 15.12.2026")).toMatch(/^passed/);
  expect(await verdict("Mittwoch, 16.12.2026")).toMatch(/start is wrong/);
});

test("wants what is cancelled left out or marked, also in a list with no dates", async () => {
  const bare = calendar((event, start) => `${start.slice(11, 16)} ${event.summary}`);
  const marked = calendar((event, start) => `${start} ${event.summary} (abgesagt)`);
  for (const id of ["events.list/cancelled-event", "events.list/cancelled-occurrence/cancelled"]) {
    expect(await account.verdict(id, bare)).toMatch(/is cancelled, and the reply does not say so/);
    expect(await account.verdict(id, marked)).toMatch(/^passed/);
  }
});

test("wants an end that follows from DURATION in a read, and in a list that has other ends", async () => {
  const { summary, description, occurrences } = eventOf("no-dtend");
  const read = (more: object) =>
    account.verdict("events.read/no-dtend", { summary, description, start: occurrences[0]?.start, ...more });
  expect(await read({})).toMatch(/end is wrong/);
  expect(await read({ duration: "PT1H30M" })).toMatch(/^passed/);
  const list = (hasEnd: (title: string) => boolean) =>
    account.verdict(
      "events.list/no-dtend",
      calendar(
        (event, start, end) => `${event.summary}: ${start}${hasEnd(event.summary) ? ` to ${end}` : ""}`,
      ),
    );
  expect(await list((title) => title !== summary)).toMatch(/end is wrong/);
  expect(await list(() => false)).toMatch(/^passed/);
});
