// What `mcptest/seeds` exports: the builders that our own seeds are made with.
import type { OwnSeeds } from "./seed.js";

export {
  attach,
  attachmentLink,
  contact,
  edge,
  event,
  file,
  inCollection,
  mail,
  note,
  notebook,
  noteLink,
  task,
} from "./builders.js";
export type { Content } from "./content/index.js";
export { csv, json, lines, text } from "./content/plain.js";
export { addDays } from "./dates.js";
export type { ContainerSeed, OwnSeeds, Seed, SeedOf } from "./seed.js";

/** Gives its argument back, with the types checked. */
export function defineSeeds(seeds: OwnSeeds): OwnSeeds {
  return seeds;
}
