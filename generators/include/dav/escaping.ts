// Apps leave commas and backslashes in text as they were typed. Each parser makes something else of those, and
// Debian 12's Radicale cuts the text off at the comma.
import { partsOf, type Line } from "./content-lines.js";

/** By the property's name: what is text in it, and means something else unless it is escaped. */
const SPECIAL: readonly [RegExp, string][] = [
  [/^(UID|SUMMARY|DESCRIPTION|LOCATION|COMMENT|CONTACT|FN|NOTE|TITLE|ROLE|LABEL|EMAIL)$/, ",;"],
  [/^(ADR|ORG|TEL|X-.*)$/, ","],
  [/^(CATEGORIES|RESOURCES)$/, ";"],
  [/^(N|NICKNAME|URL)$/, ""],
];
/** A phone number is left out, since Radicale reads it as text even where it is a URI. */
const NOT_AS_TEXT = /^(?!([\w-]+\.)?TEL;).*;(VALUE=(?!"?TEXT)|ENCODING="?B)/i;

/** Up to a blank, or to a \n that is more likely a line break than the start of a name. */
const WINDOWS_PATH = /(?:\b[A-Za-z]:|\\)\\(?:[^\s\\]|\\(?![,;n])|(?<!\.\w{2,4})\\n(?=\p{Ll}))+/gu;

/** A path with a backslash that escapes nothing was left as it was typed, so its \n is no line break either. */
function withPathsEscaped(value: string): string {
  return value.replace(WINDOWS_PATH, (path) =>
    path.replace(/\\[\\nN:"]/g, "").includes("\\") ? path.replaceAll("\\", "\\\\") : path,
  );
}

/** The line as the standard writes it. What is escaped rightly stays so. */
export function escaped(line: Line): Line {
  const [, special] = SPECIAL.find(([names]) => names.test(line.name)) ?? [];
  const isText = special !== undefined && !NOT_AS_TEXT.test(line.head);
  const value = (isText ? withPathsEscaped(line.value) : line.value).replace(
    /\\[\\,;nN:"]|[\\,;]/g,
    (found) => {
      // Google escapes colons and Apple quotes, and a server would keep their backslash as text.
      if (found.length === 2) return found.replace(/\\([:"])/, "$1");
      return isText && `\\${special}`.includes(found) ? `\\${found}` : found;
    },
  );
  if (line.name !== "CATEGORIES") return { ...line, value };
  // Readers differ on the blanks around a list's entries, and on empty ones.
  return {
    ...line,
    value: partsOf(value, ",")
      .flatMap((one) => one.trim() || [])
      .join(),
  };
}
