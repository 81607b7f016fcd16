import type { HttpResponse } from "../../core/support/http-transport.js";
import { printable } from "../../core/support/printable.js";
import { contentLines, isInZone, type ContentLine } from "./content-lines.js";

const MOST_WORDS_LENGTH = 120;
const LONGEST_NAME = 255;
/** Radicale's default for `max_vevent_rrule_occurrence`. */
const MOST_OCCURRENCES = 10_000;
const TIMES = new Set([
  "DTSTART",
  "DTEND",
  "DUE",
  "RECURRENCE-ID",
  "EXDATE",
  "DTSTAMP",
  "CREATED",
  "LAST-MODIFIED",
]);
const FREQUENCY = /(^|;)FREQ=(SECOND|MINUTE|HOUR|DAI|WEEK|MONTH|YEAR)LY(;|$)/i;

/** Radicale gives its reason only in its log, so the item is searched for the faults that it is known to refuse. */
export function causeOf({ status, body }: HttpResponse, name: string, text: string): string {
  const answer = body.toString();
  const words = (/<(?:\w+:)?(no-uid-conflict)/.exec(answer)?.[1] ?? answer.replace(/<[^<>]*>/g, " "))
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MOST_WORDS_LENGTH);
  const said = words ? `${status} (${printable(words)})` : String(status);
  const reason = reasonFor(status, name, text);
  return reason
    ? `${said}, probably because ${printable(reason)}.`
    : `${said}. Radicale's log has the reason.`;
}

function reasonFor(status: number, name: string, text: string): string | undefined {
  const size = `its ${Math.ceil(Buffer.byteLength(text) / 1000)} kB are over`;
  if (status === 409) return "another item in the collection has its UID";
  if (status === 412) return `${size} the server's max_resource_size`;
  if (status === 413) return `${size} the server's max_content_length, or a proxy's limit`;
  if (Buffer.byteLength(name) > LONGEST_NAME) return "its name is too long for a file";
  if (text.startsWith("\uFEFF")) return "it begins with a byte order mark";
  const lines = contentLines(text).filter((line) => !isInZone(line));
  const uids = new Set(
    lines.filter((line) => line.name === "UID" && line.within.length <= 2).map(({ value }) => value),
  );
  if (uids.size !== 1) return uids.size === 0 ? "it has no UID" : "it has more than one UID";
  if (lines[0]?.within[0]?.name === "VCARD")
    return lines.some((line) => line.name === "FN") ? undefined : "it has no FN";
  const entries = [...new Set(lines.flatMap(({ within }) => within[1] ?? []))].map((entry) =>
    lines.filter(({ within }) => within.at(-1) === entry),
  );
  const masters = entries.filter((entry) => !entry.some((line) => line.name === "RECURRENCE-ID"));
  if (masters.length > 1) return "two entries have its UID and no RECURRENCE-ID";
  const fault = entries.map(faultOf).find(Boolean);
  return fault ?? (masters.length === 0 ? "it changes an occurrence of a series that is missing" : undefined);
}

function faultOf(entry: readonly ContentLine[]): string | undefined {
  const valueOf = (name: string): string | undefined => entry.find((line) => line.name === name)?.value;
  const [start, rule] = [valueOf("DTSTART"), valueOf("RRULE")];
  if (entry[0]?.within[1]?.name === "VEVENT" && start === undefined) return "it has no DTSTART";
  const wrong = entry.find(({ name, value }) => TIMES.has(name) && !value.split(",").every(isTime));
  if (wrong) return `${wrong.name} ${wrong.value.slice(0, 40)} is not a valid date`;
  if (valueOf("DTEND") !== undefined && valueOf("DURATION") !== undefined)
    return "it has both DTEND and DURATION";
  if (rule === undefined) return undefined;
  if (!FREQUENCY.test(rule)) return "its RRULE has no valid FREQ";
  if (Number(/COUNT=(\d+)/i.exec(rule)?.[1]) > MOST_OCCURRENCES)
    return "it repeats more often than the server allows";
  const until = /UNTIL=(\d{8})/i.exec(rule)?.[1];
  return until !== undefined && until < (start ?? "").slice(0, 8)
    ? "its UNTIL is before its DTSTART"
    : undefined;
}

function isTime(value: string): boolean {
  const day = /^(\d{4})(\d\d)(\d\d)(?:T(?:[01]\d|2[0-3])[0-5]\d[0-6]\dZ?)?$/.exec(value)?.slice(1).join("-");
  // Date rolls 30 February over into March.
  return day !== undefined && (new Date(day).toJSON() as string | null)?.startsWith(day) === true;
}
