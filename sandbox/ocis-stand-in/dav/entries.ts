import type { Call, Reply } from "../http.js";
import { createFolder, moveToTrash } from "../store/tree.js";
import type { Address } from "./address.js";
import { existing, isTooLong, locate, refuseReservedName, validateName, writableSlot } from "./locate.js";
import { requireUnlocked } from "./locks.js";
import { davError } from "./xml.js";

export function makeFolder(call: Call, address: Address): Reply {
  // By a drive's id, oCIS checks no folder name, and only its disk sets a limit.
  if (address.endpoint !== "space") validateName(address);
  else if (isTooLong(address.path.at(-1) ?? "")) throw davError(500, "internal error: file name too long");
  refuseReservedName(address);
  const place = locate(call, address);
  if (place.item ?? place.isShares) throw davError(405, "The resource you tried to create already exists");
  const slot = writableSlot(call, place, () => {
    return davError(409, `create container: error: precondition failed: ${address.path.at(-2) ?? ""}`);
  });
  call.store.transaction(() => createFolder(call.store, slot));
  return { status: 201 };
}

/** Deleting a share itself only declines it. Deleting something inside it takes that away from its owner. */
export function remove(call: Call, address: Address): Reply {
  const { store } = call;
  const place = locate(call, address);
  const item = existing(place);
  store.transaction(() => {
    if (place.mount) {
      store.invitations.put({ ...place.mount.invitation, mountName: undefined });
    } else {
      writableSlot(call, place, () => davError(405, "deleting spaces via dav is not allowed"));
      requireUnlocked(call, item);
      moveToTrash(store, item);
    }
  });
  return { status: 204 };
}
