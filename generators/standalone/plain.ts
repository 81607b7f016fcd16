import { z } from "zod";
import type { ExpectOf } from "../../core/manifest/expect/index.js";
import { escapeXml } from "../../core/support/xml.js";
import { encodedData, lines, type Encoding } from "../../seeds/content/plain.js";
import { check, fields as only } from "../../seeds/input/check.js";
import { prose } from "../../seeds/input/text.js";
import * as seeds from "../../seeds/public.js";
import { checked } from "./built.js";
import { generateAs, type Description, type Generated } from "./generate.js";
import { generator, SAMPLE_TEXT, type Generator } from "./generator.js";
import { linesOf } from "./lines.js";

type Value = ExpectOf<"data">["value"];

const NOISE_BYTES = 1024;

function textAs(name: string, mediaType: string): Generator<Partial<Encoding>, "text"> {
  return generator(name, "text", (fields, text = SAMPLE_TEXT) => ({
    content: { charset: "utf-8", text, ...fields, format: "encoded-text" },
    mediaType,
  }));
}

export const text = textAs("text", "text/plain");
export const markdown = textAs("markdown", "text/markdown");

function markup(
  syntax: "html" | "xml",
  mediaType: string,
  frame: (paragraphs: string[]) => string[],
): Generator<object, "markup"> {
  return generator(syntax, "text", (fields, text = SAMPLE_TEXT, subject) => {
    check(subject, only({ text: prose }), { text, ...fields });
    const passages = linesOf(text).map((line) => line.trim());
    const source = lines(...frame(passages.map((passage) => `<p>${escapeXml(passage)}</p>`)));
    return {
      content: { format: "text", text: source },
      expect: { type: "markup", syntax, text: passages },
      mediaType,
    };
  });
}

export const html = markup("html", "text/html", (body) => [
  "<!doctype html>",
  '<meta charset="utf-8">',
  "<body>",
  ...body,
  "</body>",
]);
export const xml = markup("xml", "application/xml", (body) => [
  '<?xml version="1.0" encoding="UTF-8"?>',
  "<document>",
  ...body,
  "</document>",
]);

interface CsvFields extends Partial<Encoding> {
  readonly rows?: string[][];
  readonly delimiter?: string;
}

/** The builder checks the first two, and the content's schema the others. */
const any = z.unknown().optional();
const CSV_KEYS = only({ rows: any, delimiter: any, charset: any, bom: any });

export const csv = generator<CsvFields, "data">("csv", "rows", (fields, text = SAMPLE_TEXT, subject) => {
  check(subject, CSV_KEYS, fields);
  const { delimiter, charset = "utf-8", bom } = fields;
  const { rows = linesOf(text).map((line) => line.split(delimiter ?? ",")) } = fields;
  const table = checked(subject, seeds.csv(rows, delimiter));
  return { ...encodedData({ charset, bom }, table), mediaType: "text/csv" };
});

/** It takes the value itself, since an object of fields would be one too. */
export function json(value: Value = SAMPLE_TEXT): Promise<Generated<"data">> {
  const describe = (): Description => ({
    ...checked("`json()`", seeds.json(value)),
    mediaType: "application/json",
  });
  return generateAs("`json()`", describe) as Promise<Generated<"data">>;
}

/** Takes what `json` takes. */
export function yaml(value: Value = SAMPLE_TEXT): Promise<Generated<"data">> {
  return generateAs("`yaml()`", async () => {
    const { expect } = checked("`yaml()`", seeds.json(value));
    // Many readers know only YAML 1.1, in which a bare `no` is false.
    const source = (await import("yaml")).stringify(value, { compat: "yaml-1.1" });
    return {
      content: { format: "text", text: source },
      expect: { ...expect, syntax: "yaml" },
      mediaType: "text/yaml",
    };
  }) as Promise<Generated<"data">>;
}

/** Bytes that do not compress, after the text if there is one. */
export const noise = generator<{ readonly size?: number }, "binary">(
  "noise",
  "text",
  (fields, text = "", subject) => {
    const length = Buffer.byteLength(text);
    const { size = Math.max(NOISE_BYTES, length) } = check(
      subject,
      only({ size: z.int().min(length).optional() }),
      fields,
    );
    return {
      content: {
        format: "joined",
        parts: [
          { format: "text", text },
          { format: "noise", size: size - length },
        ],
      },
    };
  },
);

export { noise as binary };
