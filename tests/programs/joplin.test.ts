import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { joplin } from "../../provisioners/joplin/program/index.js";
import { run } from "../../sandbox/programs/run.js";
import { buildSqliteDriver } from "../../provisioners/joplin/program/sqlite-driver.js";
import { failureOf, fakeMachine, put, runAs } from "./fake-machine.js";

/** An npm whose builds give these drivers in turn: "true" finds the text, "null" does not. */
async function machineThatBuilds(...searchResults: string[]) {
  const machine = await fakeMachine();
  for (const name of ["c++", "make", "python3"]) await machine.fake(name);
  await machine.fake("cp", 'cp "$@"');
  const driver = `exports.Database = class { exec() {} get(_, done) { done(null, require("./lib/binding")) } }`;
  await machine.fake(
    "npm",
    `case " $* " in
      *" ci "*)
        test -f package-lock.json && mkdir node_modules && cd node_modules || exit 1
        mkdir -p joplin sqlite3/lib node-addon-api tar .bin
        touch joplin/main.js
        echo '${driver}' >sqlite3/index.js ;;
      *)
        echo >>"$BIN/builds"
        set -- ${searchResults.join(" ")}
        shift $(($(wc -l <"$BIN/builds") - 1))
        mkdir lib/binding
        echo "module.exports = $1" >lib/binding/index.js ;;
    esac`,
  );
  return machine;
}

describe("Joplin", () => {
  it("is installed from the lock file with scripts off, and its driver is built under a plain path", async () => {
    const { cache, task, calls } = await machineThatBuilds("true");
    expect(await joplin.find(cache)).toBeUndefined();
    const main = await joplin.ensure(cache, task);
    expect(main).toMatch(/\/joplin-3\.5\.1-\w+\/node_modules\/joplin\/main\.js$/);
    expect(await joplin.find(cache)).toBe(main);
    expect(calls().filter((call) => call.startsWith("npm"))).toEqual([
      expect.stringContaining(" ci --ignore-scripts "),
      expect.stringMatching(/^npm --prefix=[^'"$]+\/sqlite3 .* --build-from-source/),
    ]);
  });

  it("does not count without full-text search", async () => {
    const { cache, task } = await machineThatBuilds("null", "null");
    const { message } = await failureOf(joplin.ensure(cache, task));
    expect(message).toContain("Full-text search found nothing");
    expect(await joplin.find(cache)).toBeUndefined();
  });

  it.each([
    ["the system's SQLite where its headers exist", true, ["true"], [true]],
    ["its own SQLite where they do not", false, ["true"], [false]],
    ["its own SQLite where the system's cannot search", true, ["null", "true"], [true, false]],
  ])("builds with %s", async (_, hasHeaders, searchResults, usedSystem) => {
    const { root, bin, task, calls } = await machineThatBuilds(...searchResults);
    if (hasHeaders) await put(join(root, "usr/include/sqlite3.h"), "");
    await put(join(root, "package-lock.json"), "");
    await run(join(bin, "npm"), ["ci"], task, { cwd: root });
    await buildSqliteDriver(root, task, join(root, "usr"));
    const builds = calls().filter((call) => call.includes("--build-from-source"));
    expect(builds.map((call) => call.includes("--sqlite="))).toEqual(usedSystem);
  });

  it.each([
    ["among Node's own", "include/node", ["uv.h"]],
    ["beside them, as from conda-forge", "include", ["uv.h"]],
    ["missing, so that node-gyp has to download all", "elsewhere", []],
  ])("builds where libuv's headers are %s", async (_, folder, offered) => {
    const { root, bin, task, fake } = await machineThatBuilds("true");
    await put(join(root, "package-lock.json"), "");
    await run(join(bin, "npm"), ["ci"], task, { cwd: root });
    for (const file of ["include/node/common.gypi", "include/sqlite3.h", `${folder}/uv.h`])
      await put(join(root, "node", file), "");
    const { execPath } = process;
    onTestFinished(() => void (process.execPath = execPath));
    process.execPath = await fake("node", "", join(root, "node/bin"));
    // These are among the folders in which node-gyp looks.
    await fake(
      "npm",
      `mkdir lib/binding; touch "$BIN/offered"
      for word; do case $word in --nodedir=*) cd "\${word#*=}" && test -f include/node/common.gypi || exit 1
        find -L include/node deps/uv/include -name '*.h' -exec basename {} ';' | sort -u >"$BIN/offered" ;; esac; done`,
    );
    await buildSqliteDriver(root, task, join(root, "usr"));
    expect((await readFile(join(bin, "offered"), "utf8")).split("\n").filter(Boolean)).toEqual(offered);
  });

  it("reports a failed download", async () => {
    const { fake, cache, task } = await machineThatBuilds();
    await fake("npm", "echo 'npm error code ENOTFOUND'; exit 1");
    const { message, hint } = await failureOf(joplin.ensure(cache, task));
    expect(message).toMatch(/^Joplin 3\.5\.1 could not be downloaded[^]*ENOTFOUND/);
    expect(hint).toContain("npm ping");
  });

  it("names the missing build tools before it downloads anything", async () => {
    const { fake, cache, task, calls } = await fakeMachine();
    runAs("a user");
    vi.stubEnv("CXX", "");
    for (const name of ["npm", "python3", "apt-get"]) await fake(name);
    const { message, hint } = await failureOf(joplin.ensure(cache, task));
    expect(message).toContain("PATH lacks a C++ compiler, make.");
    expect(hint).toContain("sudo apt-get install --yes --no-install-recommends g++ make");
    expect(calls()).toEqual([]);
  });

  it("has a lock file that pins every package by checksum and names no registry", async () => {
    const read = (name: string) =>
      readFile(new URL(`../../provisioners/joplin/program/joplin-app/${name}`, import.meta.url), "utf8");
    const text = await read("package.lock");
    const { "": root, ...packages } = JSON.parse(text).packages;
    expect(root.dependencies).toEqual(JSON.parse(await read("package.json")).dependencies);
    expect(packages["node_modules/joplin"].version).toBe(root.dependencies.joplin);
    expect(Object.keys(packages).filter((name) => !packages[name].integrity)).toEqual([]);
    expect(text).not.toContain('"resolved"');
  });
});
