import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import type { Task } from "../../core/reporter.js";
import { npm } from "./npm.js";
import { run, succeeds } from "./run.js";
import { findAllOnPath } from "./search-path.js";
import { step } from "./step.js";

const SYSTEM_PREFIX = "/usr";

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
export async function buildSqliteDriver(folder: string, task: Task): Promise<void> {
  if (existsSync(join(SYSTEM_PREFIX, "include/sqlite3.h"))) {
    const label = "Compiling Joplin's database driver against the system's SQLite";
    if (await succeeds(step(label, task, () => build(folder, [`--sqlite=${SYSTEM_PREFIX}`], task)))) return;
  }
  const label = "Compiling Joplin's database driver with its own SQLite, which takes a minute or two";
  await step(label, task, () => build(folder, [], task));
}

async function build(folder: string, options: readonly string[], task: Task): Promise<void> {
  const args = ["run", "install", "--", "--build-from-source", ...options, ...localHeaders()];
  const JOBS = process.env.JOBS ?? String(availableParallelism());
  await npm(join(folder, "node_modules/sqlite3"), args, task, { JOBS });
  await run(process.execPath, ["--input-type=commonjs", "--eval", PROOF], task, { cwd: folder });
}

/** Without this option node-gyp downloads the headers, which most Node installs have at hand. */
function localHeaders(): string[] {
  const prefix = dirname(dirname(process.execPath));
  return existsSync(join(prefix, "include/node/common.gypi")) ? [`--nodedir=${prefix}`] : [];
}
