// Behind `npm start`, `npm test` and `npm run build`. It runs on a fresh clone, so it imports only Node.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { VENDORED } from "./vendor.js";

const BUILD_STAMP = "dist/.build-stamp";
const TSC_STATE = "dist/.tsbuildinfo";
const BUNDLER = "scripts/bundle.js";
const BUNDLED = ["dist/bin/mcptest.cjs", "dist/bin/LICENCES.txt"];
const STDERR = 2;

process.chdir(dirname(dirname(fileURLToPath(import.meta.url))));
const { bin, engines } = readJson("package.json");

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const COMMANDS = {
  install,
  build,

  async prepare() {
    // `npm ci --omit=dev` runs this too, and must not end with the compiler installed.
    const { npm_command: command = "", npm_config_omit: omit = "" } = process.env;
    if (["ci", "install"].includes(command) && omit.includes("dev") && !dependenciesAreCurrent()) return;
    await build();
  },

  async start(args) {
    await setUp();
    await node([bin.mcptest, "recreate", ...args], "inherit");
  },

  async test(args) {
    await setUp();
    await node(["--import", "tsx", "tests/programs/install-tools.ts", ...args]);
    await node(["node_modules/vitest/vitest.mjs", "run", ...args], "inherit");
  },

  async bench(args) {
    await setUp();
    await node(["--import", "tsx", "bench/run.ts", ...args], "inherit");
  },
};

async function setUp() {
  await build();
  await node([bin.mcptest, "setup"]);
}

async function install() {
  if (dependenciesAreCurrent()) return;
  say("Installing dependencies");
  // The options of the npm that started us arrive as variables, so those that matter are named.
  const overrides = [`--prefix=${process.cwd()}`, "--global=false", "--dry-run=false", "--include=dev"];
  const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
  // No dependency needs its install script, and our own `prepare` would start this file again.
  await run("npm", ["ci", "--ignore-scripts", ...overrides, ...quiet], STDERR);
}

/** npm writes its record of node_modules last, so an install that was cut short has none. */
function dependenciesAreCurrent() {
  const record = "node_modules/.package-lock.json";
  if (!fs.existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([path, { version, optional }]) =>
      path === "" ||
      (fs.existsSync(join(path, "package.json")) ? installed[path]?.version === version : optional),
  );
}

async function build() {
  await install();
  /** @type {string[]} */
  const sources = readJson("tsconfig.json").include.flatMap(filesAt).filter(isSource);
  const outputs = [...sources.flatMap(outputsOf), ...BUNDLED, ...VENDORED.map(([, copy]) => copy)];
  removeAllBut("dist", new Set([...outputs, BUILD_STAMP, TSC_STATE]));

  const stamp = digestOf(["package.json", "package-lock.json", "tsconfig.json", BUNDLER, ...sources]);
  const complete = outputs.every((output) => fs.existsSync(output));
  if (complete && fs.existsSync(BUILD_STAMP) && fs.readFileSync(BUILD_STAMP, "utf8") === stamp) return;

  say("Building");
  fs.rmSync(BUILD_STAMP, { force: true });
  // tsc believes its state and would not write a deleted output again.
  if (!complete) fs.rmSync(TSC_STATE, { force: true });
  // Checking types takes most of the time, and is the job of `npm run typecheck`.
  await node(["node_modules/typescript/bin/tsc", "--noCheck"]);
  for (const asset of sources.filter((source) => !isTypeScript(source)))
    fs.cpSync(asset, join("dist", asset));
  for (const [source, copy] of VENDORED) fs.cpSync(source, copy);
  await node([BUNDLER]);
  fs.chmodSync(bin.mcptest, 0o755);
  fs.writeFileSync(BUILD_STAMP, stamp);
}

/** @param {string} path */
function isSource(path) {
  return !/^scripts\/\w+\.js$/.test(path) && !/(^|\/)(\.|__pycache__\/)/.test(path);
}

/** @param {string} path */
function isTypeScript(path) {
  return /\.[cm]?ts$/.test(path);
}

/** @param {string} source */
function outputsOf(source) {
  const output = join("dist", source);
  if (!isTypeScript(source)) return [output];
  if (/\.d\.[cm]?ts$/.test(source)) return [];
  return [output.replace(/ts$/, "js"), output.replace(/\.[cm]?ts$/, ".d$&")];
}

/**
 * @param {string} path A file, a folder or nothing.
 * @returns {string[]}
 */
function filesAt(path) {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return fs
    .readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}

/**
 * @param {string} folder
 * @param {Set<string>} kept
 */
function removeAllBut(folder, kept) {
  for (const file of filesAt(folder)) if (!kept.has(file)) fs.rmSync(file, { force: true });
}

/** @param {string[]} paths */
function digestOf(paths) {
  const hash = createHash("sha256");
  for (const path of paths) hash.update(`\0${path}\0`).update(fs.readFileSync(path));
  return hash.digest("hex");
}

/**
 * Output goes to stderr by default, so that stdout is that of the last step alone, which may be JSON.
 * @param {string[]} args
 * @param {"inherit" | typeof STDERR} [stdout]
 */
function node(args, stdout = STDERR) {
  return run(process.execPath, args, stdout);
}

/**
 * Exits with the command's status if that is not 0. The command has said what went wrong.
 * @param {string} command
 * @param {string[]} args
 * @param {"inherit" | typeof STDERR} stdout
 */
async function run(command, args, stdout) {
  const child = spawn(command, args, { stdio: ["inherit", stdout, "inherit"] });
  /** @param {NodeJS.Signals} signal A terminal has sent its Ctrl-C to the child as well. */
  const forward = (signal) => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal);
  process.on("SIGINT", forward).on("SIGTERM", forward);
  const [status, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, "exit"));
  process.off("SIGINT", forward).off("SIGTERM", forward);
  if (status !== 0) process.exit(status ?? 128 + constants.signals[signal]);
}

/** @param {string} path */
function readJson(path) {
  return JSON.parse(fs.readFileSync(path, "utf8"));
}

/** @param {string} message */
function say(message) {
  process.stderr.write(`${message}\n`);
}

const [name = "", ...args] = process.argv.slice(2);
const command = new Map(Object.entries(COMMANDS)).get(name);
const oldestNode = engines.node.replace(">=", "");
if (process.versions.node.localeCompare(oldestNode, "en", { numeric: true }) < 0) {
  say(`mcptest needs Node ${oldestNode} or later, and this is ${process.version}.\nInstall a newer Node.`);
  process.exitCode = 1;
} else if (command) {
  await command(args);
} else {
  say(`Usage: node scripts/bootstrap.js ${Object.keys(COMMANDS).join("|")} [ARGUMENTS]`);
  process.exitCode = 1;
}
