import type { Counts } from "../core/manifest/counts.js";

const MANY_ITEMS = 50_000;

/**
 * V8 lets its heap grow to four times what is alive before it collects, and at the largest scale 270 MB are.
 * The setting holds for the whole process, so it is made only for that many items, and before their seeds.
 */
export async function keepHeapTight(counts: Counts | undefined): Promise<void> {
  const items = Object.values(counts ?? {}).reduce((sum, count) => sum + count, 0);
  if (items > MANY_ITEMS) (await import("node:v8")).setFlagsFromString("--heap-growing-percent=10");
}
