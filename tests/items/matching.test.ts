import { expect, test } from "vitest";
import type { ItemChange } from "../../core/changes/change.js";
import { describeChanges } from "../../core/changes/describe.js";
import { mismatchOf, type ExpectedChange } from "../../core/changes/match.js";

const renamed: ItemChange = {
  action: "updated",
  kind: "event",
  id: "dentist",
  path: "c/1.ics",
  fields: { summary: { before: "A", after: "B" }, location: { before: "Here", after: null } },
};
const moved: ItemChange = { action: "moved", kind: "event", path: "d/2.ics", from: "c/2.ics", fields: {} };

test.each<[ExpectedChange[], boolean]>([
  [["dentist", "c/2.ics"], true],
  [[{ kind: "event" }, "dentist"], true],
  [
    [{ kind: "event", path: "c/1.ics", id: "dentist", sha256: "" } as ExpectedChange, { action: "moved" }],
    true,
  ],
  [[{ item: "dentist", fields: ["location", "summary"] }, moved], true],
  [[{ fields: { summary: { after: "B" }, location: { after: undefined } } }, moved], true],
  [[{ fields: ["summary"] }, moved], false],
  [[{ fields: ["summary", "summary"] }, moved], false],
  [[{ fields: { summary: { after: "C" }, location: {} } }, moved], false],
  [["dentist", "dentist"], false],
  [["dentist"], false],
  [[], false],
])("%j against two changes: %s", (expected, holds) => {
  expect(mismatchOf([renamed, moved], expected) === undefined).toBe(holds);
});

test("a mismatch shows what is too much, what is missing, and what is right", () => {
  expect(
    mismatchOf([renamed, moved], [{ action: "moved" }, { item: "dentist", fields: ["summary"] }])?.split(
      "\n",
    ),
  ).toEqual([
    "The account's changes are not the expected ones.",
    "Changed, but not expected:",
    "  updated event c/1.ics (dentist)",
    '    - summary: "A"',
    '    + summary: "B"',
    '    - location: "Here"',
    "Expected, but not found:",
    '  {"item":"dentist","fields":["summary"]}',
    "Changed as expected:",
    "  moved event c/2.ics → d/2.ics",
  ]);
});

test("a pattern that could never mean what it says is an error", () => {
  expect(() => mismatchOf([], [{ acton: "moved" } as never])).toThrow("A change has no `acton`");
  expect(() => mismatchOf([renamed], [{ fields: { summary: "B", location: {} } as never }])).toThrow(
    'is "B"',
  );
});

test("a long value is shown from where it differs, and no escape sequence gets through", () => {
  const [start, end] = ["a".repeat(500), "z".repeat(500)];
  const fields = { text: { before: `${start}old${end}`, after: `${start}new${end}` } };
  const [head, before, after] = describeChanges([
    { action: "updated", kind: "file", path: "a\x1b[2J", fields },
  ]);
  expect(head).toBe("updated file a\\u001b[2J");
  expect([before, after]).toEqual([
    expect.stringMatching(/^ {2}- text: …a{40}oldz+…$/),
    expect.stringContaining("anewz"),
  ]);
});
