#!/usr/bin/env node
// Runs the bundled command line from V8's compiled code where an earlier run has left some, which saves
// about a fifth of a reset's time. Node has this built in only from version 22.
import fs = require("node:fs");
import os = require("node:os");
import path = require("node:path");
import vm = require("node:vm");

const bundle = path.join(__dirname, "../bin/mcptest.cjs");
const source = fs.readFileSync(bundle, "latin1");
// The bundle's last line is its checksum. V8 itself compares only the length.
const name = `${source.slice(-17, -1)}-${process.version}-${process.arch}`;
const cache = path.join(os.tmpdir(), `mcptest-code-${process.getuid?.() ?? ""}`);

/** Code is taken only from a folder that nobody else can write to. */
function isPrivate(): boolean {
  const stats = fs.lstatSync(cache);
  return stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
}

function load(): Buffer | undefined {
  try {
    return isPrivate() ? fs.readFileSync(path.join(cache, name)) : undefined;
  } catch {
    return undefined;
  }
}

function save(script: vm.Script): void {
  try {
    fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
    if (!isPrivate()) return;
    const draft = path.join(cache, `${name}.${process.pid}`);
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, path.join(cache, name));
  } catch {
    // A full or read-only disk costs only time.
  }
}

const cachedData = load();
const script = new vm.Script(`(function (require, __dirname, importModule) {${source}})`, {
  filename: bundle,
  cachedData,
});
// Only code that has run is compiled, so a reset's is what is worth keeping.
const isReset = process.argv.includes("reset") && !process.argv.includes("--dry-run");
if (isReset && (!cachedData || script.cachedDataRejected))
  process.once("exit", (code) => code === 0 && save(script));

const run = script.runInThisContext() as (...args: unknown[]) => void;
run(require, path.dirname(bundle), (specifier: string) => import(specifier));
