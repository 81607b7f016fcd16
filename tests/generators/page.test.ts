import { describe, expect, test } from "vitest";
import type { Item } from "../../core/manifest/schema.js";
import { select, shortened } from "../../generators/page/selection.js";

const some = (count: number, fields: Partial<Item>) => Array.from({ length: count }, () => fields as Item);

describe("the page's items", () => {
  const items = [
    ...some(600, { preset: "large", kind: "event" }),
    ...some(5, { preset: "large", kind: "event", marker: "Landmark" }),
    ...some(300, { preset: "large", kind: "note" }),
    ...some(5, { preset: "include", kind: "file" }),
  ];

  test("are all of them where they fit, with the filler last", () => {
    const selection = select(items, 910);
    expect(selection.leftOut).toEqual({ filler: 0, others: 0 });
    expect(selection.items.findLastIndex(({ kind, marker }) => marker ?? kind === "file")).toBe(9);
    expect(selection.items).toHaveLength(910);
  });

  test("lose filler first, and of each kind its share", () => {
    const { items: kept, leftOut } = select(items, 100);
    expect(leftOut).toEqual({ filler: 810, others: 0 });
    const counts = ["file", "event", "note"].map((kind) => kept.filter((item) => item.kind === kind).length);
    expect(counts).toEqual([5, 65, 30]);
    expect(select(items, 7)).toMatchObject({ items: { length: 7 }, leftOut: { filler: 900, others: 3 } });
  });
});

test("an expected answer of any shape is shortened to a bound, and a short one is not", () => {
  const long = "x".repeat(5000);
  const wide = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`${index}${long}`, long]));
  for (const value of [long.repeat(100), Array(500).fill(Array(500).fill(long)), wide]) {
    const short = shortened({ value, type: "data", syntax: "json" });
    expect(short).toMatchObject({ type: "data", syntax: "json" });
    expect(JSON.stringify(short).length).toBeLessThan(30_000);
  }
  expect(shortened({ type: "text", text: "short" })).toBeUndefined();
});
