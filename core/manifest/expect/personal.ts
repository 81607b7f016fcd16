import { z } from "zod";
import { attachment, count, passages, shape } from "./common.js";

const instant = z.iso.datetime();
const dayOrInstant = z.union([z.iso.date(), instant]).describe("A day, or an instant in UTC");
const mailbox = z.object({ name: z.string(), address: z.string() });
const maxReplyLength = count
  .optional()
  .describe("The item is far larger than what it says. A correct reader shows at most this many characters");

const mail = shape.extend({
  type: z.literal("mail"),
  subject: z.string(),
  from: mailbox,
  to: z.array(mailbox),
  cc: z.array(mailbox),
  date: instant
    .optional()
    .describe("Missing if it states no instant. It is then unknown or the item's `modified`, and never now"),
  statedDay: z.iso.date().optional().describe("The day in a Date header that is not in the standard's form"),
  messageId: z.string().optional().describe("Missing if the message has none"),
  inReplyTo: z.string().optional(),
  text: passages.describe("Passages of the body, in order"),
  html: z.boolean().describe("Whether the same text is also there as HTML"),
  htmlOnly: z.literal(true).optional().describe("The passages are in the HTML part and in no plain one"),
  attachments: z.array(attachment),
  unwrapped: z
    .array(attachment)
    .optional()
    .describe("The files inside winmail.dat, which a reader may list beside it or in its place"),
  folder: z.string().optional().describe("Its folder below the account, decoded, with / between levels"),
  flags: z.array(z.enum(["draft", "flagged", "passed", "replied", "seen", "trashed"])).optional(),
  keywords: passages.optional().describe("The names of the lower-case letters among its flags"),
  maxReplyLength,
});

const calendarEntry = shape.extend({
  summary: z.string().describe("Empty if it has no title"),
  description: z.string(),
  categories: passages,
});

/** How an attendee has answered an invitation. */
export const ANSWERS = ["NEEDS-ACTION", "ACCEPTED", "DECLINED", "TENTATIVE", "DELEGATED"] as const;

const eventTime = z
  .union([z.iso.date(), z.iso.datetime({ local: true })])
  .describe("A day, an instant in UTC, or for a floating event a time with no Z");
const span = z.object({ start: eventTime, end: eventTime });

const event = calendarEntry.extend({
  type: z.literal("event"),
  location: z.string().optional(),
  status: z.enum(["CONFIRMED", "TENTATIVE", "CANCELLED"]),
  allDay: z.boolean(),
  floating: z.literal(true).optional().describe("Its times are the same on the clock in every zone"),
  timeZone: z.string().optional().describe("An IANA name"),
  tzid: z.string().optional().describe("The zone's name as written, where that is not an IANA name"),
  organizer: mailbox.optional(),
  attendees: z.array(mailbox.extend({ status: z.enum(ANSWERS).optional() })),
  alarmMinutesBefore: count.optional(),
  endless: z.boolean().describe("If so, only the first occurrences are listed"),
  seriesStart: eventTime
    .optional()
    .describe("Where a series began long ago. The listed occurrences then start at the reference date"),
  occurrences: z
    .array(span.extend({ location: z.string().optional().describe("Where it is not the series' own") }))
    .describe("In order, after exceptions and moves; each end is exclusive"),
  cancelled: z.array(span).optional().describe("Dates of the series to leave out or to mark as cancelled"),
});

const task = calendarEntry.extend({
  type: z.literal("task"),
  status: z.enum(["NEEDS-ACTION", "IN-PROCESS", "COMPLETED", "CANCELLED"]),
  due: dayOrInstant.optional().describe("Of a recurring task, the first after the reference date"),
  recurring: z.object({ every: z.enum(["day", "week", "month", "year"]), firstDue: dayOrInstant }).optional(),
  completed: instant.optional(),
  percentComplete: count.optional(),
  priority: count.optional(),
});

const address = z.object({
  street: z.string(),
  postalCode: z.string(),
  city: z.string(),
  country: z.string(),
});
const types = passages.describe("Its TYPE values, or the label that stands for them, in lower case");

const contact = shape.extend({
  type: z.literal("contact"),
  fullName: z.string().describe("Empty on a company's card, which goes by its `organization`"),
  givenName: z.string(),
  familyName: z.string(),
  emails: passages,
  phones: passages,
  typedPhones: z.array(z.object({ number: z.string(), types })).optional(),
  organization: z.string().optional(),
  organizationUnits: passages.optional().describe("The components of ORG after the company's name"),
  jobTitle: z.string().optional(),
  address: address.optional().describe("The first one"),
  typedAddresses: z.array(address.extend({ types })).optional(),
  birthday: z.iso.date().optional(),
  birthdayWithoutYear: z
    .object({ month: count, day: count })
    .optional()
    .describe("It has no year and no age"),
  note: z.string(),
  photo: z.object({ width: count, height: count }).optional(),
  members: passages
    .optional()
    .describe("Only on a group, which is not a person and may be left out: the ids of its members' items"),
  maxReplyLength,
});

export const PERSONAL_SHAPES = [mail, event, task, contact] as const;
