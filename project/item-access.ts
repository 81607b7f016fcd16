import type { ItemChange } from "../core/changes/change.js";
import type { Kind } from "../core/manifest/schema.js";
import { McptestError } from "../core/support/errors.js";
import type * as item from "../generators/items/types.js";
import type { Connection } from "./config/types.js";
import { urlAt } from "./homes.js";
import type { Handle } from "./handle.js";
import type { Access, Stage } from "./stage.js";
import type { Turns } from "./turns.js";

type Items = typeof import("./items/index.js");

/** Each writes one item straight into its backend. Every field has a default, and the next reset removes the item. */
export interface Add {
  event(fields?: item.EventFields): Promise<item.AddedItem<"event">>;
  task(fields?: item.TaskFields): Promise<item.AddedItem<"task">>;
  contact(fields?: item.ContactFields): Promise<item.AddedItem<"contact">>;
  /** @param path Below the drive's root. A file that is there already is replaced. */
  file(path?: string, content?: item.FileContent | item.FileFields): Promise<item.AddedItem<"file">>;
  note(fields?: item.NoteFields): Promise<item.AddedItem<"note">>;
  mail(fields?: item.MailFields): Promise<item.AddedItem<"mail">>;
}

/** What a test does with the items of an account: it arranges its own, and sees what its client wrote. */
export abstract class ItemAccess {
  readonly add = Object.fromEntries(
    (["event", "task", "contact", "file", "note", "mail"] as const).map((kind) => [
      kind,
      (first: unknown, second: unknown) =>
        this.on("arrange", async ({ add }, stage) => {
          const added = await (kind === "file" ? add(stage, kind, second, first) : add(stage, kind, first));
          this.turns.added.set(added.id, {
            kind,
            path: added.path,
            uid: "uid" in added ? added.uid : undefined,
          });
          return added;
        }),
    ]),
  ) as unknown as Add;

  /** @param whose The name of one of the config's `people`. By default the test account itself. */
  constructor(
    protected readonly handle: Handle,
    protected readonly turns: Turns,
    protected readonly whose?: string,
  ) {}

  /** The login. */
  get user(): string {
    return this.handle.projectOf(this.whose).config.user;
  }

  /** How to reach the account. It holds the passwords. */
  get connection(): Connection {
    return this.handle.connectionOf(this.whose);
  }

  /** Changes these fields as the user's other device would, and leaves the rest of the item as it is. */
  change<K extends Kind = Kind>(
    target: item.ItemRef<K>,
    fields: item.EditsOf<NoInfer<K>>,
  ): Promise<item.StoredItem<K>> {
    return this.on("arrange", ({ change }, stage) => change(stage, target, fields)) as Promise<
      item.StoredItem<K>
    >;
  }

  /** Deletes the item as the user's other device would. */
  remove(target: item.ItemRef): Promise<void> {
    return this.on("arrange", ({ remove }, stage) => remove(stage, target));
  }

  /** Makes every sync token of a calendar or an address book invalid. Its items and their ETags stay. */
  expireSyncToken(collection: string): Promise<void> {
    return this.on("arrange", ({ expireSyncToken }, stage) => expireSyncToken(stage, collection));
  }

  /** The item as its backend holds it now. Throws if it is gone. */
  read<K extends Kind = Kind>(target: item.ItemRef<K>): Promise<item.StoredItem<K>> {
    return this.on("read", ({ read }, stage) => read(stage, target)) as Promise<item.StoredItem<K>>;
  }

  /** All items of the kind as their backend holds them now, by path, and without those in a trash. */
  stored<K extends Kind>(kind: K): Promise<item.StoredItem<K>[]> {
    return this.on("read", ({ stored }, stage) => stored(stage, kind)) as Promise<item.StoredItem<K>[]>;
  }

  /** What differs from the start of the test, less what the test itself has arranged. */
  changes({ only }: { readonly only?: readonly string[] } = {}): Promise<ItemChange[]> {
    return this.on("read", ({ changes }, stage) => changes(stage, only));
  }

  /**
   * A request as the account's user, which counts as a client's.
   * @param path Below the account's root, as in the manifest. One that begins with "/", or a URL, is sent as it is.
   */
  fetch(backend: "radicale" | "ocis" | "joplin", path = "", init: RequestInit = {}): Promise<Response> {
    return this.on("request", ({ fetchFrom }, stage) => fetchFrom(stage, backend, path, init));
  }

  /** Where a client finds the item. A mail's is a file: URL. */
  urlOf(target: item.ItemRef): string {
    const found =
      typeof target === "string"
        ? (this.turns.added.get(target) ?? this.handle.manifest.get(target))
        : target;
    if (found.kind !== "note" || found.uid !== undefined) return urlAt(this.connection, found);
    throw new McptestError(
      "usage",
      `The note ${found.path} is given without its \`uid\`.`,
      "Give the whole item.",
    );
  }

  protected on<T>(access: Access, work: (items: Items, stage: Stage) => Promise<T>): Promise<T> {
    return this.turns.run(access, async () => {
      const stage = this.turns.stageOf(this.whose);
      return work(await import("./items/index.js"), stage);
    });
  }
}
