import type { NamedZone } from "../../seeds/dates.js";
import type { Component, Property } from "./jcal.js";
import { ZONE_HISTORY, type Observance, type Sunday } from "./zone-history.js";

function sundayOf(year: number, { month, week }: Sunday): string {
  const earliest = new Date(
    week === -1 ? Date.UTC(year, month, -6) : Date.UTC(year, month - 1, week * 7 - 6),
  );
  earliest.setUTCDate(earliest.getUTCDate() + ((7 - earliest.getUTCDay()) % 7));
  return earliest.toISOString().slice(0, 10);
}

function componentsOf({ name, daylight, from, to, dates = [], rules = [] }: Observance): Component[] {
  const component = (start: string, repeats: Property[]): Component => [
    daylight ? "daylight" : "standard",
    [
      ["tzname", {}, "text", name],
      ["tzoffsetfrom", {}, "utc-offset", from],
      ["tzoffsetto", {}, "utc-offset", to],
      ["dtstart", {}, "date-time", start],
      ...repeats,
    ],
    [],
  ];
  const past = [...dates];
  const inForce: Component[] = [];
  for (const rule of rules) {
    const onset = (year: number): string => `${sundayOf(year, rule)}T${rule.at}`;
    if (rule.until === undefined) {
      const yearly = { freq: "YEARLY", bymonth: rule.month, byday: `${rule.week}SU` };
      inForce.push(component(onset(rule.since), [["rrule", {}, "recur", yearly]]));
    } else {
      // Radicale's parser reads UNTIL as local time and loses a rule's last year, so past rules are spelled out.
      for (let year = rule.since; year <= rule.until; year++) past.push(onset(year));
    }
  }
  const [first] = past.sort();
  if (first === undefined) return inForce;
  // One date a line, the first included: some readers see only a line's first date, and ignore DTSTART beside RDATE.
  return [
    component(
      first,
      past.map((date) => ["rdate", {}, "date-time", date]),
    ),
    ...inForce,
  ];
}

export function vtimezone(zone: NamedZone): Component {
  return ["vtimezone", [["tzid", {}, "text", zone]], ZONE_HISTORY[zone].flatMap(componentsOf)];
}
