import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "../../core/support/paths.js";
import type { Task } from "../../core/support/reporter.js";
import type { Recipe } from "./private-copy.js";
import { CommandFailed, run, succeeds } from "./run.js";
import { findAllOnPath } from "./search-path.js";
import { step } from "./step.js";

/** Names such as python3.12 are tried too, for systems whose python3 is old. */
const NEWEST_MINOR = 16;

export interface Virtualenv {
  readonly title: string;
  readonly requirements: readonly string[];
  /** 9 stands for Python 3.9. */
  readonly oldestMinor: number;
}

/** A private virtualenv whose entry is its interpreter. */
export function virtualenv({ title, requirements, oldestMinor }: Virtualenv): Recipe {
  return {
    title,
    inputs: requirements,
    entry: "bin/python",
    async install(folder, task) {
      const python = await findPython(oldestMinor, task);
      const isClosed = isWithin(homedir(), python) && !isWithin(homedir(), folder);
      const open = isClosed ? await findSystemPython(oldestMinor, task) : undefined;
      const inside = join(folder, "bin/python");
      await step(`Downloading ${title} with pip`, task, async () => {
        await run(open ?? python, ["-I", "-m", "venv", ...(open ? ["--without-pip"] : []), folder], task);
        // A user's pip settings may ask for --user, which fails in a virtualenv.
        const env = { PIP_USER: "0", PIP_NO_INPUT: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" };
        const pip = ["-I", "-m", "pip", ...(open ? ["--python", inside] : [])];
        await run(open ? python : inside, [...pip, "install", ...requirements], task, { env });
      });
    },
  };
}

async function findPython(oldestMinor: number, task: Task): Promise<string> {
  const versioned = Array.from(
    { length: NEWEST_MINOR - oldestMinor + 1 },
    (_, i) => `python3.${oldestMinor + i}`,
  );
  // Debian ships ensurepip apart from Python, and venv fails without it.
  const probe = `import ensurepip, sys, venv; sys.exit(sys.version_info < (3, ${oldestMinor}))`;
  const pythons = await findAllOnPath(["python3", ...versioned]);
  // The virtualenv links to its Python, and other users cannot follow a link into our home.
  pythons.sort((a, b) => Number(isWithin(homedir(), a)) - Number(isWithin(homedir(), b)));
  for (const python of pythons) {
    if (await succeeds(run(python, ["-I", "-c", probe], task))) return python;
  }
  throw new CommandFailed(`PATH has no Python 3.${oldestMinor} or later that can make a virtualenv.`);
}

/** For a cache that other users share: a Python that they can reach, even if it has to borrow a pip. */
async function findSystemPython(oldestMinor: number, task: Task): Promise<string | undefined> {
  const python = (await findAllOnPath(["python3"])).find((path) => !isWithin(homedir(), path));
  const probe = `import sys, venv; sys.exit(sys.version_info < (3, ${oldestMinor}))`;
  return python && (await succeeds(run(python, ["-I", "-c", probe], task))) ? python : undefined;
}
