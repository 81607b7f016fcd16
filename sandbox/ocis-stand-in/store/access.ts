import type { Invitation, Item, User } from "./records.js";
import type { Store } from "./store.js";
import { lineage } from "./tree.js";

export type Access = "owner" | "editor" | "viewer";

export interface Mount {
  readonly invitation: Invitation;
  readonly name: string;
  readonly item: Item;
}

/** Undefined for an item in the trash, and for another user's item that is not shared. The admin is no exception. */
export function accessTo(store: Store, user: User, item: Item): Access | undefined {
  const items = lineage(store, item);
  if (items.at(-1)?.trashed) return undefined;
  if (item.owner === user.id) return "owner";
  const invitations = items
    .flatMap(({ id }) => store.invitationsTo(id))
    .filter(({ receiver }) => receiver === user.id);
  if (invitations.length === 0) return undefined;
  return invitations.some(({ canWrite }) => canWrite) ? "editor" : "viewer";
}

export function visibleItem(store: Store, user: User, id: string): Item | undefined {
  const item = store.items.get(id);
  return item && accessTo(store, user, item) ? item : undefined;
}

/** What the user's Shares folder holds. */
export function mountsOf(store: Store, user: User): Mount[] {
  return store.invitationsFor(user.id).flatMap((invitation) => {
    const item = visibleItem(store, user, invitation.item);
    return item && invitation.mountName !== undefined
      ? [{ invitation, name: invitation.mountName, item }]
      : [];
  });
}
