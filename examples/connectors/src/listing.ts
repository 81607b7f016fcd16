/** A list, with a notice for each reason why it may be incomplete. */
export interface Listing<Item> {
  readonly items: Item[];
  readonly notices: string[];
}

/** The one wording for every cap. */
export function truncated(at: string, advice: string): string {
  return `Truncated at ${at}. ${advice}`;
}

export function capped<Item>(
  listing: Listing<Item>,
  most: number,
  noun: string,
  advice: string,
): Listing<Item> {
  const { items, notices } = listing;
  if (items.length <= most) return listing;
  return {
    items: items.slice(0, most),
    notices: [...notices, truncated(`${most} of ${items.length} ${noun}`, advice)],
  };
}

/** Whether each word of the query is in one of the texts, whatever its case or Unicode form. */
export function matches(words: string, texts: readonly (string | undefined)[]): boolean {
  const fold = (value: string): string => value.normalize().toLowerCase();
  const all = fold(texts.join("\n"));
  return fold(words)
    .split(/\s+/)
    .every((word) => all.includes(word));
}
