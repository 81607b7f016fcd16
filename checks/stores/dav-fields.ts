import ICAL from "ical.js";
import { unfold } from "../text.js";
import type { Fields } from "./adapter.js";

type Component = InstanceType<typeof ICAL.Component>;
type Property = InstanceType<typeof ICAL.Property>;
export type DavSubject = "events" | "tasks" | "contacts";

/** The placeholder for each property that an operation can set. */
const NAMES: Record<DavSubject, Readonly<Record<string, string>>> = {
  events: {
    summary: "title",
    description: "description",
    location: "location",
    dtstart: "start",
    dtend: "end",
  },
  tasks: { summary: "title", description: "description", due: "due" },
  contacts: { fn: "name", email: "email", tel: "phone", note: "note" },
};
/** A client may set these with any write. */
const BOOKKEEPING = [
  "dtstamp",
  "last-modified",
  "created",
  "sequence",
  "rev",
  "prodid",
  "version",
  "duration",
];
/** These mean the same as no property. */
const DEFAULTS = ["transp:OPAQUE", "class:PUBLIC", "status:CONFIRMED", "status:NEEDS-ACTION", "priority:0"];

/** What an item means, in a form that stays the same when a client only writes it differently. */
export function fieldsOf(subject: DavSubject, data: string): Fields {
  const root = ICAL.Component.fromString(subject === "contacts" ? withPlainSemicolons(data) : data);
  const entries =
    subject === "contacts" ? [root] : root.getAllSubcomponents(subject === "events" ? "vevent" : "vtodo");
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const moved = entries.length > 1 && entry.getFirstProperty("recurrence-id");
      const prefix = moved ? `occurrence ${valueOf(moved)}: ` : "";
      return Object.entries(entryFields(subject, entry)).map(([name, value]) => [prefix + name, value]);
    }),
  );
}

/** In a vCard, ical.js leaves an escaped semicolon as it is unless the property has parts. */
function withPlainSemicolons(card: string): string {
  return unfold(card).replace(/^(?:FN|NOTE|TITLE)[;:].*/gim, (line) =>
    line.replace(/\\./g, (escape) => (escape === "\\;" ? ";" : escape)),
  );
}

function entryFields(subject: DavSubject, entry: Component): Fields {
  const fields: Record<string, string> = {};
  for (const name of new Set(entry.getAllProperties().map((property) => property.name))) {
    const value = entry.getAllProperties(name).flatMap(valuesOf).sort().join("\n");
    const saysNothing = value === "" || BOOKKEEPING.includes(name) || DEFAULTS.includes(`${name}:${value}`);
    if (!saysNothing && name !== "n") fields[NAMES[subject][name] ?? name] = value;
  }
  const name: unknown = entry.getFirstPropertyValue("n");
  if (name) [fields.familyName = "", fields.givenName = ""] = [name].flat().map(String);
  if (subject === "events" && entry.hasProperty("dtstart"))
    fields.end = textOf(new ICAL.Event(entry).endDate);
  // The instants stay the same without the zone, but a series would shift at the next clock change.
  const zone = entry.hasProperty("rrule") && entry.getFirstProperty("dtstart")?.getFirstParameter("tzid");
  if (zone) fields["time zone"] = zone;
  const alarms = entry.getAllSubcomponents("valarm").flatMap((alarm) => alarm.getAllProperties("trigger"));
  if (alarms.length > 0) fields.alarms = alarms.map(valueOf).sort().join("\n");
  return fields;
}

function valuesOf(property: Property): string[] {
  return property.getValues().map(textOf);
}

function valueOf(property: Property): string {
  return valuesOf(property).join();
}

function textOf(value: unknown): string {
  if (value instanceof ICAL.Duration) return `${value.toSeconds()} s`;
  if (value instanceof ICAL.Recur) {
    const parts = value.toString().split(";");
    return parts
      .filter((part) => part !== "INTERVAL=1")
      .sort()
      .join(";");
  }
  if (!(value instanceof ICAL.Time) || value instanceof ICAL.VCardTime) return String(value);
  const isInstant = !value.isDate && value.zone !== ICAL.Timezone.localTimezone;
  return (isInstant ? value.convertToZone(ICAL.Timezone.utcTimezone) : value).toString();
}
