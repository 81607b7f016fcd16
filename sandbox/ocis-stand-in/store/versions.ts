import type { Content, Instant, Item, Version } from "./records.js";
import type { Store } from "./store.js";
import { contentOf, propagate } from "./tree.js";

/** oCIS names a version after its file and its mtime, so a file has one version at most for each mtime. */
function versionIdOf(file: Item): string {
  const seconds = new Date(file.modified / 1000).toISOString().slice(0, 19);
  const fraction = `.${String(Math.abs(file.modified % 1e6)).padStart(6, "0")}`.replace(/\.?0*$/, "");
  return `${file.id}.REV.${seconds}${fraction}Z`;
}

/** Whether the version that an overwrite would leave exists already, with other or unknown content. */
export function versionCollides(store: Store, file: Item): boolean {
  const version = store.versions.get(versionIdOf(file));
  return version !== undefined && (!file.checksums || version.checksums?.SHA1 !== file.checksums.SHA1);
}

export function overwrite(store: Store, file: Item, content: Content, modified: Instant): Item {
  store.versions.put({ id: versionIdOf(file), file: file.id, modified: file.modified, ...contentOf(file) });
  propagate(store, file, content.size - file.size);
  return store.items.put({ ...file, ...contentOf(content), modified });
}

export function restoreVersion(store: Store, file: Item, version: Version): void {
  store.versions.delete(version);
  overwrite(store, file, version, store.now());
}
