import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * What the user's seeds give for a reference date.
 * @param seeds A module's path, or what such a module exports: a list, or a function that gives one.
 */
export async function evaluateSeeds(seeds: string | object, referenceDate: string): Promise<unknown> {
  return seedsAt(typeof seeds === "string" ? await importDefault(seeds) : seeds, referenceDate);
}

export function seedsAt(seeds: unknown, referenceDate: string): unknown {
  return typeof seeds === "function" ? (seeds as (day: string) => unknown)(referenceDate) : seeds;
}

/** jiti reads TypeScript on any Node, and reads an edited module again. */
async function importDefault(path: string): Promise<unknown> {
  const { createJiti } = await import("jiti");
  const builders = fileURLToPath(new URL(`../seeds/public${extname(import.meta.url)}`, import.meta.url));
  // The alias lets a module use the builders also where mcptest is not installed beside it.
  const jiti = createJiti(path, { moduleCache: false, fsCache: false, alias: { "mcptest/seeds": builders } });
  const source = await readFile(path, "utf8");
  const exported = (await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true })) as {
    default?: unknown;
  };
  return exported.default ?? exported;
}
