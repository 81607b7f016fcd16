import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { McptestError } from "../../../core/support/errors.js";
import { writeAtomically } from "../../../core/support/files.js";
import { sha256 } from "../../../core/support/hash.js";
import { npm } from "../../../sandbox/programs/npm.js";
import { ensureCopy, findCopy, type Recipe } from "../../../sandbox/programs/private-copy.js";
import type { Program } from "../../../sandbox/programs/program.js";
import { CommandFailed } from "../../../sandbox/programs/run.js";
import { buildSqliteDriver, missingBuildTools } from "./sqlite-driver.js";
import { step } from "../../../sandbox/programs/step.js";
import { explainFailure } from "../../../sandbox/programs/system-packages.js";

/** The pinned terminal app. The path is that of its main.js, to be run with Node. */
export const joplin: Program = {
  name: "joplin",
  find: async (cache) => findCopy(await loadRecipe(), cache),
  ensure: async (cache, task) => ensureCopy(await loadRecipe(), cache, task),
};

async function loadRecipe(): Promise<Recipe> {
  const manifest = await readFile(new URL("joplin-app/package.json", import.meta.url), "utf8");
  // `npm pack` leaves out every file named package-lock.json.
  const lock = await readFile(new URL("joplin-app/package.lock", import.meta.url));
  const { dependencies } = JSON.parse(manifest) as { dependencies: { joplin: string } };
  const title = `Joplin ${dependencies.joplin}`;
  return {
    title,
    inputs: sha256(lock),
    entry: "node_modules/joplin/main.js",
    async install(folder, task) {
      await requireBuildTools(title);
      await writeAtomically(join(folder, "package.json"), manifest, { mode: 0o644 });
      await writeAtomically(join(folder, "package-lock.json"), lock, { mode: 0o644 });
      // Of the install scripts only sqlite3's is needed, and keytar's fails without a desktop's libraries.
      const download = ["ci", "--ignore-scripts", "--omit=optional", "--no-audit", "--no-fund"];
      await step(`Downloading ${title} with npm`, task, () => npm(folder, download, task)).catch(
        failWith(`${title} could not be downloaded`, "Check the connection to the registry with: npm ping"),
      );
      await buildSqliteDriver(folder, task).catch(
        failWith(
          `The database driver of ${title} could not be built`,
          "See the compiler's whole output with: mcptest setup --verbose",
        ),
      );
    },
  };
}

/** Checked first, so that nobody waits for a download that cannot be used. */
async function requireBuildTools(title: string): Promise<void> {
  const missing = await missingBuildTools();
  if (missing.length === 0) return;
  throw await explainFailure(
    new CommandFailed(`PATH lacks ${missing.join(", ")}.`),
    `The database driver of ${title} cannot be built`,
    { apt: ["g++", "make", "python3", "libsqlite3-dev"] },
    process.platform === "darwin"
      ? "Run: xcode-select --install"
      : "Install them with your package manager, for example: sudo dnf install gcc-c++ make python3 sqlite-devel",
  );
}

function failWith(summary: string, hint: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof CommandFailed)) throw error;
    throw new McptestError("program", `${summary}: ${error.message}`, hint, { cause: error });
  };
}
