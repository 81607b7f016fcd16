import { digestOf } from "../../core/support/hash.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { ItemOf } from "../../core/manifest/schema.js";
import type { Refusals } from "../../core/engine/refusals.js";

export type File = ItemOf<"file">;

export const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** The seeded files and folders, but for those that the server has refused. The home is "". */
export class SeededTree {
  readonly files = new Map<string, File>();
  /** Each before those inside it, and without the home. */
  readonly folders = new Set<string>();
  private readonly children = new Map<string, string[]>([["", []]]);
  private readonly digests = new Map<string, string>();

  constructor(manifest: Manifest, refusals: Refusals) {
    const addFolder = (path: string): void => {
      if (this.children.has(path)) return;
      addFolder(parentOf(path));
      if (refusals.causeAt(path) !== undefined) return;
      this.folders.add(path);
      this.children.set(path, []).get(parentOf(path))?.push(path);
    };
    for (const { path } of manifest.containers("folder")) addFolder(path);
    for (const file of manifest.ofKind("file")) {
      addFolder(parentOf(file.path));
      if (refusals.causeAt(file.path) !== undefined) continue;
      this.files.set(file.path, file);
      this.children.get(parentOf(file.path))?.push(file.path);
    }
  }

  childrenOf(folder: string): readonly string[] {
    return this.children.get(folder) ?? [];
  }

  /** Of all that is seeded in a folder, all the way down. Empty for one that is not seeded. */
  digestOf(folder: string): string {
    if (!this.children.has(folder)) return "";
    let digest = this.digests.get(folder);
    if (digest === undefined) {
      const content = this.childrenOf(folder)
        .toSorted()
        .map((path) => {
          const file = this.files.get(path);
          return file ? [path, file.sha1, file.modified] : [path, this.digestOf(path)];
        });
      this.digests.set(folder, (digest = digestOf(content).slice(0, 16)));
    }
    return digest;
  }
}
