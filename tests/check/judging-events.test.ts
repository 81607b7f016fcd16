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
  const { summary, occurrences, location } = account.manifest.expect(id, "event");
  const { uid } = account.manifest.get(id, "event");
  const right = occurrences.map((span) => ({ location, ...span }));
  const entries = change(right).map((entry) => ({ title: summary, path: encodeURIComponent(uid), ...entry }));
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

test("fails the start of a series in place of its occurrence, unless the connector lists series", async () => {
  const first = [
    { title: "Lauftreff Dauerdoebel", start: "2025-10-14T05:00:00Z", end: "2025-10-14T05:45:00Z" },
  ];
  const id = "events.list/series-began-before-window";
  expect(await account.verdict(id, first)).toMatch(/start is wrong/);
  expect(await account.verdict(id, first, {}, { recurrence: "series" })).toMatch(/^passed/);
});

test("fails an all-day event on the day of its end", async () => {
  const always = [{ title: "Pflanzentausch Eintagsrotauge", start: "2026-12-13", end: "2026-12-14" }];
  expect(await account.verdict("events.list/all-day-exclusive-end", always)).toMatch(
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
