import { z } from "zod";
import { count, passages, shape } from "./common.js";

const table = z.array(z.array(z.string()));
const password = z.string().optional().describe("Without it, a reader must refuse to give the content");

const encoded = shape.extend({
  charset: z.string().optional().describe("The IANA name of the file's encoding, where it is not UTF-8"),
  bom: z.literal(true).optional().describe("The file starts with a byte order mark, which is not content"),
});

const text = encoded.extend({
  type: z.literal("text"),
  text: z.string().describe("The whole file, decoded"),
});

const data = encoded.extend({
  type: z.literal("data"),
  syntax: z.enum(["csv", "json", "yaml"]),
  value: z.json().describe("What a parser returns; for CSV, rows of strings"),
  delimiter: z.string().optional().describe("What separates the cells, where it is not a comma"),
});

const markup = shape.extend({
  type: z.literal("markup"),
  syntax: z.enum(["html", "xml"]),
  text: passages.describe("The text between the tags, in order, with entities decoded"),
});

const binary = shape.extend({ type: z.literal("binary"), size: count });

const image = shape.extend({
  type: z.literal("image"),
  encoding: z
    .enum(["jpeg", "png", "webp", "bmp", "gif", "tiff", "svg"])
    .describe("What the bytes are, whatever the name says"),
  width: count.describe("Of the upright image"),
  height: count.describe("Of the upright image"),
  caption: z.string().describe("Written along the lower edge, where OCR can read it"),
  ocrText: passages.optional().describe("The lines that OCR finds in a picture of text, once it is upright"),
  orientation: z
    .literal([2, 3, 4, 5, 6, 7, 8])
    .optional()
    .describe("The EXIF tag that turns the stored pixels upright. A reader applies it or keeps it"),
  exif: z.object({ artist: z.string(), taken: z.iso.datetime({ local: true }) }).optional(),
});

const sound = shape.extend({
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

const pdf = shape.extend({
  type: z.literal("pdf"),
  title: z.string(),
  pages: count,
  textLayer: z.boolean(),
  text: passages.describe("Passages of the text layer, in order; compare with white space collapsed"),
  ocrText: passages.optional().describe("The lines that OCR finds in a scan"),
  scannedPages: z
    .array(z.object({ page: count, lines: passages }))
    .optional()
    .describe("`ocrText` by page, counted from 1, where the file has several pages"),
  fields: z
    .array(z.object({ name: z.string(), label: z.string(), value: z.string() }))
    .optional()
    .describe(
      "A form's answers by full field name. The labels are in the text layer, and the values are not",
    ),
  permissionsOnly: z
    .enum(["rc4-128", "aes-128"])
    .optional()
    .describe("The cipher of a file that is encrypted, yet opens without a password"),
  password,
});

const document = shape.extend({
  type: z.literal("document"),
  title: z.string(),
  headings: z.array(z.object({ level: count, text: z.string() })),
  paragraphs: passages.describe("Body text and list items, in order, with tracked changes accepted"),
  textBoxes: passages.optional().describe("The text of each box. A reader may place it anywhere"),
  once: passages.optional().describe("Texts that a correct reader shows exactly once"),
  deleted: passages.optional().describe("Pending deletions, which a reader leaves out or marks as deleted"),
  tables: z.array(table),
  images: passages.describe("The alternative text of each image"),
  footer: z.string(),
});

const spreadsheet = shape.extend({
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

const presentation = shape.extend({
  type: z.literal("presentation"),
  slides: z.array(
    z.object({
      title: z.string(),
      text: passages.describe("The bullets, then the text of any grouped shapes"),
      notes: z.string(),
      images: passages.describe("The alternative text of each image"),
      table: table.optional(),
      chart: z.object({ name: z.string(), labels: passages, values: z.array(z.number()) }).optional(),
    }),
  ),
});

const archive = shape.extend({
  type: z.literal("archive"),
  container: z.enum(["zip", "tar.gz"]),
  members: z.array(z.object({ path: z.string(), text: z.string() })),
  nameCharset: z
    .string()
    .optional()
    .describe("The encoding of names that do not declare one. A reader may garble them, but not the text"),
  metadata: passages.optional().describe("Entries that the packer added. They are not content"),
  cipher: z.literal("aes-256").optional().describe("Where it is not the traditional ZIP cipher"),
  password,
});

export const FILE_SHAPES = [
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
] as const;
