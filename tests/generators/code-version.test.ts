import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "../../core/support/files.js";
import { CodeVersions } from "../../generators/code-version.js";
import { scratch } from "./support.js";

const PROJECT = {
  "entry.ts": `import {\n  a,\n} from "./helper.js";\nimport type { B } from "./types.js";\nconst c = require("required/dist/c.js");\n`,
  "helper.ts": `import "@scope/plugin";\nimport d from "imported";\nexport { e } from "./entry.js";\nconst f = () => import("./lazy.js");\n`,
  "lazy.ts": `const font = require.resolve(\n  "font/a.ttf",\n);\n`,
  "types.ts": "",
  "unrelated.ts": "",
  "node_modules/imported/package.json": '{"version": "1"}',
  "node_modules/required/package.json": '{"version": "1"}',
  "node_modules/font/package.json": '{"version": "1"}',
  "node_modules/@scope/plugin/package.json": '{"version": "1"}',
  "node_modules/unused/package.json": '{"version": "1"}',
};

async function versionOf(files: Record<string, string>): Promise<string> {
  const folder = await scratch();
  for (const [name, text] of Object.entries(files)) await writeAtomically(join(folder, name), text);
  return new CodeVersions().ofFile(join(folder, "entry.ts"));
}

test("a version changes with all the code and packages that a file reaches, and with nothing else", async () => {
  const original = await versionOf(PROJECT);
  const ignored = [];
  for (const [name, text] of Object.entries(PROJECT)) {
    const edited = name.endsWith(".json") ? '{"version": "2"}' : `${text}// edited\n`;
    if ((await versionOf({ ...PROJECT, [name]: edited })) === original) ignored.push(name);
  }
  expect(ignored).toEqual(["types.ts", "unrelated.ts", "node_modules/unused/package.json"]);
});
