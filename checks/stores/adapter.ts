import type { Store } from "../../core/engine/store.js";
import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../mapping/placeholders.js";

/** An item's content. Fields that an operation can set are named like its placeholders. */
export type Fields = Readonly<Record<string, string>>;

/** How the fields of a series' changed date begin, with the date that it replaces. */
export const OCCURRENCE = /^occurrence (\S+): /;
/** How the field with the parameters of one value begins, as in "parameters of tel +49 221 4710203". */
export const PARAMETERS = "parameters of ";
/** As a place to look in: every collection of the account's own. */
export const ANYWHERE = "*";

/** Some tools add the quotes themselves. */
export function etagValues(etag: string | undefined): Values {
  return { "item.etag": etag, "item.etag.bare": etag?.replace(/^(?:W\/)?"(.*)"$/, "$1") };
}

export interface Found {
  /** What its store calls it. */
  readonly path: string;
  /** The placeholders that name it. */
  readonly address: Values;
  readonly fields: Fields;
}

/** One kind of item in the test account, reached without the connector, in terms of markers and fields. */
export interface StoreAdapter {
  /** What reports call the place. */
  readonly label: string;
  /** The placeholders that name a seeded item. With `live`, also those that only the backend knows. */
  addressOf(item: Item, live: boolean): Promise<Values>;
  /** Reads a seeded item as a client would. */
  fetch(item: Item): Promise<Buffer>;
  /** Makes a new item. */
  plant(marker: string, fields: Fields): Promise<void>;
  /** Makes a new item like a seeded one and beside it, with another marker. */
  copy?(item: Item, marker: string): Promise<void>;
  /** The items that hold the marker. @param place In Radicale, another collection than the usual one. */
  find(marker: string, place?: string): Promise<Found[]>;
  remove(found: Found): Promise<void>;
  /** Clears what removed items leave behind, such as a folder and the trash. By default, that of all scratch items. */
  sweep?(marker?: string): Promise<void>;
  /** Paths with `..` that lead to a file of ours with this marker, but only by leaving the home. */
  escapesTo?(marker: string): Promise<string[]>;
}

/** A container that is there only while items are planted in it. */
export interface Makeshift {
  /** For one that the store does not make by itself. */
  make?(): Promise<void>;
  removeIfEmpty(store: Store): Promise<void>;
}

/** What the adapters over a backend's store share. */
export abstract class BackendAdapter {
  private opened?: Promise<Store>;

  /** @param open Its guards cost requests, so a check that needs only an address never calls it. */
  constructor(
    private readonly open: () => Promise<Store>,
    private readonly makeshift?: Makeshift,
  ) {}

  protected store(): Promise<Store> {
    return (this.opened ??= this.open());
  }

  /** The store, with a container to plant in. The store's guards come first. */
  protected async storeToPlantIn(): Promise<Store> {
    const store = await this.store();
    await this.makeshift?.make?.();
    return store;
  }

  async sweep(): Promise<void> {
    if (this.makeshift) await this.makeshift.removeIfEmpty(await this.store());
  }

  async fetch(item: Item): Promise<Buffer> {
    return (await this.store()).read(item.kind === "note" ? item.uid : item.path);
  }

  async remove({ path }: Found): Promise<void> {
    await (await this.store()).remove(path);
  }
}
