// Whether the backend has what was sent, and all else as it was.
import { Failure } from "../verdict.js";
import { OCCURRENCE, PARAMETERS, type Fields, type Found } from "../stores/adapter.js";
import { clip } from "../text.js";

/** They say where an item goes, or are made from one another. */
const DERIVED = ["folder", "name", "givenName", "familyName", "notebook.title", "notebook.path"];
/** A card may have several, of which a write replaces one or all, or to which it adds one. */
const LISTS = ["email", "phone"];
const TIMES = ["start", "end", "due"];
const FLOATING = /T[\d:]+$/;

/** @param sent Each must be stored. @param before Each other field must be as it was. */
export function requireStored({ fields }: Pick<Found, "fields">, sent: Fields, before?: Fields): void {
  const expected = { ...before, ...sent };
  const wrong = Object.keys(before ? { ...fields, ...expected } : sent).filter(
    (name) => plain(fields[name]) !== plain(expected[name]) && !isExcused(name, fields, sent, before ?? {}),
  );
  if (wrong.length === 0) return;
  const describe = (values: Fields): string =>
    wrong.map((name) => `${name}: ${JSON.stringify(clip(values[name] ?? "", 200))}`).join(", ");
  throw new Failure(`The backend now has ${describe(fields)}.`, describe(expected)).because(
    causeOf(wrong, fields, sent),
  );
}

function plain(value = ""): string {
  return value.replaceAll("\r\n", "\n").trimEnd();
}

function isExcused(name: string, now: Fields, sent: Fields, before: Fields): boolean {
  const [old, stored] = [before, now].map((fields) => fields[name]?.split("\n").filter(Boolean)) as [
    string[]?,
    string[]?,
  ];
  const field = name.replace(OCCURRENCE, "");
  if (DERIVED.includes(name)) return name in sent ? !stored : DERIVED.some((one) => one in sent);
  // Parameters go with their value, and a server may add some.
  if (field.startsWith(PARAMETERS)) return !old || !stored || old.every((one) => stored.includes(one));
  if (name === "other parts of the name")
    return "name" in sent && !("givenName" in sent || "familyName" in sent);
  if (name === "organization's units") return "organization" in sent;
  if (LISTS.includes(name) && name in sent && old && stored) {
    const others = stored.filter((one) => one !== sent[name]);
    return (
      others.length === stored.length - 1 &&
      others.length >= old.length - 1 &&
      others.every((one) => old.includes(one))
    );
  }
  // A changed date of a series follows the series in whatever it had not changed.
  const isInherited = field !== name && field in sent && (before[name] ?? before[field]) === before[field];
  return isInherited && !TIMES.includes(field) && plain(now[name]) === plain(sent[field]);
}

function causeOf(wrong: readonly string[], now: Fields, sent: Fields): string {
  if ("unreadable" in now) return "A write leaves an item that cannot be parsed.";
  const lost = wrong.find((name) => name in sent);
  if (lost !== undefined && TIMES.includes(lost)) {
    const [given = "", stored = ""] = [sent[lost], now[lost]];
    if (!given.includes("T") && stored.includes("T")) return "An all-day date is stored as a time of day.";
    if (FLOATING.test(stored)) return "A time with an offset is stored as a floating time, without its zone.";
    return "A time is not stored as it was sent.";
  }
  if (lost !== undefined) return "Text is not stored as it was sent.";
  const own = wrong.filter((name) => !name.includes(PARAMETERS) && name !== "time zone");
  if (own.some((name) => !now[name])) return "An update drops what it was not asked to change.";
  const [first = wrong[0] ?? ""] = own;
  if (first === "time zone")
    return "An update drops a series' time zone, so that it shifts at the next clock change.";
  if (OCCURRENCE.test(first)) return "An update overwrites what a changed occurrence had of its own.";
  if (TIMES.includes(first) && FLOATING.test(now[first] ?? ""))
    return "An update turns an item's times into floating ones.";
  const field = first.startsWith(PARAMETERS) ? "parameters, such as a number's types" : first;
  return `An update changes what it was not asked to: ${field}.`;
}
