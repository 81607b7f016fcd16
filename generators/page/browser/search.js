import { textsIn } from "./dom.js";

/** @import { Row } from "./dom.js" */

export const FACETS = /** @type {const} */ (["preset", "kind", "quirk", "mark"]);

/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase();

/** @type {Map<Row, string[]>} */
const searchable = new Map();

/**
 * What names the item, what describes it, and all the rest.
 * @param {Row} row
 */
function textsOf(row) {
  if (!searchable.has(row)) {
    const { id, topics, about, kind, quirk, state, path, mediaType, marker, source, uid, tags, due, expect } =
      row;
    const levels = [
      [id, topics],
      [about, kind, quirk, state, tags],
      [path, mediaType, marker, source, uid, due, expect],
    ];
    searchable.set(
      row,
      levels.map((values) => folded(textsIn(values).join("\n"))),
    );
  }
  return searchable.get(row);
}

/**
 * The rows that hold every word, the best first: a word counts most where it begins one in the item's name.
 * @param {Row[]} rows
 * @param {string} query
 */
export function search(rows, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const starts = words.map(
    (word) => new RegExp(`(?<![\\p{L}\\p{N}])${word.replace(/[^\p{L}\p{N}]/gu, ".")}`, "u"),
  );
  const rankOf = (/** @type {Row} */ row) =>
    starts.reduce(
      (sum, start) => sum + [...textsOf(row), ""].findIndex((text) => !text || start.test(text)),
      0,
    );
  return rows
    .filter((row) => words.every((word) => textsOf(row).some((text) => text.includes(word))))
    .map((row) => ({ row, rank: rankOf(row) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ row }) => row);
}

/**
 * @param {Row} row
 * @param {(typeof FACETS)[number]} facet
 * @returns {string[]}
 */
export function valuesOf(row, facet) {
  return (facet === "mark" ? [row.marker && "marked", row.edge && "edge"] : [row[facet]]).filter(Boolean);
}
