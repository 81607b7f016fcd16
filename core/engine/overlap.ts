import { basename, dirname, isAbsolute, join } from "node:path";
import { McptestError } from "../support/errors.js";
import { isWithin } from "../support/paths.js";
import { readlink } from "../support/quick-fs.js";

export interface Place {
  /** The setting that names it. */
  readonly setting: string;
  readonly path: string;
  /** "wiped": a folder in which we delete whatever is not seeded. "kept": any other folder of ours. */
  readonly use: "wiped" | "kept" | "file";
}

const MOST_LINKS = 40;

/** Our folders must lie apart, and no file that the config names may lie where we delete. */
export async function refuseOverlap(places: readonly Place[]): Promise<void> {
  const located = await Promise.all(
    places.map(async (place) =>
      (await stopsOf(place.path)).map((stop) => ({ ...place, real: comparable(stop) })),
    ),
  );
  const real = located.flat();
  for (const outer of real) {
    const inner = real.find((other) => {
      if (other.setting === outer.setting || !isWithin(outer.real, other.real)) return false;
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

/**
 * Where the path itself lies and, for a symlink, each place that it leads to, whether that exists yet or not.
 * A link can be deleted with its folder just as its target can.
 */
async function stopsOf(path: string, linksLeft = MOST_LINKS): Promise<string[]> {
  if (dirname(path) === path) return [path];
  const folder = (await stopsOf(dirname(path), linksLeft)).at(-1) ?? "";
  const stop = join(folder, basename(path));
  const target = linksLeft > 0 ? await readlink(stop).catch(() => undefined) : undefined;
  if (target === undefined) return [stop];
  return [stop, ...(await stopsOf(isAbsolute(target) ? target : `${folder}/${target}`, linksLeft - 1))];
}

/** macOS takes names that differ in case for the same. */
function comparable(path: string): string {
  return process.platform === "darwin" ? path.normalize().toLowerCase() : path;
}
