import type { ExpectOf } from "../../../core/manifest/expect/index.js";
import { ADDRESS_BOOK, uidOf, type Label } from "../../builders.js";
import type { ImageContent } from "../../content/image.js";
import type { TextContent } from "../../content/plain.js";
import type { SeedOf } from "../../seed.js";

interface OddCard extends Required<Label> {
  readonly version?: "2.1" | "3.0" | "4.0";
  readonly uid?: string;
  /** Given and family name. Without it, `written` has the lines for the name. */
  readonly name?: readonly [string, string];
  /** Its lines, apart from the version, the UID, the name and a note with the marker. */
  readonly written: readonly string[];
  /** `start` is all that stands before the image's base64. */
  readonly photo?: { readonly start: string; readonly image: ImageContent };
  readonly expect?: Partial<ExpectOf<"contact">>;
}

function crlf(...rows: string[]): TextContent {
  return { format: "text", text: rows.map((row) => `${row}\r\n`).join("") };
}

export function oddCard(id: string, fields: OddCard): SeedOf<"contact"> {
  const { about, marker, version = "3.0", uid = uidOf(id), name, written, photo } = fields;
  const [givenName, familyName] = name ?? ["", ""];
  const fullName = name?.join(" ") ?? "";
  const note = `Stichwort ${marker}`;
  const nameLines = name ? [`N:${familyName};${givenName};;;`, `FN:${fullName}`] : [];
  const head = crlf(
    "BEGIN:VCARD",
    `VERSION:${version}`,
    `UID:${uid}`,
    ...nameLines,
    ...written,
    `NOTE:${note}`,
  );
  const photoParts = photo
    ? [
        crlf(photo.start),
        { format: "text", text: " " } as const,
        { base64: photo.image, lineBreak: "\r\n " },
        crlf(""),
      ]
    : [];
  return {
    id,
    kind: "contact",
    about,
    marker,
    uid,
    path: `${ADDRESS_BOOK}/${uid}.vcf`,
    mediaType: "text/vcard",
    content: { format: "joined", parts: [head, ...photoParts, crlf("END:VCARD")] },
    expect: {
      type: "contact",
      fullName,
      givenName,
      familyName,
      emails: [],
      phones: fields.expect?.typedPhones?.map(({ number }) => number) ?? [],
      note,
      photo: photo && { width: photo.image.width, height: photo.image.height },
      ...fields.expect,
    },
  };
}
