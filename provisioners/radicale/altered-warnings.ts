import { printable } from "../../core/support/printable.js";
import type { Reporter } from "../../core/support/reporter.js";
import { TIMES } from "./answer-key.js";
import type { CollectionEvidence } from "./evidence.js";
import type { DavItem } from "./job.js";

const MOST_NAMED = 3;

/**
 * Of items whose `expect` holds, although the server differs from the fixture in something else. One warning for
 * each file, since an export may hold thousands with the same fault.
 */
export function warnOfAltered(
  reporter: Reporter,
  seeded: ReadonlyMap<string, DavItem>,
  { items }: CollectionEvidence,
): void {
  const idsByFile = new Map<string, Map<string, string[]>>();
  const names = Object.keys(items).filter((name) => items[name]?.altered);
  for (const name of names.sort()) {
    const [item, altered] = [seeded.get(name), items[name]?.altered];
    // Such a time is only written in another way.
    const properties = altered?.properties.filter((property) => !TIMES.includes(property)) ?? [];
    if (!item || properties.length === 0) continue;
    const file = item.source ?? item.path;
    const byProperty = idsByFile.get(file) ?? new Map<string, string[]>();
    idsByFile.set(file, byProperty);
    for (const property of properties) {
      const ids = byProperty.get(property) ?? [];
      ids.push(item.id);
      byProperty.set(property, ids);
    }
  }
  for (const [file, byProperty] of idsByFile) {
    const changes = [...byProperty].map(([property, ids]) => {
      const more = ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : "";
      return `${property} in ${ids.slice(0, MOST_NAMED).join(", ")}${more}`;
    });
    reporter.warn(
      printable(`Radicale does not store ${file} as it is. It changed ${changes.sort().join("; ")}.`),
    );
  }
}
