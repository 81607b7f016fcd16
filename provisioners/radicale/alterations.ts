import { contentLines, isInZone, type ContentLine } from "../../core/support/content-lines.js";
import { meaningOf } from "../../core/support/line-meaning.js";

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
