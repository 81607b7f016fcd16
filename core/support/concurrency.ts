/** Enough to keep a disk busy, and far below any limit on open files. */
export const FILES_AT_ONCE = 16;

/**
 * Runs `work` on each item, `limit` at a time. After a failure it starts no more, and it throws only when
 * those under way have ended, so that nothing still writes once the caller has let go of its lock.
 */
export async function mapLimited<T, R>(
  items: readonly T[],
  limit: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      try {
        results[index] = await work(item);
      } catch (error) {
        failures.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  if (failures.length > 0) throw failures[0];
  return results;
}
