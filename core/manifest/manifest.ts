import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { McptestError, unlessMissing } from "../support/errors.js";
import type { Expect, ExpectOf } from "./expect/index.js";
import { sha256 } from "../support/hash.js";
import { checksumOf, readManifestFile, type Entries, type Head, type ManifestSource } from "./file.js";
import type { Container, ContainerOf, Fixture, Item, ItemOf, Kind, ManifestData } from "./schema.js";
import { assertContained } from "../support/paths.js";
import { stat } from "../support/quick-fs.js";

export const MANIFEST_FILE = "manifest.json";

/** A second write within one tick of the file system's clock would leave the same times. */
const COARSEST_TICK_MS = 2000;
const MOST_REMEMBERED = 4;

/** By folder, the latest last. The identity is that of the file, where it is old enough to be trusted. */
const remembered = new Map<string, { manifest: Manifest; identity?: string }>();

/** The answer key, with look-ups and access to the generated files. Whoever loads the same file shares one. */
export class Manifest {
  /** Its containers and items are parsed when they are first read. */
  readonly data: ManifestData;
  /** How many items it has. */
  readonly size: number;
  #byId?: Map<string, Item>;
  readonly #byKinds = new Map<string, readonly Item[]>();

  /** @param folder The output folder, which each item's `file` is relative to. */
  private constructor(
    readonly folder: string,
    { head, size, entries }: ManifestSource,
  ) {
    let lists: Lists | (() => Entries) = entries;
    const read = (): Lists => (typeof lists === "function" ? (lists = listsOf(lists())) : lists);
    this.size = size;
    this.data = {
      ...head,
      get containers() {
        return read().containers;
      },
      get items() {
        return read().items;
      },
    };
  }

  /** Adds the format and the checksum that `load` asks for. The items are read again when they are needed. */
  static seal(folder: string, content: Omit<Head, "format" | "checksum"> & Entries): Manifest {
    const { containers, items, ...rest } = content;
    const head = { format: 1 as const, ...rest };
    let size = 0;
    function* counted(): Generator<Item> {
      for (const item of items) {
        size++;
        yield contained(item);
      }
    }
    assertContainers(containers);
    const checksum = checksumOf(head, { containers, items: counted() });
    return new Manifest(folder, {
      head: { ...head, checksum },
      size,
      entries: () => ({ containers, items }),
    });
  }

  /** Undefined when there is none, or when it was cut or edited and has to be generated again. */
  static async load(folder: string): Promise<Manifest | undefined> {
    const path = join(folder, MANIFEST_FILE);
    const now = Date.now();
    const stats = await unlessMissing(stat(path, { bigint: true }));
    if (!stats) return undefined;
    const identity = [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
    const known = remembered.get(folder);
    if (known?.identity === identity) return known.manifest;
    remembered.delete(folder);
    const source = await unlessMissing(readManifestFile(path, Number(stats.size)));
    if (!source) return undefined;
    const isSame = known?.manifest.data.checksum === source.head.checksum;
    const manifest = isSame ? known.manifest : new Manifest(folder, source);
    const isSettled = now - Number(stats.ctimeMs) > COARSEST_TICK_MS;
    remembered.set(folder, { manifest, identity: isSettled ? identity : undefined });
    for (const oldest of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(oldest);
    return manifest;
  }

  /** A view with other entries, for a client that reaches only a part of the account. It is never saved. */
  withOnly(entries: Lists): Manifest {
    return new Manifest(this.folder, { head: this.data, size: entries.items.length, entries: () => entries });
  }

  get referenceDate(): string {
    return this.data.referenceDate;
  }

  get presets(): readonly string[] {
    return this.data.presets;
  }

  get items(): readonly Item[] {
    return this.data.items;
  }

  /** With a kind, the item is checked to be of it, and typed so. */
  get<K extends Kind = Kind>(id: string, kind?: K): ItemOf<K> {
    const item = (this.#byId ??= new Map(this.items.map((one) => [one.id, one]))).get(id);
    if (item && item.kind !== (kind ?? item.kind)) throw mismatch(id, "kind", item.kind, String(kind));
    if (item) return item as ItemOf<K>;
    throw new McptestError(
      "usage",
      `The manifest has no item "${id}" ${this.presets.length > 0 ? `in the presets ${this.presets.join(", ")}` : "and no preset"}.`,
      `\`mcptest list\` shows the ids, and so does ${join(this.folder, MANIFEST_FILE)}.`,
    );
  }

  /** What a correct reader finds in the item, checked to be of this type, and typed so. */
  expect<T extends Expect["type"]>(id: string, type: T): ExpectOf<T> {
    const { expect } = this.get(id);
    if (expect.type !== type) throw mismatch(id, "type", expect.type, type);
    return expect as ExpectOf<T>;
  }

  ofKind<K extends Kind>(...kinds: K[]): ItemOf<K>[] {
    const key = kinds.join();
    const items = this.#byKinds.get(key) ?? this.items.filter(({ kind }) => (kinds as Kind[]).includes(kind));
    this.#byKinds.set(key, items);
    return items.slice() as ItemOf<K>[];
  }

  containers<K extends Container["kind"]>(...kinds: K[]): ContainerOf<K>[] {
    return this.data.containers.filter((container): container is ContainerOf<K> =>
      (kinds as string[]).includes(container.kind),
    );
  }

  /** False when `generate --only` has left out one of these kinds. */
  covers(kinds: readonly Kind[]): boolean {
    return !this.data.missingKinds?.some((kind) => kinds.includes(kind));
  }

  /** The generated bytes, proved against their checksum. */
  async read(fixture: Fixture): Promise<Buffer> {
    const path = join(this.folder, fixture.file);
    const bytes = await unlessMissing(readFile(path));
    if (bytes && sha256(bytes) === fixture.sha256) return bytes;
    throw new McptestError(
      "fixtures",
      `The fixture ${path} ${bytes ? "differs from the manifest" : "is missing"}.`,
      "Run `mcptest generate`.",
    );
  }
}

type Lists = Pick<ManifestData, "containers" | "items">;

function listsOf({ containers, items }: Entries): Lists {
  assertContainers(containers);
  return { containers: [...containers], items: Array.from(items, contained) };
}

function assertContainers(containers: Iterable<Container>): void {
  for (const container of containers) if (container.kind !== "notebook") assertContained(container.path);
}

function contained(item: Item): Item {
  assertContained(item.file);
  // A note is placed by its id; its path is made of titles, which may hold anything.
  if (item.kind !== "note") assertContained(item.path);
  return item;
}

function mismatch(id: string, field: string, actual: string, asked: string): McptestError {
  return new McptestError(
    "usage",
    `"${id}" is of the ${field} ${actual}, not ${asked}.`,
    `Ask for "${actual}".`,
  );
}
