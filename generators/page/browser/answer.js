// An item's expected answer, in full.
import { element } from "./dom.js";
import { inZone, rowsOf } from "./previews.js";

/** @import { Child } from "./dom.js" */

/** Fields whose values are the ids of other items. */
const HOLDS_IDS = ["sameAs", "members", "namesakes"];

/** @param {[string, Child | Child[]][]} pairs Those without a value are left out. */
export function definitions(pairs) {
  const given = pairs.filter(([, value]) => value !== undefined);
  return element(
    "dl",
    given.flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

/** @param {unknown[][]} rows */
function tableOf(rows) {
  const rowOf = (/** @type {unknown[]} */ cells) =>
    element(
      "tr",
      cells.map((cell) => element("td", String(cell ?? ""))),
    );
  return element("div.table", element("table", rows.map(rowOf)));
}

/** @param {unknown} value */
const isRow = (value) =>
  Array.isArray(value) && value.every((cell) => typeof cell !== "object" || cell === null);

/**
 * @param {{ start: string, end: string, location?: string }[]} spans
 * @param {string} [zone]
 */
function spansOf(spans, zone = "UTC") {
  const zones = zone === "UTC" ? [] : [zone];
  const hasPlace = spans.some((span) => "location" in span);
  const head = ["start", "end", ...zones.map((name) => `in ${name}`), ...(hasPlace ? ["location"] : [])];
  const rowOf = ({ start, end, location }) => [
    start,
    end,
    ...zones.map(
      () => `${inZone(start, zone)} to ${inZone(end, zone).replace(inZone(start, zone).slice(0, 11), "")}`,
    ),
    location,
  ];
  return tableOf([head, ...spans.map((span) => rowOf(span).slice(0, head.length))]);
}

/**
 * @param {Record<string, any>} expect
 * @param {(id: string) => Child} linkTo
 */
export function answerOf(expect, linkTo) {
  /** @returns {Child} */
  const treeOf = (/** @type {unknown} */ value, name = "") => {
    if (typeof value === "string" && HOLDS_IDS.includes(name)) return linkTo(value);
    if (typeof value === "string") return value ? element("span.string", value) : element("span.dim", '""');
    if (typeof value !== "object" || value === null) return element("span.literal", String(value));
    const entries = Object.entries(value);
    if (entries.length === 0) return element("span.dim", "none");
    if (value === expect.occurrences || value === expect.cancelled) return spansOf(value, expect.timeZone);
    if (name === "cells" && expect.type === "spreadsheet") return tableOf(rowsOf(value, true));
    if (!Array.isArray(value)) return definitions(entries.map(([key, one]) => [key, treeOf(one, key)]));
    if (value.every(isRow)) return tableOf(value);
    return element(
      "ol",
      value.map((one) => element("li", treeOf(one, name))),
    );
  };
  return treeOf(expect);
}
