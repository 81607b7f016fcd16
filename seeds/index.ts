import { USUAL_COUNTS, type Counts } from "../core/manifest/counts.js";
import { McptestError } from "../core/support/errors.js";
import type { Container, ManifestData } from "../core/manifest/schema.js";
import { foldersAbove } from "../core/support/paths.js";
import { PRESETS, type PresetName } from "../core/manifest/presets.js";
import { HOME_COLLECTIONS } from "./builders/dav.js";
import { isReal, type Day } from "./dates.js";
import type { Preset, Seed } from "./seed.js";

// Each is loaded on first use, so that a run pays only for the presets that it has.
const LOADERS: Record<PresetName, () => Promise<Preset>> = {
  base: async () => (await import("./base/index.js")).base,
  quirks: async () => (await import("./quirks/index.js")).quirks,
  large: async () => (await import("./large/index.js")).large,
};

export interface Catalogue {
  readonly referenceDate: Day;
  readonly presets: readonly string[];
  /** What else the manifest's head says of how it was chosen. */
  readonly choice?: Pick<ManifestData, "scale" | "counts" | "custom">;
  readonly containers: readonly Container[];
  readonly seeds: readonly (Seed & { readonly preset: string })[];
}

/** Everything that these presets seed. Their order and repeats make no difference. */
export async function catalogueOf(
  names: readonly string[],
  referenceDate: Day,
  counts: Counts = USUAL_COUNTS,
): Promise<Catalogue> {
  return assemble(await presetsOf(names), referenceDate, counts);
}

export async function presetsOf(names: readonly string[]): Promise<ReadonlyMap<string, Preset>> {
  const unknown = names.find((name) => !Object.hasOwn(LOADERS, name));
  if (unknown !== undefined) {
    throw new McptestError(
      "usage",
      `There is no preset "${unknown}". Known presets: ${PRESETS.join(", ")}.`,
      "Correct `--preset`, or `presets` in the config.",
    );
  }
  const chosen = PRESETS.filter((name) => names.includes(name));
  return new Map(await Promise.all(chosen.map(async (name) => [name, await LOADERS[name]()] as const)));
}

export function assemble(
  presets: ReadonlyMap<string, Preset>,
  referenceDate: Day,
  counts: Counts = USUAL_COUNTS,
): Catalogue {
  assertRealDay(referenceDate);
  const containers = new Map<string, Container>();
  const seeds = new Map<string, Catalogue["seeds"][number]>();
  const places = new Map<string, string>();
  const addContainer = (container: Container): void => {
    const key = `${container.kind} ${container.path}`;
    if (!containers.has(key)) containers.set(key, container);
  };

  for (const [preset, load] of presets) {
    const loaded = load(referenceDate, counts);
    for (const container of loaded.containers) addContainer({ ...container, preset });
    for (const seed of loaded.seeds) {
      // Joplin lets notes share a title, and a calendar holds events and tasks.
      const place =
        seed.kind === "note" ? seed.uid : `${seed.kind === "task" ? "event" : seed.kind} ${seed.path}`;
      if (seeds.has(seed.id)) throw clash(`Two seeds have the id "${seed.id}".`);
      if (places.has(place))
        throw clash(`"${places.get(place) ?? ""}" and "${seed.id}" are both at ${seed.path}.`);
      seeds.set(seed.id, { ...seed, preset });
      places.set(place, seed.id);
      if (seed.kind === "file")
        for (const path of foldersAbove(seed.path)) addContainer({ kind: "folder", path, preset });
    }
  }
  if (presets.size === 0) for (const home of HOME_COLLECTIONS) addContainer({ ...home, preset: "own" });
  for (const { kind, path } of containers.values()) {
    const id = kind === "folder" ? places.get(`file ${path}`) : undefined;
    if (id !== undefined) throw clash(`"${id}" is a file at ${path}, where other items need a folder.`);
    if (kind === "calendar" && containers.has(`addressbook ${path}`))
      throw new McptestError(
        "fixtures",
        `A calendar and an address book are both named "${path}", and Radicale keeps them side by side.`,
        "Rename one of them. In the `include` folder, the name is that of the folder below calendar/ or contacts/.",
      );
  }
  return {
    referenceDate,
    presets: [...presets.keys()],
    containers: [...containers.values()],
    seeds: [...seeds.values()],
  };
}

function clash(message: string): McptestError {
  return new McptestError("fixtures", message, "Rename one of them, or put its id under `exclude`.");
}

function assertRealDay(day: string): void {
  if (/^(19[7-9]|2\d\d)\d-\d\d-\d\d$/.test(day) && isReal(day)) return;
  throw new McptestError(
    "usage",
    `The reference date "${day}" is not a day in the years 1970 to 2999.`,
    "Write it as YYYY-MM-DD, such as 2026-12-07.",
  );
}
