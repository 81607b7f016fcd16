import { existsSync } from "node:fs";
import { readFile, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { McptestError } from "../../../core/support/errors.js";
import { debianPackages } from "../../../sandbox/programs/debian.js";
import { ensureCopy, findCopy, type Recipe } from "../../../sandbox/programs/private-copy.js";
import { NeedsSystemPackages, type Program } from "../../../sandbox/programs/program.js";
import { CommandFailed } from "../../../sandbox/programs/run.js";
import { findOnPath } from "../../../sandbox/programs/search-path.js";
import { needsUidWrapper, uidWrapper } from "./identity.js";

/** A user's PATH often lacks these. */
const SYSTEM_FOLDERS = ["/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin"];
const MODULES = "/usr/lib/dovecot/modules\0";

// Unpacked, since installing the packages would start a service on every address.
const packages = debianPackages("Dovecot", ["dovecot-core", "dovecot-imapd"], "usr/sbin/dovecot");

const recipe: Recipe = {
  ...packages,
  async install(folder, task) {
    await packages.install(folder, task);
    // No setting moves the folder of the TLS module. Dovecot's processes run in `base_dir`, which gets a link.
    const library = await realpath(join(folder, "usr/lib/dovecot/libdovecot.so.0"));
    const code = await readFile(library, "latin1");
    await writeFile(library, code.replaceAll(MODULES, "./modules".padEnd(MODULES.length, "\0")), "latin1");
  },
};

async function installed(): Promise<string | undefined> {
  return (
    (await findOnPath("dovecot")) ?? SYSTEM_FOLDERS.map((folder) => join(folder, "dovecot")).find(existsSync)
  );
}

/** The installed one, else Debian's packages in the cache. */
export const dovecot: Program = {
  name: "dovecot",
  find: async (cache) => (await installed()) ?? findCopy(recipe, cache),

  async ensure(cache, task) {
    try {
      return (await installed()) ?? (await ensureCopy(recipe, cache, task));
    } catch (error) {
      if (!(error instanceof CommandFailed)) throw error;
      const message = `Dovecot is not installed, and Debian's packages could not be unpacked: ${error.message}`;
      const hint =
        "Install Dovecot 2.3 or 2.4, for example with `brew install dovecot`, `dnf install dovecot` or " +
        "`apk add dovecot`. Its service need not run.";
      throw (await findOnPath("brew"))
        ? new NeedsSystemPackages(message, hint, { brew: ["dovecot"] }, { cause: error })
        : new McptestError("program", message, hint, { cause: error });
    }
  },
};

/** The folder into which `program` was unpacked. Undefined for any other Dovecot. */
export function unpackedIn(cache: string, program: string): string | undefined {
  return program === findCopy(recipe, cache) ? program.slice(0, -recipe.entry.length - 1) : undefined;
}

export async function programsFor(command: readonly string[] | undefined): Promise<Program[]> {
  return [...(command ? [] : [dovecot]), ...((await needsUidWrapper()) ? [uidWrapper] : [])];
}
