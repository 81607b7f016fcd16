import { z } from "zod";
import { attachment, count, passages, shape } from "./common.js";

const instant = z.iso.datetime();
const dayOrInstant = z.union([z.iso.date(), instant]).describe("A day, or an instant in UTC");
const mailbox = z.object({ name: z.string(), address: z.string() });

const mail = shape.extend({
  type: z.literal("mail"),
  subject: z.string(),
  from: mailbox,
  to: z.array(mailbox),
  cc: z.array(mailbox),
  date: instant,
  messageId: z.string(),
  inReplyTo: z.string().optional(),
  text: passages.describe("Passages of the body, in order"),
  html: z.boolean().describe("Whether the same text is also there as HTML"),
  attachments: z.array(attachment),
});

const calendarEntry = shape.extend({
  summary: z.string(),
  description: z.string(),
  categories: passages,
});

const event = calendarEntry.extend({
  type: z.literal("event"),
  location: z.string().optional(),
  status: z.enum(["CONFIRMED", "TENTATIVE", "CANCELLED"]),
  allDay: z.boolean(),
  timeZone: z.string().optional(),
  organizer: mailbox.optional(),
  attendees: z.array(mailbox),
  alarmMinutesBefore: count.optional(),
  endless: z.boolean().describe("If so, only the first occurrences are listed"),
  occurrences: z
    .array(z.object({ start: dayOrInstant, end: dayOrInstant }))
    .describe("In order, after exceptions and moves; each end is exclusive"),
});

const task = calendarEntry.extend({
  type: z.literal("task"),
  status: z.enum(["NEEDS-ACTION", "IN-PROCESS", "COMPLETED"]),
  due: dayOrInstant.optional(),
  completed: instant.optional(),
  percentComplete: count.optional(),
  priority: count.optional(),
});

const contact = shape.extend({
  type: z.literal("contact"),
  fullName: z.string(),
  givenName: z.string(),
  familyName: z.string(),
  emails: passages,
  phones: passages,
  organization: z.string().optional(),
  jobTitle: z.string().optional(),
  address: z
    .object({ street: z.string(), postalCode: z.string(), city: z.string(), country: z.string() })
    .optional(),
  birthday: z.iso.date().optional(),
  note: z.string(),
  photo: z.object({ width: count, height: count }).optional(),
});

export const PERSONAL_SHAPES = [mail, event, task, contact] as const;
