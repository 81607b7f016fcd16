import { contentLines, isInZone, isQuotedPrintable, textValue, type ContentLine } from "../../core/support/content-lines.js";

/** In these a comma or semicolon separates, unless it is escaped. */
const STRUCTURED = new Set(["N", "ADR", "ORG", "CATEGORIES", "RESOURCES"]);
const DURATION = /^([+-]?)P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/;
const SECONDS = [604_800, 86_400, 3600, 60, 1];
/** They say how a value is written, which comparing the values shows well enough. */
const NOTATION = /^(value=|charset=|encoding=|(quoted-printable|base64|8bit)$)/;

/**
 * The names of the properties in which a stored item says something else than its fixture. Order, folding,
 * escaping and notation do not count, nor does what Radicale signs or completes.
 */
export function alterations(fixture: string, stored: string): string[] {
  const linesOf = (text: string): ContentLine[] => contentLines(text).filter(({ name }) => name !== "PRODID");
  return differingProperties(linesOf(fixture), linesOf(stored));
}

export function differingProperties(wanted: readonly ContentLine[], found: readonly ContentLine[]): string[] {
  const hasStamp = wanted.some(({ name }) => name === "DTSTAMP");
  const unmatched = new Map<string, { line: ContentLine; surplus: number }>();
  for (const [lines, step] of [
    [wanted, -1],
    [found, 1],
  ] as const) {
    const occurrences = new Map(
      lines.filter(({ name }) => name === "RECURRENCE-ID").map(({ within, value }) => [within[1], value]),
    );
    for (const line of lines) {
      const key = `${occurrences.get(line.within[1])?.replace(/Z$/, "") ?? ""} ${meaningOf(line)}`;
      unmatched.set(key, { line, surplus: (unmatched.get(key)?.surplus ?? 0) + step });
    }
  }
  const isCompletion = (line: ContentLine): boolean =>
    isInZone(line) || (line.name === "DTSTAMP" && !hasStamp);
  const names = [...unmatched.values()]
    .filter(({ line, surplus }) => surplus < 0 || (surplus > 0 && !isCompletion(line)))
    .map(({ line }) => (isInZone(line) ? "VTIMEZONE" : line.name === "BEGIN" ? line.value : line.name));
  return [...new Set(names)].sort();
}

function meaningOf(line: ContentLine): string {
  const place = line.within.map(({ name }) => name).join("/");
  const parameters = line.parameters
    .map((parameter) => parameter.toLowerCase().replaceAll('"', ""))
    .filter((parameter) => !NOTATION.test(parameter))
    .flatMap((parameter) => {
      const name = parameter.slice(0, parameter.indexOf("=") + 1);
      return parameter
        .slice(name.length)
        .split(",")
        .map((value) => (name || "type=") + value);
    });
  return JSON.stringify([place, line.group.toLowerCase(), line.name, parameters.sort(), valueOf(line)]);
}

function valueOf(line: ContentLine): string | string[] {
  const { name, parameters } = line;
  const head = parameters.join(";");
  const value = isQuotedPrintable(head) ? decodeQuotedPrintable(line.value, head) : line.value;
  if (name === "BEGIN") return "";
  if (/(^|[;=])(b|base64)(;|$)/i.test(head)) return value.replace(/\s/g, "");
  const duration = name === "TRIGGER" || name === "DURATION" ? DURATION.exec(value) : null;
  if (duration) {
    const seconds = SECONDS.reduce((sum, unit, index) => sum + unit * Number(duration[index + 2] ?? 0), 0);
    return String(duration[1] === "-" ? -seconds : seconds);
  }
  // A URI is no text, so a reader takes no escape out of it.
  if (/^data:\w+\//.test(value)) return value;
  if (!STRUCTURED.has(name)) return textValue(value);
  // Radicale escapes the comma in an ORG, and pads a short N or ADR.
  const part = name === "ORG" ? /(?:\\.|[^;])+|;/gs : /(?:\\.|[^;,])+|[;,]/gs;
  return (value.replace(/(?<!\\);+$/, "").match(part) ?? []).map(textValue);
}

function decodeQuotedPrintable(value: string, head: string): string {
  const bytes = Buffer.from(
    value.replace(/=([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    "latin1",
  );
  return bytes
    .toString(/charset=(iso-8859-1|windows-1252)/i.test(head) ? "latin1" : "utf8")
    .replace(/\r\n/g, "\n");
}
