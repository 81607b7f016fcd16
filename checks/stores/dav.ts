import { posix } from "node:path";
import type { Store, Stored } from "../../core/engine/store.js";
import type { Item } from "../../core/manifest/schema.js";
import { messageOf } from "../../core/support/errors.js";
import { encodePath } from "../../core/support/paths.js";
import type { Values } from "../mapping/placeholders.js";
import { SUBJECTS, folderOf } from "../mapping/subjects.js";
import { unfold } from "../text.js";
import {
  ANYWHERE,
  BackendAdapter,
  etagValues,
  type Fields,
  type Found,
  type StoreAdapter,
} from "./adapter.js";
import { fieldsOf, type DavSubject } from "./dav-fields.js";
import { renderDav } from "./render.js";

/** Events, tasks or contacts. Drafts go to the collection that the connection names. */
export class DavAdapter extends BackendAdapter implements StoreAdapter {
  readonly label: string;
  private readonly collection: string;

  constructor(
    open: () => Promise<Store>,
    private readonly subject: DavSubject,
    private readonly collectionUrl: string,
    private readonly seeded: readonly string[],
  ) {
    super(open);
    this.collection = posix.basename(collectionUrl);
    this.label = `${this.collection} in Radicale`;
  }

  async addressOf(item: Item, live: boolean): Promise<Values> {
    const { kind, path } = item;
    const listed = live ? await (await this.store()).list(kind, folderOf(path)) : [];
    return this.address(
      listed.find((one) => one.path === path) ?? item,
      "uid" in item ? item.uid : undefined,
    );
  }

  async plant(marker: string, fields: Fields): Promise<void> {
    await this.put(this.collection, marker, await renderDav(this.subject, marker, fields));
  }

  /** From the server's own text, so that it gets no time zone that it does not have already. */
  async copy(item: Item, marker: string): Promise<void> {
    const text = unfold((await this.fetch(item)).toString())
      .replace(/^UID[;:].*/gm, `UID:${marker}`)
      .replaceAll(item.marker ?? marker, marker);
    const isNamedByUid = "uid" in item && posix.parse(item.path).name === item.uid;
    await this.put(folderOf(item.path), isNamedByUid ? marker : `not-the-uid-${marker}`, Buffer.from(text));
  }

  async find(marker: string, place = this.collection): Promise<Found[]> {
    const listed = await (
      await this.store()
    ).list(SUBJECTS[this.subject].kind, place === ANYWHERE ? undefined : place);
    return listed.flatMap((stored) => {
      const text = stored.bytes?.toString() ?? "";
      if (!unfold(text).includes(marker)) return [];
      const fields = this.parse(text);
      return [{ path: stored.path, address: this.address(stored, fields.uid), fields }];
    });
  }

  /** A collection that a connector has made lacks our mark, and is left to the reset. */
  override async remove(found: Found): Promise<void> {
    if ([this.collection, ...this.seeded].includes(folderOf(found.path))) await super.remove(found);
  }

  /** What a connector has damaged is a finding about it, and no error of ours. */
  private parse(text: string): Fields {
    try {
      return fieldsOf(this.subject, text);
    } catch (error) {
      return { unreadable: messageOf(error) };
    }
  }

  private async put(collection: string, name: string, bytes: Buffer): Promise<void> {
    const { kind } = SUBJECTS[this.subject];
    const path = `${collection}/${name}${kind === "contact" ? ".vcf" : ".ics"}`;
    await (await this.store()).put({ kind, path }, bytes);
  }

  private address({ path, etag }: Stored, uid: string | undefined): Values {
    const url = new URL(`../${encodePath(path)}`, this.collectionUrl);
    return {
      "item.id": uid,
      "item.uid": uid,
      "item.name": posix.basename(path),
      "item.path": url.pathname,
      "item.url": url.href,
      ...etagValues(etag),
    };
  }
}
