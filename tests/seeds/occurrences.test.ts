import fc from "fast-check";
import ICAL from "ical.js";
import { expect, test } from "vitest";
import { render } from "../../generators/formats/event.js";
import type { EventContent } from "../../seeds/content/calendar.js";
import { addDays } from "../../seeds/dates.js";
import { catalogueOf } from "../support/catalogue.js";

/** By ical.js, from the rule and the VTIMEZONE in the file. The seeds count with Intl instead. */
function expand(content: EventContent, limit: number): { start: string; end: string }[] {
  const [series, ...exceptions] = ICAL.Component.fromString(render(content).toString()).getAllSubcomponents(
    "vevent",
  );
  const event = new ICAL.Event(series, { exceptions });
  const format = (time: ICAL.Time): string =>
    (time.isDate ? time : time.convertToZone(ICAL.Timezone.utcTimezone)).toString();
  const starts = event.iterator();
  const occurrences = [];
  for (let next = starts.next(); next && occurrences.length < limit; next = starts.next()) {
    const { startDate, endDate } = event.getOccurrenceDetails(next);
    occurrences.push({ start: format(startDate), end: format(endDate) });
  }
  return occurrences;
}

test("the expected occurrences are right for any reference date", () => {
  const anyDay = fc.integer({ min: 0, max: 20_000 }).map((days) => addDays("1990-01-01", days));
  const agrees = fc.property(anyDay, (referenceDate) => {
    for (const { content, expect: wanted } of catalogueOf(["base"], referenceDate).seeds) {
      if (content.format !== "event" || wanted.type !== "event") continue;
      expect(expand(content, wanted.endless ? wanted.occurrences.length : Infinity), content.uid).toEqual(
        wanted.occurrences,
      );
    }
  });
  // A monthly series from the 31st, and days on which the clocks change in Berlin and in New York.
  const examples: [string][] = [["2027-01-31"], ["2027-03-28"], ["2027-10-31"], ["2027-03-07"]];
  fc.assert(agrees, { seed: 2, numRuns: 12, examples });
});

test("a yearly series from 29 February takes place only in leap years", () => {
  const { expect: wanted } = catalogueOf(["base"], "2028-02-19").seeds.find(
    ({ id }) => id === "yearly-event",
  )!;
  expect(wanted).toMatchObject({
    occurrences: [2028, 2032, 2036, 2040, 2044].map((year) => ({
      start: `${year}-02-29`,
      end: `${year}-03-01`,
    })),
  });
});
