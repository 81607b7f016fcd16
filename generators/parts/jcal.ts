import ICAL from "ical.js";

// ical.js does not count the space that starts a continued line, and would exceed the limit of 75 bytes.
ICAL.foldLength = 74;

/** iCalendar and vCard as JSON (RFC 7265 and 7095). ical.js does the escaping and folding. */
export type Property = [name: string, parameters: Record<string, string>, type: string, ...values: unknown[]];
export type Component = [name: string, properties: Property[], components: Component[]];

/** No property for no value. */
export function optional(name: string, type: string, ...values: unknown[]): Property[] {
  return values[0] === undefined ? [] : [[name, {}, type, ...values]];
}

export function serialize(component: Component): Buffer {
  return Buffer.from(ICAL.stringify(component));
}
