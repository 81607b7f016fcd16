import { differingProperties } from "./alterations.js";
import { contentLines, type ContentLine } from "../../core/support/content-lines.js";
import type { DavItem } from "./job.js";

export const TIMES = ["DTSTART", "DTEND", "DURATION", "DUE", "COMPLETED", "RECURRENCE-ID", "RDATE", "EXDATE"];
const ENTRY = ["UID", "SUMMARY", "DESCRIPTION", "CATEGORIES", "STATUS", "RRULE", ...TIMES];

/** The properties that each kind's `expect` tells of. */
const TOLD: Record<DavItem["kind"], readonly string[]> = {
  event: [...ENTRY, "LOCATION", "ORGANIZER", "ATTENDEE"],
  task: [...ENTRY, "PERCENT-COMPLETE", "PRIORITY"],
  contact: ["UID", "FN", "N", "EMAIL", "TEL", "ORG", "TITLE", "ADR", "NOTE"],
};
/** Those that it tells of only where it has one of these fields. */
const TOLD_IN: Partial<Record<string, readonly string[]>> = {
  PHOTO: ["photo"],
  BDAY: ["birthday", "birthdayWithoutYear"],
};
/** Radicale drops any further ones, which `expect` leaves out too. */
const COMPONENTS: Partial<Record<string, number>> = { N: 5, ADR: 7 };

export function isInKey({ kind, expect }: DavItem, property: string): boolean {
  return TOLD_IN[property]?.some((field) => Reflect.get(expect, field)) ?? TOLD[kind].includes(property);
}

/** The properties in which the stored item no longer says what its `expect` does. */
export function contradictions(item: DavItem, fixture: string, stored: string): string[] {
  const isTold = ({ name, within }: ContentLine): boolean =>
    isInKey(item, name) && /^V(EVENT|TODO|CARD)$/.test(within.at(-1)?.name ?? "");
  const told = (text: string): ContentLine[] => contentLines(text).filter(isTold).flatMap(essenceOf);
  return differingProperties(told(fixture), told(stored));
}

function essenceOf(line: ContentLine): ContentLine[] {
  const parameters = line.parameters.filter((parameter) => /^CN=/i.test(parameter));
  return valuesOf(line).map((value) => ({ ...line, parameters, value }));
}

/**
 * Radicale writes a zone that equals UTC as Z, drops a duration of nothing, words a period's length anew, and gives
 * an exception the form of its series' start.
 */
function valuesOf({ name, value }: ContentLine): string[] {
  if (name in COMPONENTS) return [value.split(/(?<!\\);/, COMPONENTS[name]).join(";")];
  if (name === "DURATION") return /[1-9]/.test(value) ? [value] : [];
  if (!TIMES.includes(name)) return [value];
  return value.split(",").map((time) => time.replace(name === "EXDATE" ? /T.*/ : /Z|\/P.*/g, ""));
}
