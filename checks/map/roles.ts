// What an argument is for, going by its name.
import type { Subject, Verb } from "../mapping/subjects.js";
import type { Parameter } from "./parameters.js";
import { nounOf } from "./vocabulary.js";

const whole = (source: string): RegExp => new RegExp(`^(?:${source.replace(/\n\s*/g, "|")})$`);
const REFERENCE = "( (ids?|uid|url|uri|href|path|name|title|slug))?";
const MOMENT = "( ?(date ?time|date|time|at|iso|datum|zeit))?";

/** The first that fits counts. Each is tested on the words of a name, joined by spaces. */
const ROLES = {
  confirm: whole("confirm(ed|ation)?( \\w+)?|(are you )?sure|bestaetig\\w+"),
  dryRun: whole("dry ?run"),
  to: whole("to( (address(es)?|e?mails?))?|recipients?( (address(es)?|e?mails?))?|empfaenger"),
  cc: whole("cc( \\w+)?"),
  bcc: whole("bcc( \\w+)?"),
  sender: whole("(from|sender)( (address|e?mail))?|absender"),
  subject: whole("subject|betreff"),
  enclosure: whole("(attachments?|files?)( paths?)?"),
  destination: whole("(destination|dest|target|to|new|ziel)( ?(folder|mailbox|ordner))?( (name|path))?"),
  flag: whole("(add )?flags?( to add)?|(is )?(flagged|starred)"),
  switch: whole("operation|action|op|mode|add|set|value|enabled?"),
  etag: whole("e ?tag|if match"),
  limit: whole(
    "limit|max(imum)?( (results|items|count|events|notes|messages))?|count|top|page size|per page|anzahl",
  ),
  daysBack: whole(
    "(days|tage) (back|before|past|behind|ago|zurueck)|(past|back|look ?back|last|previous) days",
  ),
  daysAhead: whole("(days|tage)( (ahead|after|forward|future|voraus))?|(future|next|num|look ?ahead) days"),
  start: whole(
    `(dt ?)?(start|begin|beginn|from|since|after|von)s?${MOMENT}|(time |date )?(range |date |time )(start|from|min)`,
  ),
  end: whole(
    `(dt ?)?(end|ende|to|until|before|bis)s?${MOMENT}|(time |date )?(range |date |time )(end|to|max)`,
  ),
  due: whole(`(due|deadline|faellig(keit)?)${MOMENT}`),
  allDay: whole("(is )?(all|whole|full) ?day|ganztaegig"),
  timeZone: whole("time ?zone|tz|tzid"),
  query: whole(
    "q|query( (text|string))?|search( (text|terms?|query|string))?|terms?|keywords?|pattern|such(begriff|text|e)",
  ),
  calendar: whole(`(calendar|cal|kalender|collection|(task )?list)s?${REFERENCE}`),
  addressbook: whole(`(addressbook|book|adressbuch|collection)s?${REFERENCE}`),
  notebook: whole(`(notebook|notizbuch|(parent )?folder|parent)${REFERENCE}`),
  folder: whole(
    `((source |src |from )?(folder|mailbox)|dir|directory|parent|ordner|verzeichnis|root|base)${REFERENCE}`,
  ),
  account: whole(`(account|konto)${REFERENCE}`),
  user: whole("user( ?(name|id))?"),
  attachment: whole("(attachment|resource|anhang)( \\w+)?|index|number|part|file ?name"),
  path: whole("(remote |relative )?(file ?)?path|pfad|file|datei"),
  fileName: whole("(file ?|datei)?name"),
  item: whole("(item |object )?(ids?|uids?|uuid|url|uri|href|path|key|identifier|file ?name)"),
  givenName: whole("(given|first)( ?name)?|vorname"),
  familyName: whole("(family|last|sur)( ?name)?|nachname"),
  name: whole("((full|display|formatted) ?)?name|fn"),
  email: whole("e?mails?( address(es)?)?"),
  phone: whole("(phone|tel|telephone|telefon)s?( numbers?)?"),
  organization: whole("org|organi[sz]ation|company|firma"),
  note: whole("notes?|notiz"),
  title: whole("title|summary|subject|name|titel|betreff"),
  description: whole("description|notes?|details|body|beschreibung"),
  location: whole("location|place|ort"),
  body: whole("body|content|text|markdown|inhalt"),
  content: whole("contents?|text|data|body|inhalt"),
  everything: whole("(force )?full( \\w+)?|(include|with) (body|content|details|description)"),
};

