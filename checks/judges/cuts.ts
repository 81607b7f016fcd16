import type { Reply } from "../client/reply.js";
import { collapse } from "../text.js";

const USUAL_NOTICE = [
  String.raw`truncated|\bcapped|gekürzt|abgeschnitten|\bweitere (Treffer|Ergebnisse)|\bcut (off|short|at|after)\b|\bincomplete|\bnarrow|\brefine\b|\blimited to\b`,
  String.raw`\b(?<!no )more (results|\w+ (exist|(are )?available))|\b[1-9]\d* more\b|\bstopped (after|at|early)\b`,
  String.raw`\bfirst \d+\b|(?<!page )\b(?<some>\d+) of (?!\k<some>\b)\d+\b|has_?more|next_?(cursor|page|offset|link)\w*`,
].join("|");
/** What follows the name of a field that says no. */
const DENIAL = /^\w*\W{0,3}[:=][ \t*]*((false|null|none|no|nein|0)\b|$)/i;
const MOST_TRIED = 100;
const CURSOR_NAME = String.raw`\w*(?:[cC]ursor|CURSOR|[pP]age_?[tT]oken|[cC]ontinuation\w*)|next(?:_?[A-Za-z]+)?|(?:start(?:ing)?_?)?[aA]fter(?:_?[iI]d)?|last_?[iI]d`;
const CURSOR_FIELD = new RegExp(`^(?:${CURSOR_NAME})$`);
const CURSOR = new RegExp(
  String.raw`^(?:${CURSOR_NAME}): .*|\b(?:${CURSOR_NAME})[\x60"'*]*(?: set to|:| ?=) *(?:"[^"\n]*"|\S+)`,
  "gm",
);

export function isCursorName(name: string): boolean {
  return CURSOR_FIELD.test(name);
}

/** A cursor may be the id or the path of an item that the reply does not show. */
export function withoutCursors(text: string): string {
  return text.replace(CURSOR, "…");
}

/**
 * Whether the reply says that it leaves something out.
 * @param quotes Tells the words of an item, which are no notice of the server's.
 */
export function saysCut(
  reply: Reply,
  capText: string | undefined,
  quotes: (text: string) => boolean,
): boolean {
  const pattern = capText === undefined ? new RegExp(USUAL_NOTICE, "giu") : new RegExp(capText, "gu");
  // A pattern of the user's may be written for the JSON as it came.
  const text = capText === undefined ? reply.withoutEchoes() : reply.withoutEchoes([], reply.text);
  const tried = new Set<string>();
  for (const { 0: words, index } of text.matchAll(pattern)) {
    const [before = "", after = ""] = [
      text
        .slice(Math.max(0, index - 40), index)
        .split("\n")
        .at(-1),
      text.slice(index + words.length, index + words.length + 40).split("\n")[0],
    ];
    if (capText === undefined && (DENIAL.test(after) || /\bnot $/i.test(before))) continue;
    const left = collapse((/[\p{L}\p{N}]+[^\p{L}\p{N}]*$/u.exec(before)?.[0] ?? "") + words);
    const right = collapse(words + (/^[^\p{L}\p{N}]*[\p{L}\p{N}]+/u.exec(after)?.[0] ?? ""));
    const passages = [left, right].filter((passage) => passage !== collapse(words));
    if (tried.size >= MOST_TRIED || tried.has(passages.join())) continue;
    tried.add(passages.join());
    if (!passages.some(quotes)) return true;
  }
  return false;
}

/** The number in a field such as `total: 2500`, by which a page tells how many items there are. */
export function totalOf(reply: Reply): number {
  return Number(
    /^\W*total(?:_?(?:count|results|items|hits))?\W*: *(\d+)$/im.exec(reply.forms.join("\n"))?.[1] ?? 0,
  );
}

/** Whether a field or a word of the server's own marks the entry so, as in "cancelled: true" or "(cancelled)". */
export function isMarked(entry: string, words: RegExp, itemText: string): boolean {
  const own = itemText
    .split("\n")
    .reduce((text, line) => (words.test(line) ? text.replaceAll(line, "") : text), entry);
  return own.split("\n").some((line) => {
    const match = words.exec(line);
    return match !== null && !DENIAL.test(line.slice(match.index + match[0].length));
  });
}
