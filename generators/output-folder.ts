import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../core/files.js";
import { foldersAbove } from "../core/paths.js";
import type { Checksums } from "./build-index.js";
import { FIXTURES_FOLDER } from "./layout.js";

export interface Survey {
  /** The wanted paths that are regular files. */
  readonly present: ReadonlySet<string>;
  /** Whatever else is among the fixtures or stands in a wanted file's place. */
  readonly strays: readonly string[];
}

/**
 * The generated part of the output folder, by relative path. No symlink inside it is followed.
 * Looking is synchronous, which for many small files is several times faster.
 */
export class OutputFolder {
  readonly #chunk = Buffer.allocUnsafe(256 * 1024);

  constructor(readonly root: string) {}

  survey(wanted: readonly string[]): Survey {
    const files = new Set(wanted);
    const folders = new Set([FIXTURES_FOLDER, ...wanted.flatMap(foldersAbove)]);
    const present = new Set<string>();
    const strays: string[] = [];
    const visit = (path: string): void => {
      const stats = lstatSync(join(this.root, path), { throwIfNoEntry: false });
      if (!stats) return;
      if (stats.isFile() && files.has(path)) present.add(path);
      else if (!stats.isDirectory() || !folders.has(path)) strays.push(path);
      else for (const name of readdirSync(join(this.root, path)).sort()) visit(`${path}/${name}`);
    };
    for (const path of [FIXTURES_FOLDER, ...wanted.filter((file) => !file.includes("/"))]) visit(path);
    return { present, strays };
  }

  /** Reads every byte: an edit can keep both size and mtime. */
  holds(file: string, { size, sha256 }: Checksums): boolean {
    const hash = createHash("sha256");
    const descriptor = openSync(join(this.root, file), "r");
    let total = 0;
    try {
      for (let length; (length = readSync(descriptor, this.#chunk)) > 0; total += length) {
        hash.update(this.#chunk.subarray(0, length));
      }
    } finally {
      closeSync(descriptor);
    }
    return total === size && hash.digest("hex") === sha256;
  }

  readText(file: string): string {
    return readFileSync(join(this.root, file), "utf8");
  }

  read(file: string): Promise<Buffer> {
    return readFile(join(this.root, file));
  }

  async write(file: string, data: string | Buffer): Promise<void> {
    if (file.startsWith(`${FIXTURES_FOLDER}/`)) return writeAtomically(join(this.root, file), data);
    // What a kill leaves among the fixtures is a stray to the next run. Beside them it would stay for good.
    const staged = join(this.root, FIXTURES_FOLDER, file);
    await writeAtomically(staged, data);
    await rename(staged, join(this.root, file));
  }

  remove(path: string): Promise<void> {
    return rm(join(this.root, path), { recursive: true, force: true });
  }
}
