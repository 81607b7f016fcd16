import type { Content } from "../seeds/content/index.js";

/** What a generated file is made from. */
export type Source = Content | { readonly format: "manifest-schema" };
export type Format = Source["format"];
export type SourceOf<F extends Format> = Extract<Source, { format: F }>;

/** Gives the bytes of content inside other content, such as an attachment. */
export type BytesOf = (part: Content) => Promise<Buffer>;

interface Generator<F extends Format> {
  render(source: SourceOf<F>, bytesOf: BytesOf): Buffer | Promise<Buffer>;
}

// Each is loaded on first use, so a run pays only for the libraries that it needs.
// The file has the format's name, which is how `versionOf` finds it.
const GENERATORS: { readonly [F in Format]: () => Promise<Generator<F>> } = {
  contact: () => import("./formats/contact.js"),
  event: () => import("./formats/event.js"),
  mail: () => import("./formats/mail.js"),
  "manifest-schema": () => import("./formats/manifest-schema.js"),
  noise: () => import("./formats/noise.js"),
  task: () => import("./formats/task.js"),
  text: () => import("./formats/text.js"),
};

export async function render<F extends Format>(
  format: F,
  source: SourceOf<F>,
  bytesOf: BytesOf,
): Promise<Buffer> {
  return (await GENERATORS[format]()).render(source, bytesOf);
}
