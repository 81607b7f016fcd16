import { createHmac, randomBytes, randomUUID, timingSafeEqual } from "node:crypto";
import type { User } from "./records.js";
import type { Store } from "./store.js";
import { purge } from "./tree.js";

/** A fast hash, since every request pays for it and the passwords are random ones that guard test data. */
function digest(salt: string, password: string): Buffer {
  return createHmac("sha256", salt).update(password).digest();
}

export function hashPassword(password: string): User["password"] {
  const salt = randomBytes(16).toString("hex");
  return { salt, hash: digest(salt, password).toString("hex") };
}

function hasPassword({ password: stored }: User, password: string): boolean {
  if (!stored || password === "") return false;
  return timingSafeEqual(digest(stored.salt, password), Buffer.from(stored.hash, "hex"));
}

export function ensureAdmin(store: Store, password: string): void {
  const admin = store.users.all().find((user) => user.isAdmin) ?? {
    id: randomUUID(),
    name: "admin",
    displayName: "Admin",
    mail: "admin@example.org",
    surname: "Admin",
    enabled: true,
    isAdmin: true,
  };
  // Writing nothing lets the stand-in start on a full disk.
  if (admin.enabled && hasPassword(admin, password)) return;
  store.transaction(() => store.users.put({ ...admin, enabled: true, password: hashPassword(password) }));
}

export function logIn(store: Store, name: string, password: string): User | undefined {
  const user = store.userNamed(name);
  return user?.enabled && hasPassword(user, password) ? withDrive(store, user) : undefined;
}

/** The first login creates the personal drive. */
export function withDrive(store: Store, user: User): User {
  if (!store.items.get(user.id)) {
    const root = { id: user.id, owner: user.id, name: user.displayName, isFolder: true, size: 0 };
    store.transaction(() => store.items.put({ ...root, modified: store.now() }));
  }
  return user;
}

export function removeUser(store: Store, user: User): void {
  const root = store.items.get(user.id);
  for (const item of [...(root ? [root] : []), ...store.trashOf(user.id)]) purge(store, item);
  for (const invitation of store.invitationsFor(user.id)) store.invitations.delete(invitation);
  store.users.delete(user);
}
