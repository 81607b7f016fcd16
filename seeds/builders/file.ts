import mime from "mime";
import type { Expect } from "../../core/manifest/expect/index.js";
import { expectationOf, type Content } from "../content/index.js";
import type { Attachment } from "../content/mail.js";
import { FIXED_INSTANT } from "../dates.js";
import type { SeedOf } from "../seed.js";
import type { Label } from "./label.js";

interface FileFields extends Label, Pick<Expect, "absent" | "mayRefuse"> {
  readonly content: Content;
  /** Where the content alone does not tell the right answer. */
  readonly expect?: Expect;
  /** By default the extension decides. */
  readonly mediaType?: string;
  readonly modified?: string;
}

export function file(id: string, path: string, fields: FileFields): SeedOf<"file"> {
  const { about, marker, content, absent, mayRefuse } = fields;
  const expect = {
    ...(fields.expect ?? expectationOf(content)),
    ...(absent && { absent }),
    ...(mayRefuse && { mayRefuse }),
  };
  const modified = fields.modified ?? ("created" in content ? content.created : FIXED_INSTANT);
  const mediaType = fields.mediaType ?? mime.getType(path) ?? "application/octet-stream";
  return { id, kind: "file", about, path, marker, mediaType, modified, content, expect };
}

/** A copy of a file, for a mail or a note. */
export function attach({ id, path, mediaType, content }: SeedOf<"file">, name?: string): Attachment {
  return { name: name ?? path.slice(path.lastIndexOf("/") + 1), mediaType, sameAs: id, content };
}
