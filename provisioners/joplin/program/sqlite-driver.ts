import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Task } from "../../../core/support/reporter.js";
import { npm } from "../../../sandbox/programs/npm.js";
import { run, succeeds } from "../../../sandbox/programs/run.js";
import { findAllOnPath } from "../../../sandbox/programs/search-path.js";
import { commandLine } from "../../../core/support/shell.js";
import { step } from "../../../sandbox/programs/step.js";

/** The compiler sees the paths of these packages, and only Node those of the helpers. */
const COMPILED = ["sqlite3", "node-addon-api"];
const BUILD_HELPERS = [".bin", "tar"];
const GYP_NOISE =
  /^(node-pre-gyp |Failed to execute|gyp info|gyp ERR! (stack +at|System|command|cwd|node|\$npm))/;

/** Joplin starts without FTS4 too, and then its search quietly finds less. */
const PROOF = `
const database = new (require("sqlite3").Database)(":memory:");
database.exec("CREATE VIRTUAL TABLE notes USING fts4(body); INSERT INTO notes VALUES ('full text')");
database.get("SELECT body FROM notes WHERE notes MATCH 'text'", (error, row) => {
  if (!row) throw error ?? new Error("Full-text search found nothing.");
});`;

/** What node-gyp needs and PATH lacks. */
export async function missingBuildTools(): Promise<string[]> {
  const tools = {
    "a C++ compiler": process.env.CXX ? undefined : ["c++", "g++"],
    make: ["make"],
    "Python 3": ["python3"],
  };
  const missing = [];
  for (const [tool, names] of Object.entries(tools)) {
    if (names && (await findAllOnPath(names)).length === 0) missing.push(tool);
  }
  return missing;
}

/** Compiles the sqlite3 package that is installed in `folder`, and proves that it can search. */
export async function buildSqliteDriver(folder: string, task: Task, systemPrefix = "/usr"): Promise<void> {
  if (existsSync(join(systemPrefix, "include/sqlite3.h"))) {
    const label = "Compiling Joplin's database driver against the system's SQLite";
    if (await succeeds(step(label, task, () => build(folder, [`--sqlite=${systemPrefix}`], task)))) return;
  }
  const label = "Compiling Joplin's database driver with its own SQLite, which takes a minute or two";
  await step(label, task, () => build(folder, [], task));
}

/** The makefiles of node-gyp read spaces and quotes in a path as syntax, so we build under a plain one. */
async function build(folder: string, options: readonly string[], task: Task): Promise<void> {
  const scratch = await mkdtemp(
    join(commandLine([tmpdir()]) === tmpdir() ? tmpdir() : "/tmp", "mcptest-sqlite-"),
  );
  try {
    const [installed, staged] = [join(folder, "node_modules"), join(scratch, "node_modules")];
    for (const name of COMPILED) await cp(join(installed, name), join(staged, name), { recursive: true });
    for (const name of BUILD_HELPERS) await symlink(join(installed, name), join(staged, name));

    const args = [
      "run",
      "install",
      "--",
      "--build-from-source",
      ...options,
      ...(await localHeaders(scratch)),
    ];
    const JOBS = process.env.JOBS ?? String(availableParallelism());
    await npm(join(staged, "sqlite3"), args, task, { env: { JOBS }, noise: GYP_NOISE });
    // Through the shell of `run`, whose umask leaves the copy open to other users.
    await run("cp", ["-R", join(staged, "sqlite3/lib/binding"), join(installed, "sqlite3/lib")], task);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
  await run(process.execPath, ["--input-type=commonjs", "--eval", PROOF], task, { cwd: folder });
}

/** Without this option node-gyp downloads the headers, which most Node installs have at hand. */
async function localHeaders(scratch: string): Promise<string[]> {
  const prefix = dirname(dirname(process.execPath));
  const include = join(prefix, "include");
  // A Node that shares libuv with other programs, as conda-forge's does, has those headers beside its own.
  const libuv = [join(include, "node"), include].find((folder) => existsSync(join(folder, "uv.h")));
  if (!libuv || !existsSync(join(include, "node/common.gypi"))) return [];
  const nodedir = join(scratch, "node");
  const libuvInSource = join(nodedir, "deps/uv/include");
  await mkdir(libuvInSource, { recursive: true });
  await symlink(include, join(nodedir, "include"));
  // Not the whole folder, whose sqlite3.h may be of another version than the library that we link.
  for (const name of ["uv.h", "uv"]) await symlink(join(libuv, name), join(libuvInSource, name));
  return [`--nodedir=${nodedir}`];
}
