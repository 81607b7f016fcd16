// The fields of mails, events, tasks and contacts, as items and as the content of a file.
import { domainToASCII } from "node:url";
import { z } from "zod";
import { ANSWERS } from "../../core/manifest/expect/personal.js";
import { isDateOf, MOST_DATES, statusOf, type Span } from "../content/calendar.js";
import { addDays, isDay } from "../dates.js";
import { fields, write } from "./check.js";
import { ENCODINGS, image } from "./media.js";
import { line, matching, name, prose, suchThat, without, withoutNul, type Text } from "./text.js";
import { day, dayOrWallTime, wallTime, wholeSecond } from "./times.js";

const address = without(name, /[\s\p{Cc}"(),:;<>[\\\]?]/u, "which an address cannot hold");

const trimmed = (text: string): string => text.trim();

/** Readers decode an encoded word even inside quotes, and drop the space around a name. */
export const headerName = suchThat(
  name.overwrite(trimmed),
  (value) => !/=\?.*\?[bq]\?.*\?=/i.test(value),
  'the plain text for any "=?…?="',
);

/** The composer writes a domain in lower case, and in Punycode unless the address needs UTF-8 anyway. */
function asSent(given: string): string {
  const [user = "", domain = ""] = given.split("@");
  const isAscii = (text: string): boolean => !/[^ -~]/.test(text);
  return `${user}@${isAscii(user) && !isAscii(domain) ? domainToASCII(domain) : domain.toLowerCase()}`;
}

const AN_ADDRESS = "an address such as ada@example.org";
const correspondent = fields({
  name: headerName.overwrite((value) => value.replace(/ +/g, " ")),
  address: matching(
    matching(address, /^[^@.]+(\.[^@.]+)*@[^@.]+(\.[^@.]+)*$/, AN_ADDRESS).overwrite(asSent),
    /@[a-z\d._-]+$|[^ -~].*@./,
    AN_ADDRESS,
  ),
});

/** The composer adds the angle brackets. */
export const messageId = matching(
  name.overwrite((id) => (/^[^<>]+$/.test(id) ? `<${id}>` : id)),
  /^<[!-;=?-~]+>$/,
  "an id such as <id@example.org>",
);

/** Without the attachments, which hold any content. */
export const MAIL = {
  from: correspondent,
  to: z.array(correspondent),
  cc: z.array(correspondent).optional(),
  date: wholeSecond,
  subject: line,
  paragraphs: z.array(withoutNul),
  html: z.boolean().optional(),
  inReplyTo: messageId.optional(),
};

const ENTRY = {
  summary: prose,
  description: prose,
  categories: z
    .array(prose)
    .overwrite((all) => all.filter(Boolean))
    .optional(),
  source: z.array(line).optional(),
};

const SPAN = { start: dayOrWallTime, end: dayOrWallTime };
/** The name is a parameter, where readers disagree on outer spaces and on a backslash. */
const PARTICIPANT = {
  name: without(prose, /\\(?=[,;:\\])/, "which a reader would take for an escape here").overwrite(trimmed),
  address,
};

export const EVENT = {
  ...ENTRY,
  ...SPAN,
  location: prose.optional(),
  status: z.enum(["CONFIRMED", "TENTATIVE", "CANCELLED"]).optional(),
  repeat: fields({
    every: z.enum(["day", "week", "month", "year"]),
    count: z.int().min(1).max(MOST_DATES).optional(),
    skip: z.array(dayOrWallTime).optional(),
    move: z.array(fields({ from: dayOrWallTime, ...SPAN })).optional(),
  }).optional(),
  organizer: fields(PARTICIPANT).optional(),
  attendees: z.array(fields({ ...PARTICIPANT, status: z.enum(ANSWERS).optional() })).optional(),
  alarmMinutesBefore: z.int().min(0).optional(),
};

type Event = z.output<z.ZodObject<typeof EVENT>>;

/** An event that ends on the day on which it starts lasts that day, as in every calendar program. */
export function withTimesAgreed<E extends Event>(event: z.ZodType<E>): z.ZodType<E> {
  return event
    .overwrite((one) =>
      one.end === one.start && isDay(one.end) ? { ...one, end: addDays(one.end, 1) } : one,
    )
    .superRefine(timesAgree);
}

/** Readers disagree on an event that mixes days with times of day, ends before it starts, or moves no date. */
function timesAgree(event: Event, context: z.RefinementCtx): void {
  const { start, repeat } = event;
  const refuse = (input: string, wanted: string, ...path: PropertyKey[]): void =>
    context.addIssue({ code: "custom", path, message: write(wanted)({ input }) });
  const checkSpan = (span: Span, ...at: PropertyKey[]): void => {
    for (const key of ["start", "end"] as const)
      if (isDay(span[key]) !== isDay(start)) refuse(span[key], `it in the form of ${start}`, ...at, key);
    if (span.end < span.start || (span.end === span.start && isDay(start)))
      refuse(span.end, isDay(start) ? "the day after the last one" : "a time after `start`", ...at, "end");
  };
  checkSpan(event);
  for (const [index, time] of repeat?.skip?.entries() ?? [])
    if (time.length !== start.length) refuse(time, `it in the form of ${start}`, "repeat", "skip", index);
  for (const [index, moved] of repeat?.move?.entries() ?? []) {
    checkSpan(moved, "repeat", "move", index);
    if (repeat && !isDateOf(start, repeat, moved.from))
      refuse(moved.from, "a start that the series has", "repeat", "move", index, "from");
  }
}

export const TASK = {
  ...ENTRY,
  due: dayOrWallTime.optional(),
  completed: wallTime.optional(),
  percentComplete: z.int().min(0).max(100).optional(),
  priority: z.int().min(0).max(9).optional(),
  status: z.string().optional(),
};

export function statusAgrees(task: z.output<z.ZodObject<typeof TASK>>, context: z.RefinementCtx): void {
  const message = "it follows from `completed` and `percentComplete`. Write those";
  if (task.status !== undefined && task.status !== statusOf(task))
    context.addIssue({ code: "custom", path: ["status"], message });
}

/** Each key becomes the TYPE of its value. */
function byType(value: Text): z.ZodType<Record<string, string>> {
  return z.record(z.string().regex(/^[a-z][a-z\d,-]*$/i), value, {
    error: (issue) => write(issue.code === "invalid_key" ? "a word such as work" : '{ work: "…" }')(issue),
  });
}

export const CONTACT = {
  prefix: prose.optional(),
  givenName: prose,
  familyName: prose,
  emails: byType(prose),
  phones: byType(without(line, /\\/, "which a phone number cannot hold")).optional(),
  organization: prose.optional(),
  jobTitle: prose.optional(),
  address: fields({ street: prose, postalCode: prose, city: prose, country: prose }).optional(),
  birthday: day.optional(),
  note: prose,
  photo: image(...ENCODINGS).optional(),
};
