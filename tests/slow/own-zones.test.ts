import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serialize } from "../../generators/parts/jcal.js";
import { vtimezone } from "../../generators/parts/vtimezone.js";
import { CHECKOUT } from "../support/project.js";
import { readerPython } from "../support/tools.js";

const DAY_MS = 86_400_000;

// Half an hour of summer time, a Friday before a Sunday, a change at 24:00, no rule, no changes any more, none ever.
const ZONES = process.env.MCPTEST_ALL_ZONES
  ? Intl.supportedValuesOf("timeZone")
  : [
      "Australia/Lord_Howe",
      "Asia/Jerusalem",
      "America/Santiago",
      "Africa/Cairo",
      "Asia/Kolkata",
      "Etc/GMT+5",
    ];

test.for(ZONES)("Radicale's parser reads the definition of %s as Intl knows the zone", async (timeZone) => {
  const format = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  const wallOf = (time: number) => format.format(time).replace(" ", "T");
  const offsetOf = (time: number) => (Date.parse(`${wallOf(time)}Z`) - time) / 1000;
  const times = [];
  for (
    let time = Date.UTC(1925, 0);
    time < Date.UTC(2060, 0);
    time += (time < Date.UTC(2020, 0) ? 97 : 5) * DAY_MS
  )
    if (offsetOf(time - DAY_MS) === offsetOf(time + DAY_MS)) times.push(time);

  const calendar = serialize(["vcalendar", [], [vtimezone(timeZone)]]).toString();
  const answer = execFileSync(await readerPython(), [join(CHECKOUT, "tests/generators/zone_offsets.py")], {
    input: JSON.stringify({ calendar, times: times.map(wallOf) }),
  });
  const found: number[] = JSON.parse(answer.toString());
  expect(times.filter((time, index) => found[index] !== offsetOf(time)).map(wallOf)).toEqual([]);
  expect(found.length).toBeGreaterThan(3000);
});
