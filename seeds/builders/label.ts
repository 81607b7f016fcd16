import type { Content } from "../content/index.js";
import type { Seed } from "../seed.js";

export interface Label {
  /** One line on what the item is there to test. */
  readonly about: string;
  /** A word in the item's content that is in no other item. */
  readonly marker?: string;
}

export type Fields<C extends Content> = Label & Omit<C, "format" | "uid" | "zone" | "messageId">;

/** An iCalendar or vCard UID. */
export function uidOf(id: string): string {
  return `${id}@mcptest.example`;
}

/** Moves an item from the functional layer of `check` to the edge layer. */
export function edge<S extends Seed>(seed: S): S {
  return { ...seed, edge: true };
}

/** The case of a public bug report, and its relatives. */
export function quirk<S extends Seed>(name: string, report: string | undefined, ...seeds: S[]): S[] {
  return seeds.map((seed) => ({ ...edge(seed), quirk: name, report }));
}
