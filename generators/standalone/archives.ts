import type { ArchiveContent, LegacyZipContent, ProtectedZipContent } from "../../seeds/content/archive.js";
import { generator, SAMPLE_TEXT, type FieldsOf, type Generator } from "./generator.js";

const MEMBER = "text.txt";

function archive(
  name: string,
  container: ArchiveContent["container"],
): Generator<FieldsOf<ArchiveContent>, "archive"> {
  return generator(name, "members", (fields, text = SAMPLE_TEXT) => ({
    content: { members: [{ path: MEMBER, text }], ...fields, format: "archive", container },
  }));
}

export const zip = archive("zip", "zip");
export const tarGz = archive("tarGz", "tar.gz");

export const protectedZip = generator<FieldsOf<ProtectedZipContent>, "archive">(
  "protectedZip",
  "members",
  (fields, text = SAMPLE_TEXT) => ({
    content: { password: "secret", members: [{ path: MEMBER, text }], ...fields, format: "protected-zip" },
  }),
);

export const legacyZip = generator<FieldsOf<LegacyZipContent>, "archive">(
  "legacyZip",
  "members",
  (fields, text = SAMPLE_TEXT) => {
    // A name in ASCII would be the same in every charset.
    const path = fields.nameCharset === "windows-31j" ? "資料.txt" : "Grüße.txt";
    return { content: { nameCharset: "ibm437", members: [{ path, text }], ...fields, format: "legacy-zip" } };
  },
);
