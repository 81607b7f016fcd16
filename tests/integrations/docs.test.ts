import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "../support/project.js";

const read = (path: string): Promise<string> => readFile(join(CHECKOUT, path), "utf8");

test.for(["test-runners", "testing-a-client", "faults"])(
  "each piece of code in %s.md is an example",
  async (page) => {
    const manual = await read(`docs/${page}.md`);
    const snippets = [...manual.matchAll(/(?:<!-- (\S+) -->\n\n)?```(?:js|ts|python)\n(.*?)```/gs)];
    expect(snippets).not.toHaveLength(0);
    for (const [, path, code] of snippets) {
      expect(path, code).toMatch(/^examples\//);
      expect(code).toBe(await read(path!));
    }
  },
);

test("the examples' lock file names no registry", async () => {
  expect(await read("examples/package-lock.json")).not.toContain('"resolved"');
});
