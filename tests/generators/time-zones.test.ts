import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import ICAL from "ical.js";
import { describe, expect, test } from "vitest";
import { render } from "../../generators/formats/event.js";
import { ZONE_HISTORY } from "../../generators/parts/zone-history.js";
import type { NamedZone } from "../../seeds/dates.js";
import { readerPython } from "../support/tools.js";

const DAY = 86_400;
const [FIRST_YEAR, LAST_YEAR] = [1850, 2100];

/** All in seconds. */
interface Transition {
  at: number;
  from: number;
  to: number;
}

const secondsOf = (wallTime: string): number => Date.parse(`${wallTime}Z`) / 1000;

function parseOffset(text: string): number {
  const [, sign, hours, minutes, seconds = 0] = /([+-])(\d\d):(\d\d)(?::(\d\d))?$/.exec(text)!;
  return Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

function transitionsInIntl(timeZone: string): Transition[] {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = (seconds: number): number => parseOffset(format.format(seconds * 1000));
  const transitions = [];
  for (let time = Date.UTC(FIRST_YEAR, 0) / 1000; time < Date.UTC(LAST_YEAR + 1, 0) / 1000; time += 7 * DAY) {
    let [before, after] = [time, time + 7 * DAY];
    const [from, to] = [offsetAt(before), offsetAt(after)];
    if (from === to) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle) === from) before = middle;
      else after = middle;
    }
    transitions.push({ at: after, from, to });
  }
  return transitions;
}

function transitionsInCalendar(calendar: string): Transition[] {
  const observances = ICAL.Component.fromString(calendar)
    .getFirstSubcomponent("vtimezone")!
    .getAllSubcomponents();
  const transitions = observances.flatMap((observance) => {
    // From the text, because ical.js drops an offset's seconds.
    const [from, to] = ["tzoffsetfrom", "tzoffsetto"].map((name) =>
      parseOffset(observance.getFirstProperty(name)!.toJSON()[3]),
    );
    const start = observance.getFirstPropertyValue("dtstart") as ICAL.Time;
    const onsets = new Set(
      [start, ...observance.getAllProperties("rdate").map((date) => date.getFirstValue())].map(String),
    );
    const rule = (observance.getFirstPropertyValue("rrule") as ICAL.Recur | null)?.iterator(start);
    for (let next = rule?.next(); next && next.year <= LAST_YEAR; next = rule!.next())
      onsets.add(String(next));
    return [...onsets].map((onset) => ({ at: secondsOf(onset) - from!, from: from!, to: to! }));
  });
  return transitions.sort((a, b) => a.at - b.at);
}

describe.for(Object.keys(ZONE_HISTORY) as NamedZone[])("the VTIMEZONE of %s", (zone) => {
  const times = { start: "2026-01-05T09:00", end: "2026-01-05T10:00" };
  const calendar = render({
    format: "event",
    uid: "a",
    summary: "A",
    description: "",
    zone,
    ...times,
  }).toString();
  const truth = transitionsInIntl(zone);

  test("has every clock change that Intl knows, to the second, and no other", () => {
    expect(truth.length).toBeGreaterThan(250);
    expect(transitionsInCalendar(calendar)).toEqual(truth);
  });

  test("gives Radicale's parser the right offset on the day before and after each change", async () => {
    const probes = truth.flatMap(({ at, from, to }) => [
      { at: at - DAY, offset: from },
      { at: at + DAY, offset: to },
    ]);
    // Before its first change a definition says nothing.
    probes.shift();
    const wallTimes = probes.map(({ at, offset }) =>
      new Date((at + offset) * 1000).toISOString().slice(0, 19),
    );
    const script = fileURLToPath(new URL("zone_offsets.py", import.meta.url));
    const answer = execFileSync(await readerPython(), [script], {
      input: JSON.stringify({ calendar, times: wallTimes }),
    });
    expect(JSON.parse(answer.toString())).toEqual(probes.map(({ offset }) => offset));
  });
});
