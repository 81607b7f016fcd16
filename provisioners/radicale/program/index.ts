import { readFile, realpath, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../../../core/support/files.js";
import { digestOf } from "../../../core/support/hash.js";
import { silentReporter, type Task } from "../../../core/support/reporter.js";
import { prepareCache } from "../../../sandbox/programs/cache.js";
import { ensureCopy, findCopy, type Recipe } from "../../../sandbox/programs/private-copy.js";
import type { Program } from "../../../sandbox/programs/program.js";
import { succeeds } from "../../../sandbox/programs/run.js";
import { findOnPath } from "../../../sandbox/programs/search-path.js";
import { commandLine } from "../../../core/support/shell.js";
import { explainFailure } from "../../../sandbox/programs/system-packages.js";
import { virtualenv } from "../../../sandbox/programs/virtualenv.js";

const VERSION = "3.9.3";

/** A version from PyPI in a private virtualenv, proved to accept a bcrypt login. */
export function radicaleRecipe(version = VERSION, constraints: readonly string[] = []): Recipe {
  const requirements = [`radicale[bcrypt]==${version}`, ...constraints];
  const python = virtualenv({ title: `Radicale ${version}`, requirements, oldestMinor: 9 });
  return {
    ...python,
    entry: "radicale",
    needs: [python.entry],
    async install(folder, task) {
      await python.install(folder, task);
      // pip's own launcher breaks on a path with quotes, and would let PYTHONPATH replace our packages.
      const start = commandLine([join(folder, python.entry), "-I", "-m", "radicale"]);
      await writeAtomically(join(folder, "radicale"), `#!/bin/sh\nexec ${start} "$@"\n`, { mode: 0o755 });
      await proveBcryptLogin(join(folder, "radicale"), task);
    },
  };
}

const recipe = radicaleRecipe();

/** The one on PATH if it can do bcrypt, else the pinned version. */
export const radicale: Program = {
  name: "radicale",

  find: (cache, task = { signal: new AbortController().signal, reporter: silentReporter }) =>
    find(cache, task),

  async ensure(cache, task) {
    // `find` keeps its verdict only in a cache that exists. The Radicale on PATH works without one.
    await prepareCache(cache).catch(() => undefined);
    const found = await find(cache, task);
    if (found) return found;
    const unfit = await findOnPath("radicale");
    const reason = unfit ? `${unfit} accepts no bcrypt login` : "Radicale is not on PATH";
    if (unfit) task.reporter.progress(`${reason}, so a private copy is needed`);
    try {
      return await ensureCopy(recipe, cache, task);
    } catch (error) {
      throw await explainFailure(
        error,
        `${reason}, and no private copy could be installed`,
        // With Homebrew's Python, the next try at the private copy has all that it needs.
        { apt: ["radicale", "python3-bcrypt"], brew: ["python"] },
        `Install Python 3.9 or later, or run: pipx install 'radicale[bcrypt]==${VERSION}'`,
      );
    }
  },
};

async function find(cache: string, task: Task): Promise<string | undefined> {
  const privateCopy = findCopy(recipe, cache);
  const onPath = await findOnPath("radicale");
  if (!onPath) return privateCopy;

  // The proof takes about a second, so its verdict is kept until the file changes.
  const { mtimeMs, size } = await stat(onPath);
  const key = digestOf([await realpath(onPath), mtimeMs, size]).slice(0, 16);
  const verdictFile = join(cache, `radicale-on-path-${key}`);
  const verdict = await readFile(verdictFile, "utf8").catch(() => undefined);
  if (verdict === "fit") return onPath;
  // With nothing else to run, try again: installing bcrypt does not change Radicale's file.
  if (verdict === "unfit" && privateCopy) return privateCopy;

  const fit = await succeeds(proveBcryptLogin(onPath, task));
  // A cache that is missing or read-only costs only time.
  await writeFile(verdictFile, fit ? "fit" : "unfit").catch(() => undefined);
  return fit ? onPath : privateCopy;
}

/** Loaded on demand, so that finding a program loads no bcrypt library. */
async function proveBcryptLogin(command: string, task: Task): Promise<void> {
  const probe = await import("./probe.js");
  await probe.proveBcryptLogin(command, task);
}
