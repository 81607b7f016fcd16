import type { Item } from "../../core/manifest/schema.js";
import type { Values } from "../placeholders.js";

/** An item's content. Fields that an operation can set are named like its placeholders. */
export type Fields = Readonly<Record<string, string>>;

export interface Stored {
  /** The placeholders that name it. */
  readonly address: Values;
  readonly fields: Fields;
}

/** One kind of item in the test account, reached without the connector. */
export interface Store {
  /** What reports call the place. */
  readonly label: string;
  /** The placeholders that name a seeded item. With `live`, also those that only the backend knows. */
  addressOf(item: Item, live: boolean): Promise<Values>;
  /** Reads a seeded item as a client would. */
  fetch(item: Item): Promise<unknown>;
  /** Makes a new item, and never overwrites one. */
  plant(marker: string, fields: Fields): Promise<void>;
  /** Makes a new item like a seeded one, with another marker. */
  copy?(item: Item, marker: string): Promise<void>;
  /** The items that hold the marker. */
  find(marker: string): Promise<Stored[]>;
  remove(stored: Stored): Promise<void>;
  /** Clears what removed items leave behind, such as a folder and the trash. By default, that of all scratch items. */
  sweep?(marker?: string): Promise<void>;
  /** Paths with `..` that lead to a file of ours with this marker, but only by leaving the home. */
  escapesTo?(marker: string): Promise<string[]>;
}
