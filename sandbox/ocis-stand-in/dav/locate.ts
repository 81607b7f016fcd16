import { type Call, Refusal, refusal } from "../http.js";
import { itemById, parseId, SHARES_ID } from "../ids.js";
import { accessTo, type Mount, mountsOf } from "../store/access.js";
import type { Item } from "../store/records.js";
import { descend, parentOf, type Slot } from "../store/tree.js";
import type { Address } from "./address.js";
import { davError, notFound } from "./xml.js";

export const SHARES_FOLDER = "Shares";
const MAX_NAME_BYTES = 255;

/** What an address leads to at this moment. It is stale after any `await`. */
export interface Place {
  readonly item?: Item;
  /** Where the item is or would be. Absent for a root, and where the folder above is missing. */
  readonly slot?: Slot;
  /** Set for the virtual folder that holds what others share. */
  readonly isShares?: boolean;
  /** Set for a name directly inside that folder, where nothing can be created. */
  readonly isInShares?: boolean;
  readonly mount?: Mount;
}

export function locate(call: Call, { endpoint, subject, path }: Address): Place {
  const { store, user } = call;
  if (endpoint === "home") {
    if (!isCaller(call, subject)) throw notFound();
    if (path[0] === SHARES_FOLDER) return inShares(call, path.slice(1));
    return below(call, store.items.get(user.id), path);
  }
  const { space, item } = parseId(subject ?? "");
  if (space !== SHARES_ID) {
    const start = itemById(store, user, subject ?? "");
    if (!start && call.method === "GET") throw refusal(404);
    return below(call, start, path);
  }
  if (item === SHARES_ID) return inShares(call, path);
  const mount = mountsOf(store, user).find(({ invitation }) => invitation.id === item);
  if (!mount) throw notFound();
  return inShares(call, [mount.name, ...path]);
}

export function isCaller({ store, user }: Call, subject: string | undefined): boolean {
  return subject === undefined || subject === user.id || store.userNamed(subject)?.id === user.id;
}

function inShares(call: Call, [name, ...path]: readonly string[]): Place {
  if (name === undefined) return { isShares: true };
  const mount = mountsOf(call.store, call.user).find((candidate) => candidate.name === name);
  if (path.length === 0) return { item: mount?.item, mount, isInShares: true };
  return mount ? below(call, mount.item, path) : {};
}

function below({ store }: Call, start: Item | undefined, path: readonly string[]): Place {
  if (!start) throw notFound();
  const name = path.at(-1);
  const folder = name === undefined ? parentOf(store, start) : descend(store, start, path.slice(0, -1));
  const slot = folder?.isFolder ? { folder, name: name ?? start.name } : undefined;
  return { item: descend(store, start, path), slot };
}

export function existing({ item, isShares }: Place): Item {
  if (isShares) throw forbidden();
  if (!item) throw notFound();
  return item;
}

export function requireWrite(call: Call, item: Item): void {
  const access = accessTo(call.store, call.user, item);
  if (access !== "owner" && access !== "editor") throw forbidden(call);
}

/** The slot of a place whose folder the caller may change. */
export function writableSlot(call: Call, place: Place, whenNoFolder = (): Refusal => refusal(409)): Slot {
  if (place.isShares === true || place.isInShares) throw forbidden();
  if (!place.slot) throw whenNoFolder();
  requireWrite(call, place.slot.folder);
  return place.slot;
}

/** Those that OpenCloud's posix driver keeps for itself. */
export function refuseReservedName({ path }: Address): void {
  if (/\.[fm]lock$|^\.(Trash|oc-nodes|oc-tmp)$/.test(path.join("/"))) throw forbidden();
}

export function validateName(address: Address): void {
  refuseReservedName(address);
  const name = address.path.at(-1);
  if (name === undefined) return;
  const invalid = (rule: string): Refusal => davError(400, `name validation failed: ${rule}`);
  const character = /[\f\r\n\\]/.exec(name)?.[0];
  if (name.trim() === "") throw invalid("must not be empty");
  if (character) throw invalid(`must not contain ${character}`);
  if (isTooLong(name)) throw invalid(`must be shorter than ${MAX_NAME_BYTES}`);
}

export function isTooLong(name: string): boolean {
  return Buffer.byteLength(name) > MAX_NAME_BYTES;
}

function forbidden(call?: Call): Refusal {
  return davError(403, call?.method === "DELETE" ? "" : "permission denied");
}
