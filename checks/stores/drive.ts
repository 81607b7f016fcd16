import { posix } from "node:path";
import type { Store, Stored } from "../../core/engine/store.js";
import type { Item } from "../../core/manifest/schema.js";
import { mapLimited } from "../../core/support/concurrency.js";
import { encodePath } from "../../core/support/paths.js";
import type { Values } from "../mapping/placeholders.js";
import { folderOf } from "../mapping/subjects.js";
import { BackendAdapter, etagValues, type Fields, type Found, type StoreAdapter } from "./adapter.js";
import { SCRATCH_FOLDER, fileAddress } from "./folder.js";

const AT_ONCE = 4;
/** Long ago, since a connector's overwrite that kept the mtime would make every later PUT fail in oCIS. */
const PLANTED_TIME = "2026-01-01T00:00:00Z";

interface Drive {
  readonly server: string;
  readonly user: string;
  readonly webdavUrl: string;
  /** Where `find` looks. */
  readonly folder: string;
}

/** The files in the personal drive. */
export class DriveAdapter extends BackendAdapter implements StoreAdapter {
  readonly label: string;

  constructor(
    open: () => Promise<Store>,
    private readonly drive: Drive,
  ) {
    super(open);
    this.label = `the test user's drive in ${drive.server}`;
  }

  async addressOf({ kind, path }: Item, live: boolean): Promise<Values> {
    const listed = live ? await (await this.store()).list(kind, folderOf(path)) : [];
    return this.address(listed.find((one) => one.path === path) ?? { kind, path });
  }

  async plant(_: string, { path = "", content = "" }: Fields): Promise<void> {
    await (await this.store()).put({ kind: "file", path, modified: PLANTED_TIME }, Buffer.from(content));
  }

  async find(marker: string): Promise<Found[]> {
    const store = await this.store();
    const files = (await store.list("file", this.drive.folder)).filter(({ path }) => path.includes(marker));
    return mapLimited(files, AT_ONCE, async (file) => {
      const { path } = file;
      return {
        path,
        address: this.address(file),
        fields: { path, content: (await store.read(path)).toString() },
      };
    });
  }

  override async sweep(marker = SCRATCH_FOLDER): Promise<void> {
    const store = await this.store();
    if (this.drive.folder === SCRATCH_FOLDER) await store.remove(SCRATCH_FOLDER);
    await store.purge?.((path) => path.includes(marker));
  }

  /** Out of the home and back into it, so that even a connector that follows them reads only our file. */
  async escapesTo(marker: string): Promise<string[]> {
    const path = `${SCRATCH_FOLDER}/${marker.slice(0, 8)}.txt`;
    await this.plant(marker, { path, content: marker });
    const id = decodeURIComponent(posix.basename(this.drive.webdavUrl));
    const ways = [this.drive.user, id, "webdav"].map((home) => `../${home}/${path}`);
    // Where a connector doubles the slash after the home's URL, the first `..` only undoes that.
    return [...ways, ...ways.map((way) => `../${way}`)];
  }

  private address({ path, etag, properties }: Stored): Values {
    return {
      ...fileAddress(path),
      "item.id": properties?.fileid,
      "item.uid": properties?.fileid,
      "item.url": this.drive.webdavUrl + encodePath(path),
      ...etagValues(etag),
    };
  }
}
