import { lstat, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { McptestError, unlessMissing } from "../../core/support/errors.js";

export const CONFIG_NAME = "mcptest.yaml";

/** The named file, or else the nearest one in `cwd` or above it. */
export async function findConfig(cwd: string, named?: string): Promise<string | undefined> {
  if (named !== undefined) {
    const path = resolve(cwd, named);
    if (await unlessMissing(stat(path))) return path;
    throw new McptestError(
      "config",
      `The config ${path} does not exist.`,
      "Check the path, or write one with `mcptest init`.",
    );
  }
  const above = dirname(cwd);
  return (await configIn(cwd)) ?? (above === cwd ? undefined : findConfig(above));
}

/** A broken symlink counts, or the search would go on to the config of another project. */
export async function configIn(folder: string): Promise<string | undefined> {
  for (const name of [CONFIG_NAME, "mcptest.yml"]) {
    if (await unlessMissing(lstat(join(folder, name)))) return join(folder, name);
  }
  return undefined;
}
