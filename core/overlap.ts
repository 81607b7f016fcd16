import { McptestError } from "./errors.js";
import { isWithin, resolveLinks } from "./paths.js";

export interface Place {
  /** The setting that names it. */
  readonly setting: string;
  readonly path: string;
  /** "wiped": a folder in which we delete whatever is not seeded. "kept": any other folder of ours. */
  readonly use: "wiped" | "kept" | "file";
}

/** Our folders must lie apart, and no file that the config names may lie where we delete. */
export async function refuseOverlap(places: readonly Place[]): Promise<void> {
  const real = await Promise.all(
    places.map(async (place) => ({
      ...place,
      real: comparable(await resolveLinks(place.path).catch(() => place.path)),
    })),
  );
  for (const outer of real) {
    const inner = real.find((other) => {
      if (other === outer || !isWithin(outer.real, other.real)) return false;
      if (outer.setting === other.setting) return false;
      return !(outer.use === "kept" && other.use === "file" && outer.real !== other.real);
    });
    if (!inner) continue;
    throw new McptestError(
      "refused",
      `\`${inner.setting}\` (${inner.path}) overlaps \`${outer.setting}\` (${outer.path}).`,
      "Give each a path of its own, outside the other.",
    );
  }
}

/** macOS takes names that differ in case for the same. */
function comparable(path: string): string {
  return process.platform === "darwin" ? path.normalize().toLowerCase() : path;
}
