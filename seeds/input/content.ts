// Any content, and the attachments that hold some.
import { z } from "zod";
import { isObject } from "../calls.js";
import type { Content } from "../content/index.js";
import type { Attachment } from "../content/mail.js";
import { byKey, distinct, fields, oneOf, pick, refuse } from "./check.js";
import { docx, pdf, pptx, scannedPdf, xlsx } from "./documents.js";
import { ENCODINGS, image, recording, textImage, wav } from "./media.js";
import {
  CONTACT,
  EVENT,
  headerName,
  MAIL,
  messageId,
  statusAgrees,
  TASK,
  withTimesAgreed,
} from "./personal.js";
import { filled, line, matching, mediaType, path, unicode, without, withoutNul, type Text } from "./text.js";
import { zone } from "./times.js";

const size = z.int().min(0);
const charset = z.enum(["utf-8", "utf-16le", "utf-16be", "windows-1252", "windows-31j", "ibm437"]);
const yes = z.literal(true).optional();

export const content: z.ZodType<Content> = pick((value) => {
  if (!isObject(value)) return refuse("a text, bytes, { size }, or an object with a `format`");
  return "content" in value ? refuse("`...csv(rows)` or `...json(value)` in place of the field") : anyFormat;
});

export function attachments(name: Text): z.ZodType<Attachment[]> {
  const attachment = fields({ name: filled(name), mediaType, sameAs: unicode, content });
  return z.array(
    pick((value) =>
      isObject(value) && "sameAs" in value ? attachment : refuse("{ name, content } or attach(file(…))"),
    ),
  );
}

const event = withTimesAgreed(fields({ format: z.literal("event"), uid: line, zone, ...EVENT }));

export const MAIL_WITH_ATTACHMENTS = {
  ...MAIL,
  attachments: attachments(headerName).optional(),
  invitation: event.optional(),
};

function members(name: Text): z.ZodType<{ path: string; text: string }[]> {
  return distinct(z.array(fields({ path: name, text: unicode })), "path");
}

/** Our own ZIP writer stores a name as it is, even one that leads out of the archive. */
const storedName = matching(withoutNul, /[^/]$/, "the path of a file");
const packedName = matching(
  without(path, /\\/, "which the packer would turn into a slash"),
  /^(?!\w+:)/,
  "a path that does not begin like a drive, which the packer would cut off",
);

function textIn(text: Text): z.ZodType<Content> {
  return fields({ format: z.literal("text"), text, encoding: z.enum(["utf8", "latin1"]).optional() });
}
const [utf8, latin1] = [
  textIn(unicode),
  textIn(without(unicode, /[\u0100-\u{10ffff}]/u, "which latin1 lacks")),
];

const inBase64 = fields({ base64: content, lineBreak: unicode });

const anyFormat = oneOf("format", {
  text: pick((value) => (isObject(value) && value.encoding === "latin1" ? latin1 : utf8)),
  "encoded-text": fields({ format: z.literal("encoded-text"), text: unicode, charset, bom: yes }),
  noise: fields({ format: z.literal("noise"), size }),
  joined: fields({
    format: z.literal("joined"),
    parts: z.array(byKey({ base64: inBase64, format: content }, content)),
  }),
  copy: fields({ format: z.literal("copy"), path: unicode, size, sha256: unicode }),
  image: image(...ENCODINGS),
  "text-image": textImage,
  wav,
  recording,
  pdf,
  "scanned-pdf": scannedPdf,
  docx,
  xlsx,
  pptx,
  archive: fields({
    format: z.literal("archive"),
    container: z.enum(["zip", "tar.gz"]),
    members: members(packedName),
  }),
  "protected-zip": fields({
    format: z.literal("protected-zip"),
    password: filled(unicode),
    cipher: z.literal("aes-256").optional(),
    members: members(storedName),
  }),
  "legacy-zip": fields({
    format: z.literal("legacy-zip"),
    nameCharset: charset.exclude(["utf-16le", "utf-16be"]),
    macMetadata: yes,
    members: members(storedName),
  }),
  mail: fields({ format: z.literal("mail"), messageId, ...MAIL_WITH_ATTACHMENTS }),
  event,
  task: fields({ format: z.literal("task"), uid: line, zone, ...TASK }).superRefine(statusAgrees),
  contact: fields({ format: z.literal("contact"), uid: line, ...CONTACT }),
} satisfies Record<Content["format"], z.ZodType<Content>>);
