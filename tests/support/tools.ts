import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { McptestError, messageOf } from "../../core/support/errors.js";
import { silentReporter } from "../../core/support/reporter.js";
import { isCi } from "../../core/support/variables.js";
import { condaPackage } from "../../sandbox/programs/conda.js";
import {
  cacheFolder,
  ffmpeg,
  findOnPath,
  planSetup,
  type Program,
  type SetupContext,
} from "../../sandbox/programs/index.js";
import { ensureCopy, findCopy, type Recipe } from "../../sandbox/programs/private-copy.js";
import { NeedsSystemPackages, type SystemPackages } from "../../sandbox/programs/program.js";
import { dovecot } from "../../provisioners/mail/program/index.js";
import { radicaleRecipe } from "../../provisioners/radicale/program/index.js";
import { findAllOnPath } from "../../sandbox/programs/search-path.js";
import { explainFailure } from "../../sandbox/programs/system-packages.js";
import { virtualenv } from "../../sandbox/programs/virtualenv.js";

const requirements = (await readFile(new URL("readers.txt", import.meta.url), "utf8"))
  .split("\n")
  .map((line) => line.replace(/#.*/, "").trim())
  .filter(Boolean);

const PYTHON = { apt: ["python3", "python3-venv"], brew: ["python"] };

/** Everything that the tests run beside the product's own programs. */
export const TEST_PROGRAMS = {
  readers: program(virtualenv({ title: "test readers", requirements, oldestMinor: 11 }), PYTHON),
  pinnedRadicale: program(radicaleRecipe(), PYTHON),
  // This version verifies through passlib, whose older releases fail with newer bcrypt.
  oldRadicale: program(radicaleRecipe("3.1.8", ["passlib==1.7.4", "bcrypt==4.0.1"]), PYTHON),
  // Debian 12's vobject shares time zones among all users, which PyPI's no longer does. It needs six and does not say so.
  debianRadicale: program(
    radicaleRecipe("3.1.8", ["passlib==1.7.4", "bcrypt==4.0.1", "vobject==0.9.6.1", "six"]),
    PYTHON,
  ),
  ffmpeg,
  dovecot,
  rclone: program(condaPackage("rclone", ["version"]), { apt: ["rclone"], brew: ["rclone"] }, () =>
    findOnPath("rclone"),
  ),
  tesseract: program(
    condaPackage("tesseract", ["--list-langs"]),
    {
      apt: ["tesseract-ocr", "tesseract-ocr-deu", "tesseract-ocr-eng"],
      brew: ["tesseract", "tesseract-lang"],
    },
    findBilingualTesseract,
  ),
};

/** What `npm test` can do without. */
export const SLOW_TEST_PROGRAMS = {
  // conda-forge does not build it.
  chromium: systemProgram("chromium", { apt: ["chromium"] }, findChromium),
};

// Read at import, before a test points the cache somewhere else.
export const TEST_SETUP: SetupContext = {
  cache: cacheFolder(),
  signal: new AbortController().signal,
  reporter: { ...silentReporter, progress: (message) => process.stderr.write(`${message}\n`) },
  // A test cannot ask. `npm test` installs everything beforehand, and asks in a terminal.
  confirm: () => Promise.resolve(isCi()),
};

/** A Python that has the packages of readers.txt. */
export const readerPython = (): Promise<string> => provide(TEST_PROGRAMS.readers);

/** The Radicale that the sandbox installs, whatever is on PATH. */
export const pinnedRadicale = (): Promise<string> => provide(TEST_PROGRAMS.pinnedRadicale);

/** Radicale 3.1.8, the version in Debian 12. */
export const oldRadicale = (): Promise<string> => provide(TEST_PROGRAMS.oldRadicale);

/** The same, with the vobject of Debian 12. */
export const debianRadicale = (): Promise<string> => provide(TEST_PROGRAMS.debianRadicale);

/** The one on PATH, else an installed one. */
export async function tool(name: "tesseract" | "ffprobe" | "ffmpeg" | "rclone"): Promise<string> {
  if (name !== "ffprobe") return provide(TEST_PROGRAMS[name]);
  return (await findOnPath(name)) ?? join(dirname(await provide(ffmpeg)), name);
}

/** Only on Linux. */
export const systemdAnalyze = (): Promise<string> => provide(SYSTEMD_ANALYZE);

/** Chromium or Chrome, for Playwright's `executablePath`. */
export const chromiumPath = (): Promise<string> => provide(SLOW_TEST_PROGRAMS.chromium);

const SYSTEMD_ANALYZE = systemProgram("systemd-analyze", { apt: ["systemd"] }, () =>
  findOnPath("systemd-analyze"),
);

const provided = new Map<Program, string>();

async function provide(wanted: Program): Promise<string> {
  try {
    if (!provided.has(wanted)) {
      await (await planSetup([wanted], TEST_SETUP)).apply();
      provided.set(wanted, await wanted.ensure(TEST_SETUP.cache, TEST_SETUP));
    }
    return provided.get(wanted)!;
  } catch (error) {
    // Vitest prints the message alone, and the command to type is in the hint.
    const hint = error instanceof McptestError ? `\n${error.hint}` : "";
    throw new Error(messageOf(error) + hint, { cause: error });
  }
}

function program(
  recipe: Recipe,
  packages: SystemPackages,
  findInstalled?: () => Promise<string | undefined>,
): Program {
  return {
    name: recipe.title,
    find: async (cache) => (await findInstalled?.()) ?? findCopy(recipe, cache),
    async ensure(cache, task) {
      try {
        return (await findInstalled?.()) ?? (await ensureCopy(recipe, cache, task));
      } catch (error) {
        const hint = `Install what Debian calls ${packages.apt?.join(", ")} with your package manager.`;
        throw await explainFailure(error, `Installing ${recipe.title} failed`, packages, hint);
      }
    },
  };
}

/** One that only the system's own packages have. */
function systemProgram(
  name: string,
  packages: SystemPackages,
  find: () => Promise<string | undefined>,
): Program {
  return {
    name,
    find,
    async ensure() {
      const path = await find();
      if (path) return path;
      const hint = `Install what Debian calls ${packages.apt?.join(", ")} with your package manager.`;
      throw new NeedsSystemPackages(`${name} is not on PATH.`, hint, packages);
    },
  };
}

async function findChromium(): Promise<string | undefined> {
  const [onPath] = await findAllOnPath(["chromium", "chromium-browser", "google-chrome"]);
  const onMac = ["Chromium", "Google Chrome"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);
  return onPath ?? onMac.find((path) => existsSync(path));
}

async function findBilingualTesseract(): Promise<string | undefined> {
  const path = await findOnPath("tesseract");
  if (!path) return undefined;
  const { stdout } = await promisify(execFile)(path, ["--list-langs"]).catch(() => ({ stdout: "" }));
  return ["deu", "eng"].every((language) => stdout.split("\n").includes(language)) ? path : undefined;
}
