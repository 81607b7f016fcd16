import { type Call, header, notImplemented, refusal, type Reply } from "../http.js";
import { fileIdOf } from "../ids.js";
import { mediaTypeOf } from "../media-type.js";
import type { Item } from "../store/records.js";
import type { Store } from "../store/store.js";
import * as tree from "../store/tree.js";
import { type Address, destinationOf } from "./address.js";
import { identityHeaders } from "./download.js";
import { existing, locate, validateName, writableSlot } from "./locate.js";
import { requireUnlocked } from "./locks.js";
import { writeFile } from "./upload.js";
import { davError } from "./xml.js";

export function move(call: Call, address: Address): Reply {
  const place = locate(call, address);
  const item = existing(place);
  if (place.mount) throw notImplemented("renaming a share");
  writableSlot(call, place, () => refusal(400));
  requireUnlocked(call, item, "move");
  return moveToDestination(call, address, item);
}

/** Also restores from the trash. What is in the way goes to the trash. */
export function moveToDestination(call: Call, source: Address, item: Item): Reply {
  const { store } = call;
  const { slot, occupant } = destinationFor(call, source, item);
  if (slot.folder.owner !== item.owner) throw davError(502, "cannot move across spaces");
  const moved = store.transaction(() => {
    if (occupant) tree.moveToTrash(store, occupant);
    return tree.move(store, item, slot);
  });
  return {
    status: occupant ? 204 : 201,
    headers: { ...identityHeaders(moved), "content-type": mediaTypeOf(moved) },
  };
}

export function copy(call: Call, address: Address): Reply {
  const { store } = call;
  const item = existing(locate(call, address));
  const depth = header(call, "depth")?.toLowerCase() ?? "infinity";
  if (item.parent === undefined || !["0", "1", "infinity"].includes(depth)) throw refusal(400);
  const { slot, occupant } = destinationFor(call, address, item);
  const duplicate = store.transaction(() => {
    if (occupant && !occupant.isFolder && !item.isFolder)
      return writeFile(store, occupant, item, store.now());
    if (occupant) tree.moveToTrash(store, occupant);
    return copyInto(store, item, slot, depth === "infinity");
  });
  return { status: occupant ? 204 : 201, headers: { "oc-fileid": fileIdOf(duplicate) } };
}

/** A copy has a new id and mtime, and none of the properties, versions or shares. */
function copyInto(store: Store, item: Item, slot: tree.Slot, withChildren: boolean): Item {
  if (!item.isFolder) return writeFile(store, slot, item, store.now());
  const folder = tree.createFolder(store, slot);
  for (const child of withChildren ? store.childrenOf(item.id) : []) {
    copyInto(store, child, { folder, name: child.name }, true);
  }
  return folder;
}

function destinationFor(
  call: Call,
  source: Address,
  item: Item,
): { slot: tree.Slot; occupant: Item | undefined } {
  const { store } = call;
  const address = destinationOf(call, source);
  validateName(address);
  const overwrite = header(call, "overwrite") ?? "T";
  if (overwrite !== "T" && overwrite !== "F") throw davError(400, "Overwrite must be T or F");
  const place = locate(call, address);
  const slot = writableSlot(call, place);
  const occupant = place.item;
  if (tree.contains(store, item, slot.folder) || (occupant && tree.contains(store, occupant, item))) {
    throw davError(409, "The source and the destination overlap");
  }
  if (occupant && overwrite === "F") throw davError(412, "The destination exists, and Overwrite is F");
  if (occupant) requireUnlocked(call, occupant);
  return { slot, occupant };
}
