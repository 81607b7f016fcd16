import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { chmod, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { systemCode } from "../core/support/errors.js";
import { inheritOwner, makeFolder, otherOwner, writeAtomically, type Owner } from "../core/support/files.js";
import { sha256 } from "../core/support/hash.js";
import { foldersAbove } from "../core/support/paths.js";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../core/support/privacy.js";
import { FIXTURES_FOLDER, type Checksums } from "./layout.js";

export interface Survey {
  /** The wanted paths that are regular files. */
  readonly present: ReadonlySet<string>;
  /** Whatever else is among the fixtures or stands in a wanted file's place. */
  readonly strays: readonly string[];
}

/**
 * The generated part of the output folder, by relative path. No symlink inside it is followed.
 * Most calls are synchronous, which for many small files is several times faster.
 */
export class OutputFolder {
  readonly #chunk = Buffer.allocUnsafe(256 * 1024);
  /** The folders that are made, each with the owner that a file in it needs. */
  readonly #made = new Map<string, Promise<Owner | undefined>>();

  /** @param isPrivate Whether any fixture is. The files beside the fixtures quote them, and so are private too. */
  constructor(
    readonly root: string,
    readonly isPrivate?: true,
  ) {}

  survey(wanted: readonly string[]): Survey {
    const unseen = new Set(wanted);
    const parents = new Set(wanted.map((file) => file.slice(0, file.lastIndexOf("/") + 1)));
    const folders = new Set([FIXTURES_FOLDER, ...[...parents].flatMap(foldersAbove)]);
    const strays: string[] = [];
    const visit = (path: string, entry: fs.Stats | fs.Dirent | undefined): void => {
      if (!entry || (entry.isFile() && unseen.delete(path))) return;
      if (!entry.isDirectory() || !folders.has(path)) strays.push(path);
      else {
        for (const inner of fs.readdirSync(this.#at(path), { withFileTypes: true }))
          visit(`${path}/${inner.name}`, inner);
      }
    };
    for (const path of [FIXTURES_FOLDER, ...wanted.filter((file) => !file.includes("/"))])
      visit(path, fs.lstatSync(this.#at(path), { throwIfNoEntry: false }));
    return { present: new Set(wanted.filter((file) => !unseen.has(file))), strays: strays.sort() };
  }

  /** Changes with each write to one of these files. */
  lastWriteTo(files: readonly string[]): string {
    const all = files.map((file) => fs.lstatSync(this.#at(file), { throwIfNoEntry: false, bigint: true }));
    return all.flatMap((stats) => [stats?.ino, stats?.size, stats?.ctimeNs]).join();
  }

  /** Reads every byte: an edit can keep both size and mtime. */
  holds(file: string, expected: Checksums): boolean {
    return this.#opened(file, "r", (descriptor) => {
      let length = fs.readSync(descriptor, this.#chunk);
      if (length === expected.size && length < this.#chunk.length)
        return sha256(this.#chunk.subarray(0, length)) === expected.sha256;
      const hash = createHash("sha256");
      for (; length > 0; length = fs.readSync(descriptor, this.#chunk))
        hash.update(this.#chunk.subarray(0, length));
      return hash.digest("hex") === expected.sha256;
    });
  }

  /** Whether anybody but its owner may read it. */
  isOpen(file: string): boolean {
    return (fs.statSync(this.#at(file)).mode & 0o077) !== 0;
  }

  read(file: string): Promise<Buffer> {
    return readFile(this.#at(file));
  }

  readStart(file: string, length: number): Buffer {
    const start = Buffer.alloc(length);
    return this.#opened(file, "r", (descriptor) => start.subarray(0, fs.readSync(descriptor, start)));
  }

  /** A new one is written in place: if a kill cuts it short, its checksum tells. */
  async writeFixture(file: string, bytes: Buffer, isPrivate?: true): Promise<void> {
    if (!file.includes("/")) return this.replace(file, [bytes]);
    const owner = await this.#make(dirname(file));
    const mode = isPrivate && PRIVATE_FILE;
    try {
      this.#opened(file, "wx", (descriptor) => {
        if (mode) fs.fchmodSync(descriptor, mode);
        if (owner) fs.fchownSync(descriptor, owner.uid, owner.gid);
        fs.writeFileSync(descriptor, bytes);
      });
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
      await writeAtomically(this.#at(file), bytes, { mode });
    }
  }

  /** For a file beside the fixtures. Readers see the old one or the new one. */
  async replace(file: string, pieces: Iterable<string | Buffer>): Promise<void> {
    // What a kill leaves among the fixtures is a stray to the next run. Beside them it would stay for good.
    const staged = join(this.root, FIXTURES_FOLDER, file);
    await this.#make(FIXTURES_FOLDER);
    await rm(staged, { force: true });
    await writeFile(staged, pieces, { flag: "wx", mode: this.isPrivate && PRIVATE_FILE });
    await inheritOwner(staged);
    await rename(staged, this.#at(file));
  }

  /** Before anything private is written. The names of the fixtures are private too. */
  async close(beside: readonly string[]): Promise<void> {
    await this.#make(FIXTURES_FOLDER);
    await chmod(this.#at(FIXTURES_FOLDER), PRIVATE_FOLDER);
    for (const file of beside) await chmod(this.#at(file), PRIVATE_FILE);
  }

  /** Once nothing private is left. */
  async reopen(): Promise<void> {
    await chmod(this.#at(FIXTURES_FOLDER), (await stat(this.root)).mode);
  }

  remove(path: string): Promise<void> {
    return rm(this.#at(path), { recursive: true, force: true });
  }

  #at(path: string): string {
    return `${this.root}/${path}`;
  }

  #opened<T>(file: string, flags: fs.OpenMode, use: (descriptor: number) => T): T {
    const descriptor = fs.openSync(this.#at(file), flags);
    try {
      return use(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  #make(folder: string): Promise<Owner | undefined> {
    const path = this.#at(folder);
    const made = this.#made.get(folder) ?? makeFolder(path).then(() => otherOwner(path));
    this.#made.set(folder, made);
    return made;
  }
}
