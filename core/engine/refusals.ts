import type { Manifest } from "../manifest/manifest.js";
import type { Item } from "../manifest/schema.js";
import { foldersAbove } from "../support/paths.js";
import { refusedItems, type Refusal } from "./refused-items.js";

/** One difference after a write may be another writer's. A second is the backend's own doing. */
const WRITES_BEFORE_GIVING_UP = 2;

/**
 * What a backend has refused or altered during one run, by path or id. From then on a provisioner treats it
 * as not seeded, so that everything else settles and no altered copy stays behind.
 */
export class Refusals {
  private readonly causes = new Map<string, string>();
  private readonly writes = new Map<string, number>();

  get size(): number {
    return this.causes.size;
  }

  add(key: string, cause: string): void {
    if (!this.causes.has(key)) this.causes.set(key, cause);
  }

  noteWrite(key: string): void {
    this.writes.set(key, (this.writes.get(key) ?? 0) + 1);
  }

  wasWritten(key: string): boolean {
    return this.writes.has(key);
  }

  /** Where something else may have spoilt any of the writes so far. */
  allowAnotherWrite(): void {
    for (const key of this.writes.keys()) this.writes.set(key, WRITES_BEFORE_GIVING_UP - 1);
  }

  /** For something that still differs: whether another write is of no use. */
  isHopeless(key: string): boolean {
    return (this.writes.get(key) ?? 0) >= WRITES_BEFORE_GIVING_UP;
  }

  causeOf(key: string): string | undefined {
    return this.causes.get(key);
  }

  /** Where the keys are paths, a refused folder takes all in it along. */
  causeAt(path: string): string | undefined {
    if (this.size === 0) return undefined;
    const folder = foldersAbove(path).find((above) => this.causes.has(above));
    if (folder === undefined) return this.causes.get(path);
    return `its folder ${JSON.stringify(folder)}: ${this.causes.get(folder) ?? ""}`;
  }

  /** Throws if anything was refused, where the keys are paths. */
  assertNoneAmong(backend: string, manifest: Manifest, ...kinds: Item["kind"][]): void {
    if (this.size === 0) return;
    const items = manifest.ofKind(...kinds).filter(({ path }) => this.causeAt(path) !== undefined);
    const explained = new Set(items.flatMap(({ path }) => [...foldersAbove(path), path]));
    throw refusedItems(backend, [
      ...items.map((item): Refusal => ({ item, cause: this.causeAt(item.path) ?? "" })),
      // An empty folder has no item that could stand for it.
      ...[...this.causes]
        .filter(([path]) => !explained.has(path))
        .map(([path, cause]): Refusal => ({ item: { id: path }, cause })),
    ]);
  }
}
