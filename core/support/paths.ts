import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { McptestError } from "./errors.js";
import { nearestExisting } from "./files.js";
import { realpath } from "./quick-fs.js";

/** Throws unless `path` stays below whatever root it is joined to. */
export function assertContained(path: string): void {
  if (path.split("/").some((name) => name === "" || name === "." || name === ".." || name.includes("\0"))) {
    throw new McptestError(
      "refused",
      `The path ${JSON.stringify(path)} could lead out of the test account.`,
      'Use a relative path with no empty, "." or ".." part.',
    );
  }
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Resolves the symlinks of a path whose last parts may not exist yet. */
export async function resolveLinks(path: string): Promise<string> {
  const existing = await nearestExisting(path);
  return join(await realpath(existing), relative(existing, path));
}

/** "a/b/c" gives "a" and "a/b". */
export function foldersAbove(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join("/"));
}

/** Encodes each name of a path for a URL. */
export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** A path from the config, which is relative to the config's folder and may begin with `~`. */
export function resolvePath(folder: string, path: string): string {
  return resolve(
    folder,
    path.replace(/^~(?=\/|$)/, () => homedir()),
  );
}
