export type Some<T> = [T, ...T[]];

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(all: Iterable<T>, keyOf: (one: T) => string): Map<string, Some<T>> {
  const groups = new Map<string, Some<T>>();
  for (const one of all) {
    const key = keyOf(one);
    if (!groups.get(key)?.push(one)) groups.set(key, [one]);
  }
  return groups;
}