export type Role = keyof typeof ROLES;

const PLACES: Record<Subject, Role[]> = {
  events: ["calendar"],
  tasks: ["calendar"],
  contacts: ["addressbook"],
  files: ["folder", "path"],
  notes: ["notebook"],
  mail: ["account", "folder"],
};

export const FIELDS: Record<Subject, Role[]> = {
  events: ["title", "description", "location", "start", "end", "allDay"],
  tasks: ["title", "description", "due"],
  contacts: ["name", "givenName", "familyName", "email", "phone", "organization", "note"],
  files: ["content"],
  notes: ["title", "body"],
  mail: [],
};

const LETTER: Role[] = ["to", "cc", "bcc", "sender", "subject", "body", "enclosure"];

/** A value's own key within a section such as `start: { dateTime }` or `emails: [{ value }]`. */
const VALUE_KEY = /^(value|address|number|date ?time)$/;

export function rolesFor(subject: Subject, verb: Verb, ofAttachment: boolean): Role[] {
  const common: Role[] = ["timeZone", "user", ...PLACES[subject], "account"];
  const window: Role[] = subject === "events" ? ["start", "end", "daysBack", "daysAhead"] : [];
  const file: Role[] = subject === "files" ? ["fileName"] : [];
  if (ofAttachment) return [...common, "attachment", "item"];
  if (verb === "list") return [...common, ...window, "limit"];
  if (verb === "search") return [...common, ...window, "limit", "query"];
  if (verb === "read") return [...common, ...file, "item", "everything"];
  const write: Role[] = [...common, ...file, "confirm", "dryRun"];
  if (verb === "send") return ["account", "confirm", "dryRun", ...LETTER];
  if (verb === "flag") return [...write, "item", "flag", "switch"];
  if (verb === "move") return [...write, "item", "destination"];
  if (verb === "create") return [...write, ...FIELDS[subject]];
  return [...write, "item", "etag", ...(verb === "update" ? FIELDS[subject] : [])];
}

export function roleOf(parameter: Parameter, subject: Subject, roles: readonly Role[]): Role | undefined {
  const { words, outerWords } = parameter;
  const isSection = outerWords.length > 0 && roleNamed(outerWords, subject, roles) !== undefined;
  const own = roleNamed(words, subject, roles);
  if (isSection && VALUE_KEY.test(words.join(" "))) return roleNamed(outerWords, subject, roles);
  if (outerWords.length === 0) return own;
  // The `name` of an attendee is not the event's, but that of a calendar is the calendar's.
  const joined = roleNamed([...outerWords, ...words], subject, roles);
  const isForeign =
    parameter.path.includes(0) ||
    outerWords.some((word) => /^(organi[sz]|recur|rrule|alarm|remind|address$)/.test(word));
  return joined ?? (isForeign && parameter.path.at(-1) !== 0 ? undefined : own);
}

function roleNamed(words: readonly string[], subject: Subject, roles: readonly Role[]): Role | undefined {
  const [first = "", ...rest] = words;
  const isPrefix = rest.length > 0 && (nounOf(first) === subject || /^(new|neue[rs]?)$/.test(first));
  const fitting = (name: string): Role | undefined =>
    (Object.keys(ROLES) as Role[]).find((role) => roles.includes(role) && ROLES[role].test(name));
  const name = words.join(" ");
  const role = fitting(name) ?? (isPrefix ? fitting(rest.join(" ")) : undefined);
  // Where nothing else is the query, a search takes one of these for it.
  return role ?? (roles.includes("query") && /^(text|name|filter)$/.test(name) ? "query" : undefined);
}
