import type { Zone } from "../../seeds/dates.js";
import { optional, type Component, type Property } from "./jcal.js";
import { historyFromIntl } from "./zone-from-intl.js";
import { ZONE_HISTORY, type Observance, type Sunday, type Yearly } from "./zone-history.js";

function sundayOf(year: number, { month, week }: Sunday): string {
  const earliest = new Date(
    week === -1 ? Date.UTC(year, month, -6) : Date.UTC(year, month - 1, week * 7 - 6),
  );
  earliest.setUTCDate(earliest.getUTCDate() + ((7 - earliest.getUTCDay()) % 7));
  return earliest.toISOString().slice(0, 10);
}

function componentsOf({ name, daylight, from, to, dates = [], rules = [], yearly }: Observance): Component[] {
  const component = (start: string, repeats: Property[]): Component => [
    daylight ? "daylight" : "standard",
    [
      ...optional("tzname", "text", name),
      ["tzoffsetfrom", {}, "utc-offset", from],
      ["tzoffsetto", {}, "utc-offset", to],
      ["dtstart", {}, "date-time", start],
      ...repeats,
    ],
    [],
  ];
  const past = [...dates];
  const repeating = ({ start, rule }: Yearly): Component =>
    component(start, [["rrule", {}, "recur", { freq: "YEARLY", ...rule }]]);
  const inForce = yearly ? [repeating(yearly)] : [];
  for (const rule of rules) {
    const onset = (year: number): string => `${sundayOf(year, rule)}T${rule.at}`;
    if (rule.until === undefined) {
      inForce.push(
        repeating({ start: onset(rule.since), rule: { bymonth: rule.month, byday: `${rule.week}SU` } }),
      );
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

const histories = new Map<string, readonly Observance[]>(Object.entries(ZONE_HISTORY));

export function vtimezone(zone: Zone): Component {
  const history = histories.get(zone) ?? historyFromIntl(zone);
  histories.set(zone, history);
  return ["vtimezone", [["tzid", {}, "text", zone]], history.flatMap(componentsOf)];
}
