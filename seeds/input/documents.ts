// The fields of PDFs and Office files.
import { z } from "zod";
import { chart, image } from "./media.js";
import type { Group } from "../content/presentation.js";
import { byKey, distinct, fields, pick, write } from "./check.js";
import { filled, line, matching, name, prose, suchThat, without } from "./text.js";
import { day, instant } from "./times.js";

const METADATA = { title: prose, author: prose, created: instant };
const OFFICE_METADATA = {
  ...METADATA,
  created: suchThat(
    instant,
    (value) => value >= "1980" && value < "2100",
    "a time from 1980 to 2099, which a ZIP can hold",
  ),
};

const table = fields({
  table: z
    .array(z.array(prose).min(1))
    .min(1)
    .overwrite((rows) => {
      const length = Math.max(...rows.map((row) => row.length));
      return rows.map((row) => Array.from({ length }, (_, column) => row[column] ?? ""));
    }),
  total: z.boolean().optional(),
});
const figure = fields({ image: image("jpeg", "png"), alt: filled(name) });

const BLOCKS = {
  heading: fields({ heading: prose, level: z.literal([1, 2]), newPage: z.boolean().optional() }),
  paragraph: fields({ paragraph: prose }),
  list: fields({ list: z.array(prose) }),
  table,
  image: figure,
};
const scans = z.array(z.array(line));

const field = fields({
  field: matching(name, /^[^.]+(\.[^.]+)*$/, "a name, or several with dots between them"),
  label: prose,
  value: prose,
  choices: z.array(line).optional(),
});

export const pdf = fields({
  format: z.literal("pdf"),
  ...METADATA,
  blocks: z.array(byKey({ ...BLOCKS, field })),
  footer: prose,
  pages: z.int().min(1).optional(),
  scans: scans.optional(),
  password: filled(without(line, /[^ -~¡-ÿ]/u, "which a PDF's password cannot hold")).optional(),
  permissionsOnly: z.enum(["rc4-128", "aes-128"]).optional(),
});

export const scannedPdf = fields({
  format: z.literal("scanned-pdf"),
  ...METADATA,
  pages: scans.min(1),
  dpi: z.number().positive().optional(),
  stamp: line.optional(),
});

const change = fields({
  change: z.enum(["inserted", "deleted", "moved-here", "moved-away"]),
  text: filled(line),
});
const WORD_BLOCKS = {
  textBox: fields({ textBox: prose, markup: z.enum(["drawingml", "vml"]).optional() }),
  revised: fields({ revised: z.array(byKey({ change }, prose)) }),
  contentControl: fields({ contentControl: prose }),
};

export const docx = fields({
  format: z.literal("docx"),
  ...OFFICE_METADATA,
  blocks: z.array(byKey({ ...BLOCKS, ...WORD_BLOCKS })),
  footer: prose,
});

const MOST_COLUMNS = 26;
const sheetName = matching(
  without(name, /[*/:?[\\\]]/, "which a sheet's name cannot hold"),
  /^(?!')(?!History$)[^]{1,31}(?<!')$/,
  '1 to 31 characters with no apostrophe at either end, and not "History", as Excel demands',
);
const plainCell = pick((value) => {
  if (typeof value === "string") return prose;
  return typeof value === "number"
    ? z.number()
    : z.null({ error: write("a text, a number, null or { day }") });
});
const cell = byKey(
  {
    day: fields({ day }),
    formula: fields({
      formula: filled(line.overwrite((text) => text.replace(/^=+/, ""))),
      result: z.number(),
    }),
  },
  plainCell,
);
const sheet = fields({
  name: sheetName,
  columns: z
    .array(fields({ head: prose, width: z.number().positive(), numberFormat: name.optional() }))
    .max(MOST_COLUMNS),
  rows: z.array(z.array(cell).max(MOST_COLUMNS)),
  total: z.boolean().optional(),
});

export const xlsx = fields({
  format: z.literal("xlsx"),
  ...OFFICE_METADATA,
  sheets: distinct(z.array(sheet).min(1), "name"),
});

const group: z.ZodType<Group> = fields({
  group: z.array(byKey({ group: z.lazy(() => group) }, prose)).min(1),
});
const slide = fields({
  title: prose,
  bullets: z.array(line),
  exhibit: byKey({ image: figure, table, group, chart: fields({ chart }) }).optional(),
  notes: prose,
});

export const pptx = fields({ format: z.literal("pptx"), ...OFFICE_METADATA, slides: z.array(slide) });
