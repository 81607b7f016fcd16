// `expect` leaves much of an event or a card out. What a client loses of that shows under the property's own name.
import type { FieldChange } from "../../core/changes/change.js";
import { contentLines, isInZone, type ContentLine } from "../../core/support/content-lines.js";
import { groupBy } from "../../core/support/group-by.js";
import { sha256 } from "../../core/support/hash.js";
import { meaningOf, parametersOf } from "../../core/support/line-meaning.js";

/** The fields of `expect` that tell of each property. */
const TOLD_BY: Partial<Record<string, readonly string[]>> = {
  UID: ["uid"],
  SUMMARY: ["summary"],
  DESCRIPTION: ["description"],
  LOCATION: ["location"],
  CATEGORIES: ["categories"],
  STATUS: ["status", "uid"],
  ORGANIZER: ["organizer"],
  ATTENDEE: ["attendees"],
  VALARM: ["alarmMinutesBefore"],
  RRULE: ["occurrences", "recurring"],
  RDATE: ["occurrences"],
  EXDATE: ["occurrences"],
  "RECURRENCE-ID": ["occurrences"],
  DUE: ["due", "recurring"],
  COMPLETED: ["completed"],
  "PERCENT-COMPLETE": ["percentComplete"],
  PRIORITY: ["priority"],
  VERSION: ["uid"],
  FN: ["fullName"],
  N: ["givenName", "familyName"],
  EMAIL: ["emails"],
  TEL: ["typedPhones"],
  ADR: ["typedAddresses"],
  ORG: ["organization", "organizationUnits"],
  TITLE: ["jobTitle"],
  BDAY: ["birthday", "birthdayWithoutYear"],
  NOTE: ["note"],
  PHOTO: ["photo"],
};
const TOLD_PARAMETERS = /^((TEL|ADR|PHOTO) type|(ATTENDEE|ORGANIZER) (cn|partstat|rsvp)|\S+ tzid)=/;
const UNTOLD_PARTS: Partial<Record<string, readonly number[]>> = { N: [2, 3, 4], ADR: [0, 1, 4] };
/** An event's `occurrences` tell all of these, and there are many ways to write the same times. */
const TIMES = /^(DTSTART|DTEND|DURATION)$/;
/** A client rewrites these with any change. */
const STAMPS = /^(DTSTAMP|LAST-MODIFIED|CREATED|SEQUENCE|REV|PRODID)$/;
const LISTS = /^(EXDATE|RDATE|CATEGORIES)$/;
const LONGEST_LINE = 300;

type Fields = Record<string, FieldChange>;

/** @param told The fields of `expect` that differ. Undefined where one side cannot be parsed. */
export function compareLines(
  before: string,
  after: string,
  told: Fields | undefined,
): { fields: Fields; stamps: Fields } {
  const [old, now] = [propertiesOf(before), propertiesOf(after)] as const;
  const found = { fields: {} as Fields, stamps: {} as Fields };
  const hasBoth = (date: string): boolean =>
    [old, now].every((side) => side.get("RECURRENCE-ID")?.some(({ value }) => value === date));
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    const [lost = [], gained = []] = [old.get(name), now.get(name)];
    if (meaningsOf(lost) === meaningsOf(gained)) continue;
    const [property = "", date] = name.split("@");
    const isTime = TIMES.test(property) && (lost[0] ?? gained[0])?.within[1]?.name === "VEVENT";
    if (told && (isTime || (date !== undefined && !hasBoth(date)))) continue;
    if (told && TOLD_BY[name]?.some((field) => field in told) && !losesDetail(lost, gained)) continue;
    found[STAMPS.test(property) ? "stamps" : "fields"][name] = { before: shown(lost), after: shown(gained) };
  }
  return found;
}

/** An alarm's lines are one property, and those of a moved date are named as in `SUMMARY@20261223T193000`. */
function propertiesOf(text: string): Map<string, ContentLine[]> {
  const all = contentLines(text);
  const dates = new Map(
    all.filter(({ name }) => name === "RECURRENCE-ID").map((one) => [one.within[1], one.value]),
  );
  const isOfItem = (line: ContentLine): boolean =>
    line.name !== "BEGIN" &&
    !isInZone(line) &&
    (line.within.length > 1 || line.within[0]?.name !== "VCALENDAR");
  const lines = all.filter((line) => isOfItem(line) && /[^;\s]/.test(line.value)).flatMap(normalised);
  return groupBy(lines, ({ name, within }) => {
    const date = name === "RECURRENCE-ID" ? undefined : dates.get(within[1]);
    return (within[2]?.name ?? name) + (date === undefined ? "" : `@${date}`);
  });
}

/** Clients number a card's groups anew, and order a rule's parts and split a list as they like. */
function normalised(line: ContentLine): ContentLine[] {
  const { name, value } = line;
  const values = LISTS.test(name)
    ? value.split(/(?<!\\),/)
    : [name === "RRULE" ? value.split(";").sort().join(";") : value];
  return values.map((one) => ({ ...line, group: "", value: one }));
}

function meaningsOf(lines: readonly ContentLine[]): string {
  return lines.map(meaningOf).sort().join();
}

/** Whether a line that is still there has lost or changed something that `expect` does not show. */
function losesDetail(before: readonly ContentLine[], after: readonly ContentLine[]): boolean {
  const ofAlarms = (lines: readonly ContentLine[]): string =>
    meaningsOf(lines.filter(({ name, within }) => within[2]?.name === "VALARM" && name !== "TRIGGER"));
  if (before.length > 0 && after.length > 0 && ofAlarms(before) !== ofAlarms(after)) return true;
  const detailsOf = (line: ContentLine): string[] => [
    ...parametersOf(line).filter((parameter) => !TOLD_PARAMETERS.test(`${line.name} ${parameter}`)),
    ...line.value
      .split(/(?<!\\);/)
      .flatMap((part, at) => (part && UNTOLD_PARTS[line.name]?.includes(at) ? `${at} ${part}` : [])),
  ];
  const isSole = before.length === 1 && after.length === 1;
  return before.some((line) => {
    const kept = after.filter((other) => isSole || (other.name === line.name && other.value === line.value));
    return kept.length > 0 && detailsOf(line).some((detail) => !kept.flatMap(detailsOf).includes(detail));
  });
}

function shown(lines: readonly ContentLine[]): string[] | null {
  const texts = lines.map(({ name, parameters, value }) => {
    const isLong = value.length > LONGEST_LINE && !/\s/.test(value);
    return `${[name, ...parameters].join(";")}:${isLong ? `${value.slice(0, 40)}… (SHA-256 ${sha256(value).slice(0, 16)})` : value}`;
  });
  return texts.length > 0 ? texts : null;
}
