import type { Content } from "../seeds/content/index.js";
import type { BytesOf } from "./bytes-of.js";
import type { renderAll } from "./formats/recording.js";

/** What a generated file is made from. */
export type Source = Content | { readonly format: "manifest-schema" };
export type Format = Source["format"];
export type SourceOf<F extends Format> = Extract<Source, { format: F }>;

interface Generator<F extends Format> {
  render(source: SourceOf<F>, bytesOf: BytesOf): Buffer | Promise<Buffer>;
}

/** Recordings are made together; everything else one by one. */
type SingleFormat = Exclude<Format, "recording">;

// Each is loaded on first use, so a run pays only for the libraries that it needs.
const GENERATORS: { readonly [F in SingleFormat]: () => Promise<Generator<F>> } = {
  archive: () => import("./formats/archive.js"),
  contact: () => import("./formats/contact.js"),
  copy: () => import("./formats/copy.js"),
  docx: () => import("./formats/docx.js"),
  "encoded-text": () => import("./formats/encoded-text.js"),
  event: () => import("./formats/event.js"),
  image: () => import("./formats/image.js"),
  joined: () => import("./formats/joined.js"),
  "legacy-zip": () => import("./formats/legacy-zip.js"),
  mail: () => import("./formats/mail.js"),
  "manifest-schema": () => import("./formats/manifest-schema.js"),
  noise: () => import("./formats/noise.js"),
  pdf: () => import("./formats/pdf.js"),
  pptx: () => import("./formats/pptx.js"),
  "protected-zip": () => import("./formats/protected-zip.js"),
  "scanned-pdf": () => import("./formats/scanned-pdf.js"),
  task: () => import("./formats/task.js"),
  text: () => import("./formats/text.js"),
  "text-image": () => import("./formats/text-image.js"),
  wav: () => import("./formats/wav.js"),
  xlsx: () => import("./formats/xlsx.js"),
};

export async function render<F extends SingleFormat>(
  format: F,
  source: SourceOf<F>,
  bytesOf: BytesOf,
): Promise<Buffer> {
  return (await GENERATORS[format]()).render(source, bytesOf);
}

/** One after the other, so that other work gets in between. One that cannot be loaded fails when it is used. */
export async function loadGenerators(formats: readonly Format[]): Promise<void> {
  for (const format of new Set(formats))
    if (format !== "recording") await GENERATORS[format]().catch(() => undefined);
}

export const renderRecordings: typeof renderAll = async (...parameters) =>
  (await import("./formats/recording.js")).renderAll(...parameters);
