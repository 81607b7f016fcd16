import { access, chmod, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { McptestError, messageOf, unlessMissing } from "../../core/support/errors.js";
import { makeFolder } from "../../core/support/files.js";

/** Where private copies of programs live. All of a user's projects share it. */
export function cacheFolder(): string {
  const { MCPTEST_CACHE, XDG_CACHE_HOME } = process.env;
  if (MCPTEST_CACHE) return resolve(MCPTEST_CACHE);
  // The XDG specification declares a relative path invalid.
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "mcptest");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "mcptest");
}

/** Makes sure that we can write to the cache. A new one is open to other users whatever the umask. */
export async function prepareCache(cache: string): Promise<void> {
  try {
    if (!(await unlessMissing(stat(cache)))) {
      await makeFolder(cache);
      await chmod(cache, 0o755);
    }
    await access(`${cache}/.`, constants.W_OK);
  } catch (error) {
    throw new McptestError(
      "file",
      `The cache ${cache} cannot be written to: ${messageOf(error)}`,
      "Set MCPTEST_CACHE to a folder of your own.",
      { cause: error },
    );
  }
}
