import type { Item } from "./schema.js";

/** The bulk of `large`, which is there to be counted. Its landmarks have a marker. */
export function isFiller({ preset, marker }: Pick<Item, "preset" | "marker">): boolean {
  return preset === "large" && marker === undefined;
}
