import { execFile } from "node:child_process";
import { appendFile, cp, mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import ts from "typescript";
import { beforeAll, expect, test } from "vitest";
import { planFixtures } from "../../generators/index.js";
import { tool } from "../support/tools.js";
import { optionsFor, scratch, snapshot } from "./support.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

let compiled: string;
let reference: string;

/** A private copy as it is shipped, which a test may edit. */
async function compile(): Promise<string> {
  const folder = await scratch();
  const compilerOptions = {
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.ES2022,
    verbatimModuleSyntax: true,
  };
  for (const layer of ["core", "seeds", "generators"]) {
    for (const name of await readdir(join(ROOT, layer), { recursive: true })) {
      if (!name.endsWith(".ts")) continue;
      const target = join(folder, layer, name.replace(/ts$/, "js"));
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, ts.transpile(await readFile(join(ROOT, layer, name), "utf8"), compilerOptions));
    }
  }
  const assets = "generators/page/browser";
  await cp(join(ROOT, assets), join(folder, assets), { recursive: true });
  for (const path of ["package.json", "dist/vendor"])
    await cp(join(ROOT, path), join(folder, path), { recursive: true });
  await symlink(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return folder;
}

async function generate(output: string, { code = compiled, env = {}, killAfter = 0 } = {}) {
  const args = [
    join(ROOT, "tests/generators/generate.mjs"),
    code,
    output,
    await tool("ffmpeg"),
    String(killAfter),
  ];
  // A killed run cannot remove its temporary folder.
  const environment = { ...process.env, TZ: "UTC", LC_ALL: "C", TMPDIR: await scratch(), ...env };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env: environment });
  expect(stderr).toBe("");
  return JSON.parse(stdout) as { changes: string[]; packages: string[] };
}

async function copyOf(folder: string): Promise<string> {
  const copy = await scratch();
  await cp(folder, copy, { recursive: true });
  return copy;
}

beforeAll(async () => {
  compiled = await compile();
  reference = await scratch();
  await generate(reference);
});

test("another time zone, locale and set of fonts gives the same bytes, even with a kill on the way", async () => {
  const noFonts = join(await scratch(), "fonts.conf");
  await writeFile(noFonts, "<fontconfig/>");
  const env = { TZ: "Pacific/Kiritimati", LC_ALL: "tr_TR.UTF-8", FONTCONFIG_FILE: noFonts };
  const output = await scratch();
  await expect(generate(output, { env, killAfter: 20 })).rejects.toMatchObject({ signal: "SIGKILL" });
  await generate(output, { env });
  expect(await snapshot(output)).toEqual(await snapshot(reference));
});

test("the sources give the same bytes as the compiled code, also for a second time in one process", async () => {
  const output = await scratch();
  await (await planFixtures(optionsFor(output))).build();
  for (const folder of ["files/testdata/documents", "files/testdata/video", "mail", "notes"]) {
    await rm(join(output, "fixtures", folder), { recursive: true });
  }
  await (await planFixtures(optionsFor(output))).build();
  // The stamps record the code, which differs.
  expect(await snapshot(output)).toEqual({
    ...(await snapshot(reference)),
    ".stamps.json": expect.any(String),
  });
});

test("a run with nothing to do loads no library that writes a format", async () => {
  expect(await generate(reference)).toEqual({ changes: [], packages: ["mime"] });
});

test("a changed generator is noticed, and only the files whose bytes differ are written", async () => {
  const [code, output] = [await copyOf(compiled), await copyOf(reference)];
  await appendFile(join(code, "generators/formats/task.js"), 'render = () => Buffer.from("changed");\n');
  const { changes } = await generate(output, { code });
  expect(changes.slice(-2)).toEqual(["index.html", "manifest.json"]);
  expect(changes.length).toBeGreaterThan(2);
  for (const file of changes.slice(0, -2)) expect(await readFile(join(output, file), "utf8")).toBe("changed");
});
