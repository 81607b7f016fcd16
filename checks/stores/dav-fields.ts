import ICAL from "ical.js";
import { instantAt, isZone } from "../mapping/wall-time.js";
import { clip, unfold } from "../text.js";
import { PARAMETERS, type Fields } from "./adapter.js";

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
/** These are read in parts, or with the value that they belong to. */
const APART = ["n", "org", "x-ablabel"];
/** They say how a value is written, or what holds without them. */
const IDLE_PARAMETER =
  /^((value|charset|encoding|tzid|group|pref|mediatype)=.*|type=(pref|internet|voice|jpe?g|png)|cutype=individual|role=req-participant|partstat=needs-action|rsvp=false)$/;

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
    if (!saysNothing && !APART.includes(name)) fields[NAMES[subject][name] ?? name] = value;
  }
  for (const property of entry.getAllProperties().filter(({ name }) => !BOOKKEEPING.includes(name))) {
    const parameters = parametersOf(property, entry);
    // Also where it has none, since a value that is gone takes its parameters along.
    const name = `${PARAMETERS}${property.name} ${clip(valueOf(property), 60)}`;
    fields[name] = [fields[name] ?? [], parameters].flat().filter(Boolean).sort().join("\n");
  }
  const partsOf = (name: string): string[] => [entry.getFirstPropertyValue(name) ?? []].flat().map(String);
  const [name, [organization, ...units]] = [partsOf("n"), partsOf("org")];
  if (name.length > 0) [fields.familyName = "", fields.givenName = ""] = name;
  if (name.slice(2).some(Boolean))
    fields["other parts of the name"] = name.slice(2).join(";").replace(/;+$/, "");
  if (organization) fields.organization = organization;
  if (units.some(Boolean)) fields["organization's units"] = units.filter(Boolean).join(";");
  const [start, end] = ["dtstart", "dtend"].map((one) => entry.getFirstProperty(one));
  if (subject === "events" && start && !end) fields.end = textOf(new ICAL.Event(entry).endDate, start);
  if (entry.hasProperty("duration") && (end ?? entry.hasProperty("due")))
    fields["duration beside the end"] = "yes";
  // The instants stay the same without the zone, but a series would shift at the next clock change.
  const zone = entry.hasProperty("rrule") && entry.getFirstProperty("dtstart")?.getFirstParameter("tzid");
  if (zone) fields["time zone"] = zone;
  const alarms = entry.getAllSubcomponents("valarm").flatMap((alarm) => alarm.getAllProperties("trigger"));
  if (alarms.length > 0) fields.alarms = alarms.map(valueOf).sort().join("\n");
  const actions = entry
    .getAllSubcomponents("valarm")
    .map((alarm) => String(alarm.getFirstPropertyValue("action")));
  if (alarms.length > 0) fields["kinds of alarm"] = actions.sort().join("\n");
  return fields;
}

/** Each value apart, as `type=fax`. Apple's label for a value counts as one. */
function parametersOf(property: Property, entry: Component): string[] {
  const [, parameters] = property.toJSON() as [string, Record<string, string | string[]>];
  const groupOf = (one: Property): string => String(one.getParameter("group")).toLowerCase();
  const labels = parameters.group
    ? entry.getAllProperties("x-ablabel").filter((one) => groupOf(one) === groupOf(property))
    : [];
  return Object.entries({ ...parameters, label: [parameters.label ?? [], labels.map(valueOf)].flat() })
    .flatMap(([name, values]) =>
      [values].flat().flatMap((value) => value.split(",").map((one) => `${name}=${one}`.toLowerCase())),
    )
    .filter((parameter) => !IDLE_PARAMETER.test(parameter));
}

function valuesOf(property: Property): string[] {
  return property.getValues().map((value) => textOf(value, property));
}

function valueOf(property: Property): string {
  return valuesOf(property).join();
}

function textOf(value: unknown, property: Property): string {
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
  // A client may name a zone without defining it.
  const zone = property.getFirstParameter("tzid") as string | undefined;
  if (!isInstant && !value.isDate && zone && isZone(zone))
    return new Date(instantAt(Date.parse(`${value.toString()}Z`), zone)).toISOString().replace(".000", "");
  return (isInstant ? value.convertToZone(ICAL.Timezone.utcTimezone) : value).toString();
}
