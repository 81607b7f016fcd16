import { posix } from "node:path";
import { mapLimited } from "../../core/support/concurrency.js";
import type { HttpClient } from "../../core/support/http.js";
import type { Item } from "../../core/manifest/schema.js";
import { encodePath } from "../../core/support/paths.js";
import { propfind, textOf, type DavEntry } from "../../core/support/webdav.js";
import type { Values } from "../placeholders.js";
import { SCRATCH_FOLDER, fileAddress } from "./folder.js";
import type { Fields, Store, Stored } from "./store.js";

const FILE_ID = "{http://owncloud.org/ns}fileid";
const ETAG = "{DAV:}getetag";
const TRASHED_FROM = "{http://owncloud.org/ns}trashbin-original-location";
const AT_ONCE = 4;
/** Long ago, since an overwrite that keeps the mtime makes every later PUT fail in oCIS. */
const PLANTED_MTIME = "1767225600";

/** The files in the personal drive. */
export class DriveStore implements Store {
  readonly label: string;

  /**
   * @param http Its URL names the drive by its id, which leaves out what others have shared.
   * @param folder Where `find` looks.
   */
  constructor(
    private readonly http: HttpClient,
    private readonly trash: HttpClient,
    private readonly user: string,
    private readonly folder: string,
  ) {
    this.label = `the test user's drive in ${http.service.name}`;
  }

  async addressOf({ path }: Item, live: boolean): Promise<Values> {
    const listing = live ? await propfind(this.http, encodePath(path), 0, [FILE_ID, ETAG]) : undefined;
    return this.address(path, listing?.self);
  }

  async fetch({ path }: Pick<Item, "path">): Promise<Buffer> {
    return (await this.http.send({ method: "GET", path: encodePath(path), expect: [200], download: true }))
      .body;
  }

  async plant(_: string, { path = "", content = "" }: Fields): Promise<void> {
    const put = {
      method: "PUT",
      path: encodePath(path),
      headers: { "x-oc-mtime": PLANTED_MTIME },
      body: content,
    };
    if ((await this.http.send({ ...put, expect: [201, 204, 409] })).status !== 409) return;
    await this.http.send({ method: "MKCOL", path: SCRATCH_FOLDER, expect: [201, 405] });
    await this.http.send({ ...put, expect: [201, 204] });
  }

  async find(marker: string): Promise<Stored[]> {
    const { children = [] } = (await propfind(this.http, this.folder, 1, [FILE_ID, ETAG])) ?? {};
    const entries = children.filter(({ name }) => name.includes(marker));
    return mapLimited(entries, AT_ONCE, async (entry) => {
      const path = posix.join(this.folder, entry.name);
      const content = (await this.fetch({ path })).toString();
      return { address: this.address(path, entry), fields: { path, content } };
    });
  }

  async remove({ fields: { path = SCRATCH_FOLDER } }: Stored): Promise<void> {
    await this.http.send({ method: "DELETE", path: encodePath(path), expect: [204, 404] });
  }

  async sweep(marker = SCRATCH_FOLDER): Promise<void> {
    if (this.folder === SCRATCH_FOLDER) await this.remove({ address: {}, fields: { path: SCRATCH_FOLDER } });
    const { children = [] } = (await propfind(this.trash, "", 1, [TRASHED_FROM])) ?? {};
    for (const entry of children.filter((one) => textOf(one, TRASHED_FROM)?.includes(marker)))
      await this.trash.send({ method: "DELETE", path: encodePath(entry.name), expect: [204, 404] });
  }

  /** Out of the home and back into it, so that even a connector that follows them reads only our file. */
  async escapesTo(marker: string): Promise<string[]> {
    const path = `${SCRATCH_FOLDER}/${marker.slice(0, 8)}.txt`;
    await this.plant(marker, { path, content: marker });
    const drive = decodeURIComponent(posix.basename(this.http.service.url));
    const ways = [this.user, drive, "webdav"].map((home) => `../${home}/${path}`);
    // Where a connector doubles the slash after the home's URL, the first `..` only undoes that.
    return [...ways, ...ways.map((way) => `../${way}`)];
  }

  private address(path: string, entry?: DavEntry): Values {
    const id = entry && textOf(entry, FILE_ID);
    return {
      ...fileAddress(path),
      "item.id": id,
      "item.uid": id,
      "item.url": this.http.urlOf(encodePath(path)),
      "item.etag": entry && textOf(entry, ETAG),
    };
  }
}
