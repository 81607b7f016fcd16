import { isRecord } from "../../core/support/json.js";
import { decodeLines, linesOf, type Reply } from "../client/reply.js";
import type { Mention, Sign } from "./census.js";
import { isCursorName } from "./cuts.js";
import { blanked, daysIn } from "./days.js";

/** The part of a reply that describes one item, or one occurrence of it. */
export interface Entry {
  readonly text: string;
  readonly signs: readonly Sign[];
}

type Finder = (text: string) => Mention[];

const COMPONENT = /^BEGIN:(VEVENT|VTODO|VCARD)\r?$.*?^END:\1/gms;

export function recordsOf(reply: Reply, find: Finder): Entry[] {
  for (const value of reply.json) {
    const records = inJson(value, find);
    if (records.length > 0) return records;
  }
  return inText(reply.forms[0] ?? "", find);
}

function inJson(value: unknown, find: Finder): Entry[] {
  if (typeof value === "string") return inText(decodeLines(value), find);
  if (Array.isArray(value)) return value.flatMap((inner) => inJson(inner, find));
  if (!isRecord(value)) return [];
  const fields = Object.entries(value).flatMap(([name, field]) => (isCursorName(name) ? [] : [field]));
  const own = fields.flatMap((field) => (typeof field === "string" ? inJson(field, find) : []));
  // A field may hold a whole calendar, or a whole list in prose.
  const isWrapper = fields.some(
    (field) => typeof field === "string" && (/^BEGIN:V/m.test(field) || fields.length === 1),
  );
  if (own.length === 0 || isWrapper) return fields.flatMap((field) => inJson(field, find));
  return [{ text: linesOf(value).join("\n"), signs: own.flatMap(({ signs }) => signs) }];
}

function inText(text: string, find: Finder): Entry[] {
  const entry = (part: string): Entry => ({ text: part, signs: find(part).map(({ sign }) => sign) });
  const components = text.match(COMPONENT);
  if (components) return components.map(entry);
  const mentions = find(text);
  const titled = mentions.filter(({ sign }) => sign.kind === "title");
  const anchors = [...new Set((titled.length > 0 ? titled : mentions).map(({ line }) => line))];
  if (anchors.length < 2)
    return mentions.length > 0 ? [{ text, signs: mentions.map(({ sign }) => sign) }] : [];
  const lines = text.split("\n");
  const lead = leadOf(lines, anchors);
  const above = lines.slice(0, (anchors[0] ?? 0) - lead).filter((line) => /\S/.test(line));
  // Only where the first entry has a day above it. Otherwise a day on its own line is part of an entry.
  const hasDays = isDayHeading(above.at(-1) ?? "");
  let day = hasDays ? above.at(-1) : undefined;
  return anchors.map((anchor, index) => {
    const [title = "", ...rest] = lines.slice(anchor - lead, (anchors[index + 1] ?? Infinity) - lead);
    const [own, isLast] = [day, index === anchors.length - 1];
    // A heading belongs to what follows it.
    for (let last = rest.at(-1); last !== undefined; last = rest.at(-1)) {
      if (hasDays && !isLast && isDayHeading(last)) day = day === own ? last : day;
      else if (!/^(#|\s*$)/.test(last)) break;
      rest.pop();
    }
    const part = [title, ...rest].join("\n");
    return entry(own === undefined || daysIn(part, { nearMs: 0 }).length > 0 ? part : `${own}\n${part}`);
  });
}

/** One day, with at most a weekday and a count beside it. */
function isDayHeading(line: string): boolean {
  const days = line.length < 80 ? daysIn(line, { nearMs: 0 }) : [];
  const rest = blanked(line, days).replace(/\(.*\)/, "");
  return days.length === 1 && !/\d|: *~/.test(rest) && (rest.match(/\p{L}+/gu) ?? []).length <= 1;
}

/** How many labelled lines, such as "Date: …", come before the title in each entry. */
function leadOf(lines: readonly string[], [first = 0, second = 0]: readonly number[]): number {
  const labelAt = (line: number): string | undefined =>
    /^\W*(\p{L}[\p{L} _-]*)\W*:/u.exec(lines[line] ?? "")?.[1];
  let lead = 0;
  while (second - lead - 1 > first && labelAt(first - lead - 1) !== undefined) {
    if (labelAt(first - lead - 1) !== labelAt(second - lead - 1)) break;
    lead++;
  }
  return lead;
}
