import type { EventContent, TaskContent } from "../../seeds/content/calendar.js";
import { FIXED_INSTANT, isDay, type Zone } from "../../seeds/dates.js";
import { optional, serialize, type Component, type Property } from "./jcal.js";
import { vtimezone } from "./vtimezone.js";

/** `time` is a day or a wall time. */
export function timeProperty(name: string, time: string, zone: Zone): Property {
  if (isDay(time)) return [name, {}, "date", time];
  const withSeconds = time.padEnd(19, ":00");
  return zone === "UTC"
    ? [name, {}, "date-time", `${withSeconds}Z`]
    : [name, { tzid: zone }, "date-time", withSeconds];
}

export function entryProperties({
  uid,
  summary,
  description,
  categories = [],
}: EventContent | TaskContent): Property[] {
  return [
    ["uid", {}, "text", uid],
    ["dtstamp", {}, "date-time", FIXED_INSTANT],
    ["summary", {}, "text", summary],
    ["description", {}, "text", description],
    ...optional("categories", "text", ...categories),
  ];
}

/** Defines the zone if a time refers to it. */
export function calendarOf(entries: Component[], zone: Zone): Buffer {
  const zoned = entries.some(([, properties]) => properties.some(([, parameters]) => "tzid" in parameters));
  return serialize([
    "vcalendar",
    [
      ["version", {}, "text", "2.0"],
      ["prodid", {}, "text", "-//mcptest//fixtures//EN"],
    ],
    zoned && zone !== "UTC" ? [vtimezone(zone), ...entries] : entries,
  ]);
}
