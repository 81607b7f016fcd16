// Holds the answer key of random series to Python's recurring-ical-events, which reads the user's own file.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { addDays } from "../../seeds/dates.js";
import { DATE } from "../support/project.js";
import { readerPython } from "../support/tools.js";
import { calendarOf, eventOf } from "./exports.js";
import { generated } from "./support.js";

const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
const ZONES = ["day", "floating", "UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe"];

/** Rules that give their own start, since the standard leaves the others undefined. */
function rulesFor(day: string, otherDays: string[]): string[] {
  const date = new Date(day);
  const [weekday, dayOfMonth, month] = [
    WEEKDAYS[date.getUTCDay()]!,
    date.getUTCDate(),
    date.getUTCMonth() + 1,
  ];
  const daysInMonth = new Date(Date.UTC(date.getUTCFullYear(), month, 0)).getUTCDate();
  const weekdays = [...new Set([weekday, ...otherDays])].join();
  const [nth, nthLast] = [Math.ceil(dayOfMonth / 7), -Math.ceil((daysInMonth - dayOfMonth + 1) / 7)];
  return [
    ...["DAILY", "WEEKLY", "MONTHLY", "YEARLY"],
    ...[`DAILY;BYDAY=${weekdays}`, `WEEKLY;BYDAY=${weekdays}`, `WEEKLY;WKST=SU;BYDAY=${weekdays}`],
    ...[`MONTHLY;BYDAY=${nth}${weekday}`, `MONTHLY;BYDAY=${nthLast}${weekday}`, `MONTHLY;BYDAY=${weekdays}`],
    ...[
      `MONTHLY;BYDAY=${weekday};BYSETPOS=${nth},-1`,
      `MONTHLY;BYMONTHDAY=${dayOfMonth - daysInMonth - 1},31`,
    ],
    ...[
      `YEARLY;BYMONTH=${month};BYDAY=${nth}${weekday}`,
      `YEARLY;BYMONTH=${month},2;BYMONTHDAY=${dayOfMonth}`,
    ],
  ];
}

const days = (most: number) => fc.integer({ min: 0, max: most });
const anySeries = fc
  .record({
    zone: fc.constantFrom(...ZONES),
    day: days(4000).map((offset) => addDays("2017-01-01", offset)),
    // In the daytime, since readers differ on the length of an event across a change of the clocks.
    time: fc.constantFrom("063000", "120000", "200000"),
    rules: fc.array(
      fc.record({
        kind: fc.nat(13),
        otherDays: fc.subarray(WEEKDAYS),
        interval: fc.integer({ min: 1, max: 4 }),
        end: fc.oneof(
          fc.constant({}),
          fc.record({ count: fc.integer({ min: 1, max: 30 }) }),
          fc.record({ until: days(400) }),
        ),
      }),
      { minLength: 1, maxLength: 2 },
    ),
    excluded: fc.array(days(60), { maxLength: 8 }),
    added: fc.array(days(60), { maxLength: 2 }),
  })
  .map(({ zone, day, time, rules, excluded, added }) => {
    const dayAt = (offset: number) => addDays(day, offset).replaceAll("-", "");
    const line = (name: string, offset: number) => {
      if (zone === "day") return `${name};VALUE=DATE:${dayAt(offset)}`;
      const parameter = zone.includes("/") ? `;TZID=${zone}` : "";
      return `${name}${parameter}:${dayAt(offset)}T${time}${zone === "UTC" ? "Z" : ""}`;
    };
    const untilAt = (offset: number) =>
      dayAt(offset + 2) + ({ day: "", floating: "T120000" }[zone] ?? "T120000Z");
    const endOf = (end: { count?: number; until?: number }) =>
      end.count ? `;COUNT=${end.count}` : end.until === undefined ? "" : `;UNTIL=${untilAt(end.until)}`;
    return [
      line("DTSTART", 0),
      zone === "day" ? "DURATION:P2D" : "DURATION:PT45M",
      ...rules.map(
        ({ kind, otherDays, interval, end }) =>
          `RRULE:FREQ=${rulesFor(day, otherDays)[kind]};INTERVAL=${interval}${endOf(end)}`,
      ),
      ...excluded.map((offset) => line("EXDATE", offset)),
      ...added.map((offset) => line("RDATE", offset)),
    ];
  });

test("the occurrences of 300 random series are those of an independent expander", async () => {
  const events = fc
    .sample(anySeries, { seed: 5545, numRuns: 300 })
    .map((lines, index) => eventOf(`${index}`, ...lines));
  const { items } = await generated({ "calendar/a.ics": calendarOf(...events.flat()) });
  const keys = items.flatMap(({ expect }) => (expect.type === "event" ? expect : []));
  const questions = keys.map(({ endless, seriesStart, occurrences }, index) => ({
    text: calendarOf(...events[index]!),
    since: seriesStart ? DATE : "2016-12-30",
    until: endless ? addDays(occurrences.at(-1)!.end.slice(0, 10), 2) : "2600-01-01",
  }));
  const script = fileURLToPath(new URL("expand.py", import.meta.url));
  const answers = JSON.parse(
    execFileSync(await readerPython(), [script], {
      input: JSON.stringify(questions),
      timeout: 100_000,
    }).toString(),
  );

  expect(keys).toHaveLength(events.length);
  expect(keys.filter(({ seriesStart }) => seriesStart).length).toBeGreaterThan(50);
  for (const [index, { endless, occurrences }] of keys.entries())
    expect
      .soft(occurrences, events[index]!.join("\n"))
      .toEqual(answers[index].slice(0, endless ? 5 : undefined));
});
