import ICAL from "ical.js";
import type { Zone } from "../../seeds/dates.js";
import { serialize } from "./jcal.js";
import { vtimezone } from "./vtimezone.js";

/** A calendar around lines that a seed spells out. It defines the zone if a line refers to it. */
export function writtenCalendar(lines: readonly string[], zone: Zone): Buffer {
  const crlf = (rows: readonly string[]): Buffer =>
    Buffer.from(rows.map((row) => `${ICAL.helpers.foldline(row)}\r\n`).join(""));
  const zoned = zone !== "UTC" && lines.some((line) => line.includes(`;TZID=${zone}:`));
  return Buffer.concat([
    crlf(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//mcptest//fixtures//EN"]),
    ...(zoned ? [serialize(vtimezone(zone))] : []),
    crlf([...lines, "END:VCALENDAR"]),
  ]);
}
