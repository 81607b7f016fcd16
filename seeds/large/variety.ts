/** A number below `bound` that depends on the arguments alone, so an item stays the same when the counts grow. */
export function roll(index: number, purpose: string, bound: number): number {
  let state = index;
  for (let at = 0; at < purpose.length; at++) {
    state = Math.imul(state ^ purpose.charCodeAt(at), 0x9e3779b1);
    state ^= state >>> 15;
  }
  return (state >>> 0) % bound;
}

export function pick<T>(index: number, purpose: string, choices: readonly T[]): T {
  return choices[roll(index, purpose, choices.length)] as T;
}

/** Padded, so that names sort as their numbers do. */
export function serial(index: number, digits = 6): string {
  return String(index + 1).padStart(digits, "0");
}

/** Exactly `count` items: those that matter most first, then as much filler as it takes. */
export function fill<T>(count: number, first: readonly T[], filler: (index: number) => T): T[] {
  const items = first.slice(0, count);
  for (let index = 0; items.length < count; index++) items.push(filler(index));
  return items;
}
