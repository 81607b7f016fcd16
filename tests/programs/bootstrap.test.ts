import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { fakeMachine, put } from "./fake-machine.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const printing = (name: string) => `console.log("${name}", JSON.stringify(process.argv.slice(2)));\n`;
const lockOf = (version: string) => JSON.stringify({ packages: { "": {}, "node_modules/tsx": { version } } });

/** Stands in for tsc where a test is not about compiling, which takes a second each time. */
const COPYING_TSC = `const fs = require("fs");
fs.cpSync("scripts/mcptest.ts", "dist/scripts/mcptest.js");
fs.writeFileSync("dist/scripts/mcptest.d.ts", "");`;

const FAKE_BUNDLER = `import fs from "node:fs";
fs.mkdirSync("dist/bin", { recursive: true });
for (const name of ["mcptest.cjs", "LICENCES.txt"]) fs.writeFileSync("dist/bin/" + name, "");`;

/** A tiny project around the real bootstrap, with an npm that installs from a folder. */
async function freshClone({ realCompiler = false, node = ">=20.19" } = {}) {
  const machine = await fakeMachine();
  const at = (path: string) => join(machine.root, "clone", path);
  const realTsc = `require(${JSON.stringify(join(checkout, "node_modules/typescript/lib/tsc.js"))})`;
  const { compilerOptions } = JSON.parse(await readFile(join(checkout, "tsconfig.json"), "utf8"));
  const files = {
    "package.json": JSON.stringify({
      type: "module",
      engines: { node },
      bin: { mcptest: "dist/scripts/mcptest.js" },
    }),
    "package-lock.json": lockOf("1.0.0"),
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...compilerOptions, types: [], lib: ["ES5"] },
      include: ["scripts", "absent"],
    }),
    "scripts/mcptest.ts": `${printing("mcptest")}if (process.env.FAIL === process.argv[2]) process.exit(4);`,
    "scripts/bundle.js": FAKE_BUNDLER,
    "scripts/vendor.js": "export const VENDORED = [];",
    "tests/programs/install-tools.ts": "",
    "registry/typescript/bin/tsc": realCompiler ? realTsc : COPYING_TSC,
    "registry/vitest/vitest.mjs": printing("vitest"),
    "registry/tsx/package.json": '{ "main": "index.js" }',
    "registry/tsx/index.js": 'console.log("tools"); process.exit();',
  };
  for (const [path, content] of Object.entries(files)) await put(at(path), content);
  await cp(join(checkout, "scripts/bootstrap.js"), at("scripts/bootstrap.js"));
  const install = "rm -rf node_modules; cp -R registry node_modules";
  await machine.fake("npm", `${install}; cp package-lock.json node_modules/.package-lock.json`);

  function bootstrap(args: string[], env = {}) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [at("scripts/bootstrap.js"), ...args], {
      encoding: "utf8",
      env: { PATH: machine.bin, ...env },
    });
    return { status, stdout: stdout.trim(), steps: stderr.split("\n").filter(Boolean) };
  }
  return { ...machine, at, bootstrap };
}

describe("the bootstrap", () => {
  it("starts from a fresh clone, and the second time neither installs nor builds", async () => {
    const { bootstrap } = await freshClone();
    expect(bootstrap(["start", "--config", "my file.yaml"])).toEqual({
      status: 0,
      steps: ["Installing dependencies", "Building", 'mcptest ["setup"]'],
      stdout: 'mcptest ["recreate","--config","my file.yaml"]',
    });
    expect(bootstrap(["start"]).steps).toEqual(['mcptest ["setup"]']);
  });

  it("tests from a fresh clone", async () => {
    const { bootstrap } = await freshClone();
    expect(bootstrap(["test", "--project", "quick"])).toEqual({
      status: 0,
      steps: ["Installing dependencies", "Building", 'mcptest ["setup"]', "tools"],
      stdout: 'vitest ["run","--project","quick"]',
    });
  });

  it("stops at a failed step with its status", async () => {
    const { bootstrap } = await freshClone();
    expect(bootstrap(["start"], { FAIL: "setup" })).toMatchObject({ status: 4, stdout: "" });
  });

  it("installs again after a changed lock file or an install that was cut short", async () => {
    const { bootstrap, at, calls } = await freshClone();
    bootstrap(["install"]);
    await put(at("package-lock.json"), lockOf("2.0.0"));
    bootstrap(["install"]);
    await rm(at("node_modules/.package-lock.json"));
    bootstrap(["install"]);
    bootstrap(["install"]);
    expect(calls()).toHaveLength(3);
  });

  it("keeps dist/ equal to the sources", async () => {
    const { bootstrap, at } = await freshClone({ realCompiler: true });
    await put(at("scripts/old.ts"), "export const old: number = 1;");
    await put(at("scripts/assets/logo.svg"), "first");
    expect(bootstrap(["build"]).status).toBe(0);
    expect((await stat(at("dist/scripts/mcptest.js"))).mode & 0o111).toBe(0o111);
    expect(existsSync(at("dist/scripts/old.js"))).toBe(true);

    await rm(at("scripts/old.ts"));
    await put(at("scripts/assets/logo.svg"), "second");
    bootstrap(["prepare"]);
    expect(["old.js", "old.d.ts"].filter((name) => existsSync(at(`dist/scripts/${name}`)))).toEqual([]);
    expect(await readFile(at("dist/scripts/assets/logo.svg"), "utf8")).toBe("second");

    await rm(at("dist/scripts/mcptest.js"));
    bootstrap(["build"]);
    expect(existsSync(at("dist/scripts/mcptest.js"))).toBe(true);
  });

  it("adds no development packages to an install that omits them", async () => {
    const { bootstrap, calls } = await freshClone();
    expect(bootstrap(["prepare"], { npm_command: "ci", npm_config_omit: "dev" }).status).toBe(0);
    expect(calls()).toEqual([]);
  });

  it("refuses a Node that is too old before it does anything", async () => {
    const { bootstrap, calls } = await freshClone({ node: ">=100.1" });
    const { status, steps } = bootstrap(["start"]);
    expect([status, calls()]).toEqual([1, []]);
    expect(steps[0]).toContain("needs Node 100.1 or later");
  });
});
