// The protection tests rest on these two, so each has to notice harm.
import { expect, test } from "vitest";
import { expectOnlyNewKeys, expectOnlyNewLines } from "./only-gained.js";

const LINES = "# people\r\nanna:x";
const KEYS = '{\n"users": { "anna": "x" } // ours\n}';

test("an added line and an added key pass", () => {
  expectOnlyNewLines(LINES, `${LINES}\r\nmcptest:y\r\n`, /^anna:/);
  expectOnlyNewKeys(KEYS, KEYS.replace('"x"', '"x", "mcptest": "y"'));
});

test.for([
  ["commented out", "# people\r\n#anna:x"],
  ["joined to ours", `${LINES}mcptest:y`],
  ["overridden", `${LINES}\r\nanna:y`],
  ["given another ending", "# people\nanna:x"],
])("a line that is %s fails", ([, edited]) => {
  expect(() => expectOnlyNewLines(LINES, edited!, /^anna:/)).toThrow(/to deeply equal/);
});

test.for([
  ["commented out", KEYS.replace('"users"', '// "users"')],
  ["overridden", KEYS.replace('"x"', '"x", "anna": "y"')],
  ["followed by no comma", KEYS.replace('"x"', '"x" "mcptest": "y"')],
  ["parted from its comment", KEYS.replace("// ours", "")],
])("a key that is %s fails", ([, edited]) => {
  expect(() => expectOnlyNewKeys(KEYS, edited!)).toThrow(/to (deeply equal|match object)/);
});
