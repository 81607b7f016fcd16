import { existsSync } from "node:fs";
import { chmod, mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { digestOf } from "../../core/support/hash.js";
import { withLock } from "../../core/support/lock.js";
import type { Task } from "../../core/support/reporter.js";
import { prepareCache } from "./cache.js";
import { throwIfInterrupted } from "./run.js";

export interface Recipe {
  /** For people, such as "Radicale 3.9.3". */
  readonly title: string;
  /** All that decides what is installed. A change leads to a new copy beside the old one. */
  readonly inputs: unknown;
  /** The file to run, relative to the copy. */
  readonly entry: string;
  /** Other files without which the copy is broken, such as a link to an interpreter. */
  readonly needs?: readonly string[];
  /** Fills the empty folder and proves that the result works. */
  install(folder: string, task: Task): Promise<void>;
}

/** The entry of a finished copy. */
export function findCopy(recipe: Recipe, cache: string): string | undefined {
  const copy = locationOf(recipe, cache);
  const files = [recipe.entry, ...(recipe.needs ?? [])];
  return files.every((file) => existsSync(join(copy, file))) ? join(copy, recipe.entry) : undefined;
}

/**
 * Each attempt fills a folder of its own, and a symlink to it is made last. So a killed attempt is never
 * found, and nothing is moved, which virtualenvs and conda environments would not survive.
 */
export async function ensureCopy(recipe: Recipe, cache: string, task: Task): Promise<string> {
  const found = findCopy(recipe, cache);
  if (found) return found;
  await prepareCache(cache);
  const copy = locationOf(recipe, cache);
  try {
    await withLock(`${copy}.lock`, task, async () => {
      if (!findCopy(recipe, cache)) await install(recipe, cache, task);
    });
  } catch (error) {
    throwIfInterrupted(task);
    throw error;
  }
  return join(copy, recipe.entry);
}

async function install(recipe: Recipe, cache: string, task: Task): Promise<void> {
  const copy = locationOf(recipe, cache);
  const attemptPrefix = `${copy}_`;
  task.reporter.progress(`Installing ${recipe.title} into ${cache}`);
  await remove(copy);
  for (const name of await readdir(cache)) {
    if (name.startsWith(basename(attemptPrefix))) await remove(join(cache, name));
  }
  const attempt = await mkdtemp(attemptPrefix);
  try {
    await chmod(attempt, 0o755);
    await recipe.install(attempt, task);
    await symlink(basename(attempt), copy);
  } catch (error) {
    await remove(attempt);
    throw error;
  }
}

function locationOf({ title, inputs }: Recipe, cache: string): string {
  const digest = digestOf([inputs, process.platform, process.arch]).slice(0, 8);
  return resolve(cache, `${title.toLowerCase().replace(/[^a-z0-9.]+/g, "-")}-${digest}`);
}

/** Retries, because an installer that was just killed may get one last file in. */
function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}
