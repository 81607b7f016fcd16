// Turns the user's `include` folder into seeds.
import { join, posix } from "node:path";
import { entriesOf } from "../../core/engine/fixtures/include-folder.js";
import { listed } from "../../core/engine/refused-items.js";
import { McptestError, messageOf } from "../../core/support/errors.js";
import type { TreeEntry } from "../../core/support/folder-tree.js";
import { groupBy } from "../../core/support/group-by.js";
import { foldersAbove } from "../../core/support/paths.js";
import { isRestricted, liesInPrivate } from "../../core/support/privacy.js";
import type { Task } from "../../core/support/reporter.js";
import type { Day } from "../../seeds/dates.js";
import { isSeed } from "../../seeds/own.js";
import type { ContainerSeed, Seed } from "../../seeds/seed.js";
import { withMemberIds } from "./contacts/expect.js";
import { isReadMe, sectionOf, type Reader } from "./sections.js";
import { assertWithin, Flaw, type Entry, type IncludedFile, type Source } from "./source.js";

interface Request extends Task {
  readonly referenceDate: Day;
  readonly isOff: (id: string) => boolean;
}

interface Included {
  readonly entries: Entry[];
  /** The names of the sources that not everybody may read. */
  readonly restricted: ReadonlySet<string>;
}

/** Reads every file before it fails, so that one error names all that are wrong. */
export async function readInclude(root: string, request: Request): Promise<Included> {
  const found = await entriesOf(root, request.isOff);
  const reading = new Reading(root, request, found, await liesInPrivate(root));
  // What is too large is refused before anything is read.
  await reading.each(
    found,
    ({ path }) => path,
    (entry) => reading.sort(entry),
  );
  await reading.each(
    reading.sources.values(),
    ([{ name }]) => name,
    ([source, reader]) => reading.read(source, reader),
  );
  if (reading.leftOut.size > 0)
    request.reporter.warn(
      listed(
        `These in ${root} are left out, since they have none of the places and formats that docs/own-data.md lists:`,
        [...reading.leftOut],
      ),
    );
  const seeds = withMemberIds([...reading.seeds.values()]);
  return { entries: [...reading.containers, ...seeds], restricted: reading.restricted };
}

class Reading {
  readonly sources = new Map<string, [Source, Reader]>();
  readonly containers: ContainerSeed[] = [];
  readonly seeds = new Map<string, Seed>();
  readonly leftOut = new Set<string>();
  readonly restricted = new Set<string>();
  private readonly flaws: string[] = [];
  private readonly files = new Map<string, IncludedFile>();
  /** The keys of `files`, by their last part. */
  private readonly namesakes: ReadonlyMap<string, readonly string[]>;
  /** The names of the files in each folder that is not empty. */
  private readonly listings = new Map<string, string[]>();

  constructor(
    private readonly root: string,
    private readonly request: Request,
    found: readonly TreeEntry[],
    isPrivate: boolean,
  ) {
    if (isPrivate) this.restricted.add(".");
    for (const { path: name, stats } of found) {
      const folder = posix.dirname(name);
      if (isRestricted(stats) || this.restricted.has(folder)) this.restricted.add(name);
      if (!this.listings.has(folder)) this.listings.set(folder, []);
      if (!stats.isFile()) continue;
      this.listings.get(folder)?.push(posix.basename(name));
      // A link may spell an umlaut in another way than the disk does.
      this.files.set(name.normalize("NFC"), { name, path: join(root, name), size: stats.size });
    }
    this.namesakes = groupBy(this.files.keys(), (key) => posix.basename(key));
  }

  async each<T>(
    all: Iterable<T>,
    nameOf: (one: T) => string,
    work: (one: T) => Promise<void>,
  ): Promise<void> {
    for (const one of all) {
      this.request.signal.throwIfAborted();
      await work(one).catch((error: unknown) => {
        this.request.signal.throwIfAborted();
        this.flaws.push(
          `${nameOf(one)} ${error instanceof Flaw ? error.message : `cannot be read: ${messageOf(error)}`}`,
        );
      });
    }
    if (this.flaws.length === 0) return;
    const message = listed(`Not all in ${this.root} can be seeded:`, this.flaws);
    throw new McptestError("config", message, "Mend each, or put its name or id under `exclude`.");
  }

  async sort({ path: name, stats, location }: TreeEntry): Promise<void> {
    if (!location.equals(Buffer.from(location.toString()))) throw new Flaw("has a name that is not UTF-8.");
    const [section, below] = sectionOf(name, this.listings.get(".") ?? []);
    if (section && stats.isSymbolicLink())
      throw new Flaw("is a symlink, which could lead to real data. Copy what it names.");
    if (stats.isDirectory()) {
      if (section && below.length > 0)
        this.containers.push(...section.containersAt(below, !this.listings.has(name)));
      return;
    }
    const source = this.sourceAt(name, below, stats.size);
    const reader = stats.isFile() && below.length > 0 ? await section?.readerOf(source) : undefined;
    if (reader === undefined && !isReadMe(name)) this.leftOut.add(name);
    if (typeof reader !== "object") return;
    assertWithin(reader.limitMiB, stats.size);
    const whole = reader.takesFolder ? this.sourceAt(posix.dirname(name), source.folders, 0) : source;
    this.sources.set(whole.name, [whole, reader]);
  }

  async read(source: Source, reader: Reader): Promise<void> {
    for (const entry of await reader.read(source)) {
      if (isSeed(entry)) this.add(entry);
      else this.containers.push(entry);
    }
  }

  private sourceAt(name: string, below: readonly string[], size: number): Source {
    const { referenceDate, isOff, reporter, signal } = this.request;
    return {
      ...{ name, size, referenceDate, isOff, signal },
      path: join(this.root, name),
      folders: below.slice(0, -1),
      warn: (message) => reporter.warn(`${name} ${message}`),
      reject: (message) => void this.flaws.push(`${name} ${message}`),
      filesIn: (folder) => this.listings.get(folder) ?? [],
      find: (end) => this.nearestTo(name, end.normalize("NFC")),
      take: (wanted) => {
        const file = this.files.get(wanted.normalize("NFC"));
        if (file) this.leftOut.delete(file.name);
        if (file && this.restricted.has(file.name)) this.restricted.add(name);
        return file;
      },
    };
  }

  private nearestTo(name: string, end: string): string | undefined {
    const namesakes = (this.namesakes.get(posix.basename(end)) ?? []).filter((other) =>
      other.endsWith(`/${end}`),
    );
    for (const folder of foldersAbove(name.normalize("NFC")).reverse()) {
      const found = namesakes.find((other) => other.startsWith(`${folder}/`));
      if (found) return found;
    }
    return undefined;
  }

  /** Two exports may both hold an item. A collection can hold its UID only once. */
  private add(seed: Seed): void {
    const key = seed.kind === "file" || seed.kind === "note" ? seed.id : seed.path;
    const other = this.seeds.get(key);
    if (!other) this.seeds.set(key, seed);
    if (!other || JSON.stringify(other.content) === JSON.stringify(seed.content)) return;
    const uid = "uid" in seed ? seed.uid : "";
    throw new Flaw(
      other.source === seed.source
        ? `has two different items with the UID ${uid}. Remove one, or change its UID.`
        : `has another item with the UID ${uid} than ${other.source ?? ""} has. ` +
            "Remove one, or put it into a folder, which becomes a collection of its own.",
    );
  }
}
