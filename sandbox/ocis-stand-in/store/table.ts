export interface Row {
  readonly id: string;
}

/** Rows in memory, with lookups that stay current. */
export class Table<T extends Row> {
  private readonly rows = new Map<string, T>();
  private readonly indexes: ((before: T | undefined, after: T | undefined) => void)[] = [];

  constructor(private readonly onChange: (id: string, before: T | undefined, after: T | undefined) => void) {}

  get size(): number {
    return this.rows.size;
  }

  get(id: string): T | undefined {
    return this.rows.get(id);
  }

  all(): T[] {
    return [...this.rows.values()];
  }

  put(row: T): T {
    this.onChange(row.id, this.rows.get(row.id), row);
    this.load(row.id, row);
    return row;
  }

  delete({ id }: Row): void {
    this.onChange(id, this.rows.get(id), undefined);
    this.load(id, undefined);
  }

  /** Sets or removes a row without reporting it: for reading the journal, and for rolling back. */
  load(id: string, row: T | undefined): void {
    for (const update of this.indexes) update(this.rows.get(id), row);
    if (row) this.rows.set(id, row);
    else this.rows.delete(id);
  }

  /** Returns a lookup by that key. Call it while the table is still empty. */
  indexBy(keyOf: (row: T) => string | undefined): (key: string) => T[] {
    const groups = new Map<string, Map<string, T>>();
    this.indexes.push((before, after) => {
      const [oldKey, newKey] = [before && keyOf(before), after && keyOf(after)];
      if (before && oldKey !== undefined && oldKey !== newKey) {
        groups.get(oldKey)?.delete(before.id);
        if (groups.get(oldKey)?.size === 0) groups.delete(oldKey);
      }
      if (after && newKey !== undefined) {
        groups.set(newKey, (groups.get(newKey) ?? new Map<string, T>()).set(after.id, after));
      }
    });
    return (key) => [...(groups.get(key)?.values() ?? [])];
  }
}
