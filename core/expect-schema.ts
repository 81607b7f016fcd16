import { z } from "zod";

const count = z.int().nonnegative();
const instant = z.iso.datetime();
const dayOrInstant = z.union([z.iso.date(), instant]).describe("A day, or an instant in UTC");
const passages = z.array(z.string());
const table = z.array(z.array(z.string()));
const mailbox = z.object({ name: z.string(), address: z.string() });
const password = z.string().optional().describe("Without it, a reader must refuse to give the content");
const attachment = z.object({
  name: z.string(),
  mediaType: z.string(),
  sameAs: z.string().describe("The id of the file item that has the same bytes"),
});

const text = z.object({
  type: z.literal("text"),
  text: z.string().describe("The whole file, decoded as UTF-8"),
});

const data = z.object({
  type: z.literal("data"),
  syntax: z.enum(["csv", "json", "yaml"]),
  value: z.json().describe("What a parser returns; for CSV, rows of strings"),
});

const markup = z.object({
  type: z.literal("markup"),
  syntax: z.enum(["html", "xml"]),
  text: passages.describe("The text between the tags, in order, with entities decoded"),
});

const binary = z.object({ type: z.literal("binary"), size: count });

const image = z.object({
  type: z.literal("image"),
  encoding: z.enum(["jpeg", "png", "webp", "bmp", "gif", "tiff", "svg"]),
  width: count,
  height: count,
  caption: z.string().describe("Written along the lower edge, where OCR can read it"),
  exif: z.object({ artist: z.string(), taken: z.iso.datetime({ local: true }) }).optional(),
});

const sound = z.object({
  seconds: z.number().describe("Lossy codecs add up to 0.1 s of padding"),
  audioCodec: z.string().describe("As ffprobe names it"),
  sampleRate: count,
  channels: count,
  tones: z.array(z.number()).describe("The pitches in Hz, one after another and of equal length"),
  tags: z.object({ title: z.string(), artist: z.string() }),
});

const audio = sound.extend({ type: z.literal("audio") });

const video = sound.extend({
  type: z.literal("video"),
  videoCodec: z.string().describe("As ffprobe names it"),
  width: count,
  height: count,
  frames: count,
});

const pdf = z.object({
  type: z.literal("pdf"),
  title: z.string(),
  pages: count,
  textLayer: z.boolean(),
  text: passages.describe("Passages of the text layer, in order; compare with white space collapsed"),
  ocrText: passages.optional().describe("The lines that OCR finds in a scan"),
  password,
});

const document = z.object({
  type: z.literal("document"),
  title: z.string(),
  headings: z.array(z.object({ level: count, text: z.string() })),
  paragraphs: passages.describe("Body text and list items, in order"),
  tables: z.array(table),
  images: passages.describe("The alternative text of each image"),
  footer: z.string(),
});

const spreadsheet = z.object({
  type: z.literal("spreadsheet"),
  sheets: z.array(
    z.object({
      name: z.string(),
      cells: z
        .record(z.string(), z.union([z.string(), z.number()]))
        .describe("Every filled cell by address; a formula's result; a date as YYYY-MM-DD"),
      formulas: z.record(z.string(), z.string()),
    }),
  ),
});

const presentation = z.object({
  type: z.literal("presentation"),
  slides: z.array(
    z.object({
      title: z.string(),
      text: passages,
      notes: z.string(),
      images: passages.describe("The alternative text of each image"),
      table: table.optional(),
      chart: z.object({ name: z.string(), labels: passages, values: z.array(z.number()) }).optional(),
    }),
  ),
});

const archive = z.object({
  type: z.literal("archive"),
  container: z.enum(["zip", "tar.gz"]),
  members: z.array(z.object({ path: z.string(), text: z.string() })),
  password,
});

const mail = z.object({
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

const calendarEntry = z.object({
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

const contact = z.object({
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

const note = z.object({
  type: z.literal("note"),
  body: z.string().describe("Markdown"),
  attachments: z.array(attachment),
});

export const expectSchema = z
  .discriminatedUnion("type", [
    text,
    data,
    markup,
    binary,
    image,
    audio,
    video,
    pdf,
    document,
    spreadsheet,
    presentation,
    archive,
    mail,
    event,
    task,
    contact,
    note,
  ])
  .meta({ id: "expect", description: "What a correct reader finds in the item" });

export type Expect = z.infer<typeof expectSchema>;
export type ExpectOf<T extends Expect["type"]> = Extract<Expect, { type: T }>;
