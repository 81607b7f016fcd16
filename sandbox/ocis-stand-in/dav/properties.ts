import { escapeXml } from "../../../core/support/xml.js";
import type { Call } from "../http.js";
import {
  dateOf,
  driveIdOf,
  EMPTY_SHARES_ETAG,
  etagOf,
  fileIdOf,
  newestOf,
  SHARES_DRIVE_ID,
  SHARES_ID,
} from "../ids.js";
import { mediaTypeOf } from "../media-type.js";
import { type Access, accessTo } from "../store/access.js";
import type { Checksums, Instant, Item } from "../store/records.js";
import { SHARES_FOLDER } from "./locate.js";
import { describeLock } from "./locks.js";
import { element, type Properties } from "./xml.js";

const PERMISSIONS: Record<Access, { file: string; folder: string }> = {
  owner: { file: "RDNVWZP", folder: "RDNVCKZP" },
  editor: { file: "DNVW", folder: "DNVCK" },
  viewer: { file: "", folder: "" },
};

const SHARE_TYPES = { user: "0", link: "3" };
const UNKNOWN_QUOTA = "-2";

/** Each user has favourites of their own, also among shared items. */
export function favoriteKey({ user }: Call): string {
  return `favorite of ${user.id}`;
}

export function kindProperties({ isFolder, size }: Pick<Item, "isFolder" | "size">): Properties {
  return {
    "d:resourcetype": isFolder ? "<d:collection/>" : "",
    "d:getcontentlength": isFolder ? undefined : String(size),
    "oc:size": String(size),
  };
}

export function timeProperties(stamp: { id: string; modified: Instant }): Properties {
  return { "d:getetag": etagOf(stamp), "d:getlastmodified": dateOf(stamp.modified).toUTCString() };
}

export function itemProperties(call: Call, item: Item, name = item.name): Properties {
  const { store, user, origin } = call;
  const access = accessTo(store, user, item) ?? "viewer";
  const isOwn = access === "owner";
  const isShare = store.invitationsTo(item.id).some(({ receiver }) => receiver === user.id);
  const custom = Object.entries(item.properties ?? {}).filter(([key]) => key.startsWith("{"));
  return {
    ...Object.fromEntries(custom.map(([key, value]) => [key, escapeXml(value)])),
    ...kindProperties(item),
    ...timeProperties(item),
    "d:displayname": escapeXml(name),
    "d:getcontenttype": item.isFolder ? undefined : mediaTypeOf(item),
    "d:quota-used-bytes": item.isFolder ? String(item.size) : undefined,
    "d:quota-available-bytes": item.isFolder ? UNKNOWN_QUOTA : undefined,
    "d:lockdiscovery": describeLock(call, item),
    "oc:id": fileIdOf(item),
    "oc:fileid": fileIdOf(item),
    "oc:spaceid": driveIdOf(item),
    "oc:file-parent": item.parent && `${driveIdOf(item)}!${item.parent}`,
    "oc:name": escapeXml(name),
    "oc:permissions": (isShare ? "S" : "") + PERMISSIONS[access][item.isFolder ? "folder" : "file"],
    "oc:checksums": item.checksums && checksumElement(item.checksums),
    "oc:share-types": shareTypes(call, item),
    "oc:owner-id": isOwn ? escapeXml(user.name) : undefined,
    "oc:owner-display-name": isOwn ? escapeXml(user.displayName) : undefined,
    "oc:privatelink": `${origin}/f/${fileIdOf(item)}`,
    "oc:favorite": item.properties?.[favoriteKey(call)] ?? "0",
    "oc:tags": "",
  };
}

/** The root as `/dav/files/NAME` shows it: with a shorter id, no custom properties, and the shares counted in. */
export function homeProperties(call: Call, root: Item, shared: readonly Item[]): Properties {
  const id = `${root.owner}!${root.id}`;
  return {
    ...itemProperties(call, { ...root, size: sizeOf([root, ...shared]), properties: undefined }),
    ...timeProperties(newestOf([root, ...shared]) ?? root),
    "oc:id": id,
    "oc:fileid": id,
  };
}

export function sharesProperties(shared: readonly Item[]): Properties {
  const newest = newestOf(shared);
  return {
    ...kindProperties({ isFolder: true, size: sizeOf(shared) }),
    ...(newest ? timeProperties(newest) : { "d:getetag": `"${EMPTY_SHARES_ETAG}"` }),
    "d:displayname": SHARES_FOLDER,
    "oc:id": `${SHARES_DRIVE_ID}!${SHARES_ID}`,
    "oc:fileid": `${SHARES_DRIVE_ID}!${SHARES_ID}`,
    "oc:spaceid": SHARES_DRIVE_ID,
    "oc:name": SHARES_FOLDER,
    "oc:permissions": "",
  };
}

function sizeOf(items: readonly Item[]): number {
  return items.reduce((sum, { size }) => sum + size, 0);
}

function checksumElement({ SHA1, MD5, ADLER32 }: Checksums): string {
  return element("oc:checksum", `SHA1:${SHA1} MD5:${MD5} ADLER32:${ADLER32}`);
}

function shareTypes({ store }: Call, { id }: Item): string | undefined {
  const types = [
    ...(store.invitationsTo(id).length > 0 ? [SHARE_TYPES.user] : []),
    ...(store.linksTo(id).length > 0 ? [SHARE_TYPES.link] : []),
  ];
  return types.length > 0 ? types.map((type) => element("oc:share-type", type)).join("") : undefined;
}
