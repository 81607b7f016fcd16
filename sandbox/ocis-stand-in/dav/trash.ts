import { escapeXml } from "../../../core/support/xml.js";
import { type Call, notImplemented, type Reply } from "../http.js";
import { dateOf, itemById } from "../ids.js";
import type { Item } from "../store/records.js";
import { descend, lineage, pathOf, purge } from "../store/tree.js";
import type { Address } from "./address.js";
import { numericZoneDate } from "./download.js";
import { isCaller } from "./locate.js";
import { kindProperties } from "./properties.js";
import { hrefOf, readQuestion } from "./propfind.js";
import { moveToDestination } from "./transfer.js";
import { multistatus, notFound, type Properties, response } from "./xml.js";

/** oCIS reports the size of the folder's entry on its disk, not that of the files inside. */
const FOLDER_SIZE = 4096;

const FOLDER_PROPERTIES = [
  "d:resourcetype",
  "oc:trashbin-original-filename",
  "oc:trashbin-original-location",
  "oc:trashbin-delete-datetime",
  "d:getcontentlength",
];

export async function listTrash(call: Call, address: Address): Promise<Reply> {
  const { store, names } = call;
  const { withChildren, asked } = await readQuestion(call);
  const describe = (path: readonly string[], item: Item): string => {
    const properties = trashProperties(call, item);
    const present = Object.keys(properties).filter((name) => properties[name] !== undefined);
    return response(hrefOf(path, item.isFolder), properties, asked ?? present);
  };
  const item = trashedItem(call, address);
  if (item && !(withChildren && item.isFolder)) return multistatus([describe(names, item)]);
  const children = item ? store.childrenOf(item.id) : store.trashOf(call.user.id);
  return multistatus([
    response(hrefOf(names, true), { "d:resourcetype": "<d:collection/>" }, FOLDER_PROPERTIES),
    ...(withChildren ? children : []).map((child) =>
      describe([...names, item ? child.name : child.id], child),
    ),
  ]);
}

export function restoreFromTrash(call: Call, address: Address): Reply {
  const item = trashedItem(call, address);
  if (!item) throw notImplemented("restoring the whole trash");
  return moveToDestination(call, address, item);
}

export function purgeTrash(call: Call, address: Address): Reply {
  const { store, user } = call;
  const item = trashedItem(call, address);
  store.transaction(() => {
    for (const doomed of item ? [item] : store.trashOf(user.id)) purge(store, doomed);
  });
  return { status: 204 };
}

/** The path is the id of a deleted item and then names below it. Undefined stands for the trash itself. */
function trashedItem(call: Call, { endpoint, subject, path: [key, ...names] }: Address): Item | undefined {
  const { store, user } = call;
  const isOwn =
    endpoint === "trash" ? itemById(store, user, subject ?? "")?.id === user.id : isCaller(call, subject);
  if (!isOwn) throw notFound();
  if (key === undefined) return undefined;
  const top = store.items.get(key);
  const item = top?.trashed && top.owner === user.id ? descend(store, top, names) : undefined;
  if (!item) throw notFound();
  return item;
}

function trashProperties({ store }: Call, item: Item): Properties {
  const deleted = lineage(store, item).at(-1)?.trashed?.at ?? 0;
  return {
    "oc:trashbin-original-filename": escapeXml(item.name),
    "oc:trashbin-original-location": escapeXml(pathOf(store, item)),
    "oc:trashbin-delete-timestamp": String(Math.floor(dateOf(deleted).getTime() / 1000)),
    "oc:trashbin-delete-datetime": numericZoneDate(deleted),
    ...kindProperties(item),
    "oc:size": item.isFolder ? String(FOLDER_SIZE) : undefined,
    "oc:spaceid": item.owner,
  };
}
