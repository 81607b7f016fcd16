// What a program gives to `openAccount` is generated into a folder of its own, so that nobody else meets it.
import { link, readdir, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isCustom, type Custom } from "./custom.js";
import { unlessMissing } from "./errors.js";
import { makeFolder } from "./files.js";
import { walk } from "./folder-tree.js";
import { digestOf } from "./hash.js";
import { PRIVATE_FOLDER } from "./privacy.js";
import type { ProjectConfig } from "./project.js";
import { seedsAt } from "./seeds-module.js";

const ANY_DATE = "2026-01-05";
const KEPT_UNUSED_MS = 24 * 3600 * 1000;
/** The files, and the record of how each was built. */
const WORTH_SHARING = /^(fixtures(\/|$)|\.build-index\.jsonl$)/;

export function privateFoldersOf({ output, user }: Pick<ProjectConfig, "output" | "user">): string {
  return join(output, ".private", user);
}

/** The same data gives the same folder, so a later process finds its fixtures made. */
export function withPrivateData<C extends ProjectConfig>(config: C, api: Custom): C {
  if (!isCustom(api)) return config;
  const fixtures = join(privateFoldersOf(config), nameOf(api).slice(0, 16));
  return { ...config, fixtures, custom: { ...config.custom, api } };
}

function nameOf({ seeds, exclude }: Custom): string {
  try {
    return digestOf([seedsAt(seeds, ANY_DATE), exclude]);
  } catch {
    // The first operation reports what is wrong with the seeds.
    return digestOf([typeof seeds === "function" && seeds.toString(), exclude]);
  }
}

/** A new folder starts with hard links to the config's fixtures. Generating replaces a file and never edits one. */
export async function preparePrivateFolder({ output, fixtures }: ProjectConfig): Promise<void> {
  if (await unlessMissing(stat(fixtures))) return;
  await makeFolder(fixtures, PRIVATE_FOLDER);
  await removeUnused(dirname(fixtures));
  for await (const { path, stats } of walk(output, (name) => WORTH_SHARING.test(name))) {
    if (!WORTH_SHARING.test(path)) continue;
    if (stats.isDirectory()) await makeFolder(join(fixtures, path));
    // What cannot be linked is built.
    else if (stats.isFile()) await link(join(output, path), join(fixtures, path)).catch(() => undefined);
  }
}

export async function notePrivateFolderUsed({ fixtures }: ProjectConfig): Promise<void> {
  await utimes(fixtures, new Date(), new Date()).catch(() => undefined);
}

async function removeUnused(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const { mtimeMs } = await stat(join(parent, name));
    if (Date.now() - mtimeMs > KEPT_UNUSED_MS) await rm(join(parent, name), { recursive: true, force: true });
  }
}
