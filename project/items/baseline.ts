import { appendFile, readFile } from "node:fs/promises";
import type { Stored } from "../../core/engine/store.js";
import { excerptOf } from "../../core/manifest/excerpt.js";
import { messageAt } from "../../core/manifest/maildir.js";
import type { Manifest } from "../../core/manifest/manifest.js";
import type { Item, Kind } from "../../core/manifest/schema.js";
import { unlessMissing } from "../../core/support/errors.js";
import { inheritOwner } from "../../core/support/files.js";
import { parseObject } from "../../core/support/json.js";
import { PRIVATE_FILE } from "../../core/support/privacy.js";
import { pathOf, type Entry } from "../../generators/items/entry.js";
import { LONGEST_TEXT } from "../../generators/items/read.js";

/** One line of the file. A reset writes the first, if the test starts from some items only. */
interface Line {
  readonly items?: readonly string[];
  readonly put?: Omit<Entry, "bytes"> & { readonly bytes?: string };
  /** By the store's path. */
  readonly removed?: string;
  readonly container?: string;
}

/** By the store's path. Indexing a large manifest once costs more than a comparison. */
const indexes = new WeakMap<Manifest, Map<string, Item>>();

/**
 * What one backend would hold if no client had written to it: the seeded items, and over them what the test has
 * arranged. That is kept in a file, so that `mcptest changes` and any other process know it too.
 */
export class Baseline {
  /** By the store's path. Undefined where the test has removed the item. */
  readonly arranged = new Map<string, Entry | undefined>();
  /** The paths of all that the test has put or shared, whose containers are therefore its own doing. */
  readonly places: string[] = [];
  readonly manifest: Manifest;

  private constructor(
    lines: readonly Line[],
    whole: Manifest,
    private readonly kinds: readonly Kind[],
  ) {
    this.manifest = excerptOf(whole, lines[0]?.items);
    for (const { put, removed, container } of lines) {
      if (removed !== undefined) this.arranged.set(removed, undefined);
      if (container !== undefined) this.places.push(`${container}/`);
      if (!put) continue;
      this.arranged.set(put.path, {
        ...put,
        bytes: put.bytes === undefined ? undefined : Buffer.from(put.bytes, "base64"),
      });
      this.places.push(pathOf(put));
    }
  }

  static async load(file: string, manifest: Manifest, kinds: readonly Kind[]): Promise<Baseline> {
    const text = (await unlessMissing(readFile(file, "utf8"))) ?? "";
    return new Baseline(
      text.split("\n").flatMap((line) => (parseObject(line) as Line | undefined) ?? []),
      manifest,
      kinds,
    );
  }

  static async note(
    file: string,
    what: Pick<Line, "removed" | "container"> & { put?: Entry },
  ): Promise<void> {
    const { put } = what;
    const isLarge = put?.kind === "file" && (put.bytes?.length ?? 0) > LONGEST_TEXT;
    const line: Line = {
      ...what,
      put: put && { ...put, bytes: isLarge ? undefined : put.bytes?.toString("base64") },
    };
    // A line that a kill has cut short must not spoil the next.
    await appendFile(file, `\n${JSON.stringify(line)}`, { mode: PRIVATE_FILE });
    await inheritOwner(file);
  }

  seededAt(path: string): Item | undefined {
    const { manifest } = this;
    const index = indexes.get(manifest) ?? new Map(manifest.items.map((item) => [keyOf(item), item]));
    indexes.set(manifest, index);
    return this.kinds.flatMap((kind) => index.get(keyOf({ kind, path, uid: path })) ?? [])[0];
  }

  /** What the test knows of the item at this path, without a look at any fixture. */
  labelAt(path: string): Pick<Entry, "id" | "made" | "stat"> | undefined {
    if (this.arranged.has(path)) return this.arranged.get(path);
    const item = this.seededAt(path);
    if (item?.kind !== "file") return item && { id: item.id };
    const { id, size, sha1, modified, expect, mediaType } = item;
    return { id, stat: { size, sha1, modified: modified.replace(/\.\d+/, "") }, made: { expect, mediaType } };
  }

  /** The path that the test knows an item by, which for a mail is another once a client has read or flagged it. */
  knownPathOf(path: string): string {
    const { mailbox, key } = messageAt(path) ?? {};
    if (key === undefined || !this.kinds.includes("mail") || this.labelAt(path)) return path;
    const isSame = (other: string): boolean => {
      const message = other.includes(key) ? messageAt(other) : undefined;
      return message?.key === key && message.mailbox === mailbox && this.labelAt(other) !== undefined;
    };
    const seeded = this.manifest.ofKind("mail").map((mail) => mail.path);
    return [...this.arranged.keys(), ...seeded].find(isSame) ?? path;
  }

  /** A large file has no bytes. */
  async at(path: string): Promise<Entry | undefined> {
    if (this.arranged.has(path)) return this.arranged.get(path);
    const item = this.seededAt(path);
    if (!item) return undefined;
    const isLarge = item.kind === "file" && item.size > LONGEST_TEXT;
    const bytes = isLarge ? undefined : await this.manifest.read(item);
    return { kind: item.kind, path, bytes, ...this.labelAt(path), ...this.detailsOf(item, bytes) };
  }

  private detailsOf(item: Item, bytes: Buffer | undefined): Pick<Stored, "note" | "keywords"> {
    if (item.kind === "mail") {
      const mailbox = messageAt(item.path)?.mailbox;
      return { keywords: this.manifest.containers("mailbox").find(({ path }) => path === mailbox)?.keywords };
    }
    if (item.kind !== "note") return {};
    const { kind, uid, title, notebookUid, mediaType, tags } = item;
    const time = <T extends string | undefined>(instant: T): T =>
      (instant && new Date(instant).toJSON().replace(".000", "")) as T;
    const linked = [...new Set(bytes?.toString().match(/(?<=:\/)[0-9a-f]{32}/g))];
    const note = {
      ...{ kind, uid, title, notebookUid, mediaType, tags },
      notebook: item.path.slice(0, -title.length - 1),
      created: time(item.created),
      modified: time(item.modified),
      trashed: time(item.trashed),
      todo: item.todo && { due: time(item.todo.due), completed: time(item.todo.completed) },
      attachments: linked.flatMap((id) => item.attachments.find((one) => one.uid === id) ?? []),
    };
    return { note };
  }
}

function keyOf({ kind, path, uid }: { kind: Kind; path: string; uid?: string }): string {
  return `${kind} ${kind === "note" ? (uid ?? "") : path}`;
}
