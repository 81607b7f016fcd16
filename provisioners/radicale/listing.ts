// To give a collection's ETag, Radicale reads every item in it. Where the server is ours, a stat of each file
// shows much sooner that the recorded ETag still holds.
import { join } from "node:path";
import { mapLimited } from "../../core/support/concurrency.js";
import { entriesOf } from "../../core/support/folder-tree.js";
import { sha256 } from "../../core/support/hash.js";
import type { Evidence } from "./evidence.js";
import type { LiveCollection } from "./home.js";
import type { Access } from "./job.js";

export interface ListedCollection extends LiveCollection {
  /** The digest of its files. It is taken before the ETag, so a write in between shows the next time. */
  readonly files?: string;
}

export async function listCollections(
  { home, folder }: Access,
  recorded: Evidence | undefined,
): Promise<ListedCollection[]> {
  if (folder === undefined) return home.collections();
  const withEtag = async (listed: LiveCollection): Promise<ListedCollection[]> => {
    if (listed.shared) return [listed];
    const files = await digestOfFiles(join(folder, listed.name));
    const known = recorded?.collections[listed.name];
    const unchanged = known?.files === files ? known.settled : undefined;
    const etag = (unchanged ?? (await home.collection(listed.name)))?.etag;
    return etag === undefined ? [] : [{ ...listed, etag, files }];
  };
  // The listing comes first, since it waits for a write that is under way.
  return (await mapLimited(await home.collections({ withEtags: false }), 2, withEtag)).flat();
}

/** Of the items and the properties. A collection's only folder is Radicale's cache, which reading changes too. */
async function digestOfFiles(folder: string): Promise<string> {
  const files = (await entriesOf(folder)).filter(({ stats }) => !stats.isDirectory());
  return sha256(files.map(({ path, stats }) => `${path}/${stats.ino}/${stats.ctimeMs}`).join("/"));
}
