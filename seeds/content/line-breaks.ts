import { isObject } from "../calls.js";

const BYTE_FOR_BYTE: unknown[] = ["text", "encoded-text", "archive", "protected-zip", "legacy-zip"];

/** iCalendar, vCard, MIME, XML and PDF have one kind of line break. Left in, a CR would end a property or be lost. */
export function withOneLineBreak<T>(value: T): T {
  if (typeof value === "string") return value.replace(/\r\n?/g, "\n") as T;
  if (Array.isArray(value)) return value.map(withOneLineBreak) as T;
  if (!isObject(value) || BYTE_FOR_BYTE.includes(value.format)) return value;
  // Joined content has a `lineBreak`, which is meant as it is.
  const entries = Object.entries(value).map(([key, member]) => [
    key,
    key === "lineBreak" ? member : withOneLineBreak(member),
  ]);
  return Object.fromEntries(entries) as T;
}
