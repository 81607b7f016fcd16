// One seed of each format as a user writes it, with § wherever it takes a text.
import * as builders from "../../seeds/public.js";
import type { Seed } from "../../seeds/seed.js";

export interface Template {
  readonly fields: object;
  readonly build: (id: string, fields: object) => Seed;
}

const loose = builders as unknown as Record<string, (...given: unknown[]) => Seed>;
const about = "";
const created = "2026-03-01T09:00:00Z";

function file(extension: string, content: object): Template {
  return { fields: { about, content }, build: (id, fields) => loose.file!(id, `${id}.${extension}`, fields) };
}

function item(builder: string, place: string[], fields: object): Template {
  return { fields: { about, ...fields }, build: (id, given) => loose[builder]!(id, ...place, given) };
}

const metadata = { title: "§", author: "§", created };
const table = [
  ["§", "§"],
  ["§", "§"],
];
const blocks = [{ heading: "§", level: 1 }, { paragraph: "§" }, { list: ["§", "§"] }, { table }];
const picture = { format: "image", encoding: "png", width: 8, height: 8, picture: { scene: "sunflower" } };
const members = [{ path: "ü/§.txt", text: "§" }];
const tune = { title: "§", artist: "§", tones: [440], seconds: 0.5, sampleRate: 16_000, channels: 1 };
const person = { name: "§", address: "ada@example.org" };
const entry = { summary: "§", description: "§", categories: ["§", "§"] };
const attached = builders.text("Attached");

export const TEMPLATES: Record<string, Template> = {
  text: file("txt", { format: "text", text: "§" }),
  latin1: file("txt", { format: "text", text: "§", encoding: "latin1" }),
  utf16: file("txt", { format: "encoded-text", text: "§", charset: "utf-16le", bom: true }),
  windows: file("txt", { format: "encoded-text", text: "§", charset: "windows-1252" }),
  zip: file("zip", { format: "archive", container: "zip", members }),
  tar: file("tar.gz", { format: "archive", container: "tar.gz", members }),
  locked: file("zip", { format: "protected-zip", password: "§", members }),
  legacy: file("zip", { format: "legacy-zip", nameCharset: "ibm437", members }),
  svg: file("svg", { ...picture, encoding: "svg", caption: "§" }),
  exif: file("jpg", { ...picture, encoding: "jpeg", exif: { artist: "§", taken: "2026-03-01T09:00:00" } }),
  wav: file("wav", { format: "wav", ...tune }),
  mp3: file("mp3", { format: "recording", container: "mp3", ...tune }),
  pdf: file("pdf", { format: "pdf", ...metadata, blocks, footer: "§", password: "§" }),
  form: file("pdf", {
    format: "pdf",
    ...metadata,
    blocks: [{ field: "§", label: "Label", value: "§" }],
    footer: "Footer",
  }),
  docx: file("docx", {
    format: "docx",
    ...metadata,
    blocks: [
      ...blocks,
      { image: picture, alt: "§" },
      { contentControl: "§" },
      { textBox: "Box §" },
      { revised: ["§", { change: "deleted", text: "§" }] },
    ],
    footer: "§",
  }),
  xlsx: file("xlsx", {
    format: "xlsx",
    ...metadata,
    sheets: [{ name: "§", columns: [{ head: "§", width: 9, numberFormat: "§" }], rows: [["§"]] }],
  }),
  pptx: file("pptx", {
    format: "pptx",
    ...metadata,
    slides: [
      { table },
      { group: ["§"] },
      { image: picture, alt: "§" },
      { chart: { name: "§", labels: ["§"], values: [1] } },
    ].map((exhibit) => ({ title: "§", bullets: ["§", "§"], exhibit, notes: "§" })),
  }),
  mail: item("mail", ["own/INBOX"], {
    flags: "",
    date: created,
    from: person,
    to: [person, { name: "", address: "§@example.org" }],
    subject: "§",
    paragraphs: ["§"],
    html: true,
    attachments: [{ name: "§", mediaType: "text/plain", sameAs: "attached", content: attached }],
  }),
  event: item("event", [], {
    ...entry,
    start: "2026-03-01T09:00",
    end: "2026-03-01T10:00",
    location: "§",
    organizer: person,
    attendees: [person, { name: "Bob", address: "§@example.org" }],
    alarmMinutesBefore: 5,
  }),
  task: item("task", [], entry),
  contact: item("contact", [], {
    prefix: "§",
    givenName: "§",
    familyName: "§",
    emails: { work: "§" },
    phones: { cell: "§" },
    organization: "§",
    jobTitle: "§",
    address: { street: "§", postalCode: "§", city: "§", country: "§" },
    note: "§",
  }),
  note: item("note", ["Own"], { title: "§", body: "§", created, tags: ["§"] }),
};

/** Puts a text for each §. `path` is the field's name as an error has it. */
export function filled<T>(value: T, textAt: (path: string) => string, path = ""): T {
  if (typeof value === "string") return value.replace("§", () => textAt(path.slice(1))) as T;
  if (Array.isArray(value)) return value.map((one, index) => filled(one, textAt, `${path}[${index}]`)) as T;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, one]) => [key, filled(one, textAt, `${path}.${key}`)]);
  return Object.fromEntries(entries) as T;
}
