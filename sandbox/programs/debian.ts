import { existsSync } from "node:fs";
import { mkdir, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Recipe } from "./private-copy.js";
import { CommandFailed, run, succeeds } from "./run.js";
import { findOnPath } from "./search-path.js";
import { step } from "./step.js";

/**
 * The system's Debian packages, and those that they need and it lacks, unpacked with no script run. It takes
 * no root, and leaves apt's own state alone. `libraries/` in the copy is their folder of shared libraries.
 */
export function debianPackages(title: string, names: readonly string[], entry: string): Recipe {
  return {
    title,
    inputs: ["debian", names],
    entry,
    async install(folder, task) {
      if (!(await findOnPath("apt-get"))) throw new CommandFailed("PATH has no apt-get.");
      const apt = join(folder, "apt");
      for (const part of ["lists", "archives"]) await mkdir(join(apt, part, "partial"), { recursive: true });
      const settings = [`Dir::State::Lists=${apt}/lists`, `Dir::Cache=${apt}`, "Debug::NoLocking=1"];
      const aptGet = (...words: string[]): Promise<void> =>
        run("apt-get", [...settings.flatMap((setting) => ["-o", setting]), "--quiet", ...words], task);
      await step(`Downloading ${names.join(", ")} with apt`, task, async () => {
        // One dead source fails the update, although the others may have all that we need.
        await succeeds(aptGet("update"));
        await aptGet(
          "install",
          "--yes",
          "--download-only",
          "--reinstall",
          "--no-install-recommends",
          ...names,
        );
      });
      for (const file of await readdir(join(apt, "archives")))
        if (file.endsWith(".deb")) await run("dpkg-deb", ["-x", join(apt, "archives", file), folder], task);
      await rm(apt, { recursive: true });
      const libraries = (await readdir(join(folder, "usr/lib"))).find((name) => name.includes("-linux-"));
      await symlink(`usr/lib/${libraries ?? ""}`, join(folder, "libraries"));
      if (!existsSync(join(folder, entry))) throw new CommandFailed(`The packages hold no ${entry}.`);
    },
  };
}
