import { McptestError } from "../support/errors.js";
import type { Item } from "../manifest/schema.js";
import { printable } from "../support/printable.js";

export interface Refusal {
  readonly item: Pick<Item, "id" | "source">;
  readonly cause: string;
}

const MOST_NAMED = 20;

/** The user knows an item by its file, with which the id of an included one begins. */
function nameOf({ id, source = "" }: Refusal["item"]): string {
  return id.startsWith(source) ? id : `${source} (${id})`;
}

/** One error for all that a backend would not take, to throw once it has everything else. */
export function refusedItems(backend: string, refusals: readonly Refusal[]): McptestError {
  const lines = refusals.map(({ item, cause }) => `${nameOf(item)}: ${cause}`).sort();
  return new McptestError(
    "server",
    listed(
      `${backend} rejected ${lines.length === 1 ? "an item" : `${lines.length} items`}, and has all others:`,
      lines,
    ),
    "Mend each, or switch it off by putting its id under `exclude`.",
  );
}

/** A heading, and below it the first of the lines. */
export function listed(heading: string, lines: readonly string[]): string {
  const more = lines.length > MOST_NAMED ? [`and ${lines.length - MOST_NAMED} more`] : [];
  return [heading, ...lines.slice(0, MOST_NAMED).map(printable), ...more].join("\n  ");
}
