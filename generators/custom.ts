import { stat } from "node:fs/promises";
import type { Custom } from "../core/engine/fixtures/custom.js";
import { isRestricted } from "../core/support/privacy.js";
import type { FixtureRequest } from "../core/engine/project.js";
import { wildcard } from "../core/support/wildcard.js";
import { assemble, presetsOf } from "../seeds/index.js";
import { isSeed, withContainers } from "../seeds/own.js";
import type { ContainerSeed, Preset, Seed, SeedSet } from "../seeds/seed.js";
import type { GuardedCatalogue } from "./layout.js";

/** Our presets with the user's items, and without those that they have switched off. */
export async function customCatalogue(
  customs: readonly Custom[],
  request: FixtureRequest,
): Promise<GuardedCatalogue> {
  const { referenceDate, counts, reporter, isExcerpt } = request;
  const patterns = customs
    .flatMap(({ exclude = [] }) => exclude)
    .map((text) => ({ text, fits: wildcard(text), used: false }));
  const isOff = (id: string): boolean => {
    const fitting = patterns.filter(({ fits }) => fits.test(id));
    for (const pattern of fitting) pattern.used = true;
    return fitting.length > 0;
  };
  const without = ({ containers, seeds }: SeedSet): SeedSet => ({
    containers,
    seeds: seeds.filter(({ id }) => !isOff(id)),
  });

  const ours = await presetsOf(request.presets);
  const sets = new Map<string, Preset>(
    [...ours].map(([name, load]) => [name, (...given) => without(load(...given))]),
  );
  const folder = customs.find(({ include }) => include !== undefined)?.include;
  const modules = customs.flatMap(({ seeds }) => (seeds === undefined ? [] : [seeds]));
  const privateIds = new Set<string>();
  if (folder !== undefined) {
    const { readInclude } = await import("./include/index.js");
    const { entries, restricted } = await readInclude(folder, { ...request, isOff });
    for (const { id, source = "" } of entries.filter(isSeed)) if (restricted.has(source)) privateIds.add(id);
    sets.set("include", () => withContainers(entries));
  }
  if (modules.length > 0) {
    const { loadOwnSeeds } = await import("./own-seeds.js");
    const entries: (Seed | ContainerSeed)[] = [];
    for (const module of modules) {
      const loaded = await loadOwnSeeds(module, referenceDate);
      const isPrivate = typeof module === "string" && isRestricted(await stat(module));
      for (const entry of loaded) {
        entries.push(entry);
        if (isPrivate && isSeed(entry) && !isOff(entry.id)) privateIds.add(entry.id);
      }
    }
    sets.set("own", () => withContainers(entries.filter((entry) => !("id" in entry && isOff(entry.id)))));
  }

  const catalogue = assemble(sets, referenceDate, counts);
  for (const { text } of patterns.filter(({ used }) => !used && !isExcerpt))
    reporter.warn(
      `\`exclude\` has "${text}", which fits no item with these presets. \`mcptest list\` shows the ids.`,
    );
  const ids = new Set(catalogue.seeds.map(({ id }) => id));
  const seeds = catalogue.seeds.map((seed) => withoutLinksBeyond(ids, seed));
  return { ...catalogue, presets: [...ours.keys()], seeds, privateIds };
}

/** An attachment stays when the file that it is a copy of is switched off, or was never seeded. */
function withoutLinksBeyond<S extends Seed>(ids: ReadonlySet<string>, seed: S): S {
  const { expect } = seed;
  if (!("attachments" in expect) || expect.attachments.length === 0) return seed;
  const attachments = expect.attachments.map(({ sameAs, ...rest }) =>
    sameAs !== undefined && ids.has(sameAs) ? { ...rest, sameAs } : rest,
  );
  return { ...seed, expect: { ...expect, attachments } };
}
