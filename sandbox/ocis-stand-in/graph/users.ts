import { randomUUID } from "node:crypto";
import { type Call, header, json, notImplemented, type Reply } from "../http.js";
import type { User } from "../store/records.js";
import { hashPassword, removeUser } from "../store/users.js";
import { graphError, invalidBody, type Parsed, readJson } from "./json.js";

const USER_NAME = /^[a-z_][\w.!#$%&'*+/=?^`{|}~-]*(@[a-z\d.-]+)?$/i;
const MAIL_ADDRESS = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d][a-z\d.-]*$/i;
const SHORTEST_SEARCH = 3;

const FIELDS = {
  onPremisesSamAccountName: "string",
  displayName: "string",
  givenName: "string",
  surname: "string",
  mail: "string",
  preferredLanguage: "string",
  accountEnabled: "boolean",
  passwordProfile: { password: "string", forceChangePasswordNextSignIn: "boolean" },
  id: "string",
  userType: "string",
  identities: "unsupported",
  appRoleAssignments: "unsupported",
} as const;

export function getMe({ user, origin }: Call): Reply {
  return json(200, {
    ...basicsOf(user),
    identities: [{ issuer: origin, issuerAssignedId: user.id }],
    mail: user.mail,
    preferredLanguage: user.preferredLanguage ?? "en",
  });
}

/** Open to every user, and without the mail address even for the admin. */
export function getUser(call: Call, [nameOrId = ""]: string[]): Reply {
  const user = findUser(call, nameOrId);
  return json(200, { ...describe(user), accountEnabled: user.enabled, mail: undefined });
}

export function listUsers({ store, user: caller, query }: Call): Reply {
  const search = (query.get("$search") ?? "").replace(/^"(.*)"$/, "$1").toLowerCase();
  if (!caller.isAdmin && search.length < SHORTEST_SEARCH) throw graphError(403, "search term too short");
  const value = store.users
    .all()
    .filter(({ name, displayName, mail }) =>
      [name, displayName, mail].some((text) => text?.toLowerCase().includes(search)),
    )
    .map((user) =>
      caller.isAdmin
        ? { ...describe(user), accountEnabled: user.enabled }
        : { displayName: user.displayName, id: user.id, userType: "Member" },
    );
  return json(200, { value });
}

export async function createUser(call: Call): Promise<Reply> {
  requireAdmin(call);
  const fields = await readJson(call, FIELDS);
  const { displayName, onPremisesSamAccountName: name } = fields;
  if (displayName === undefined) throw invalidBody("no value given for required property displayName");
  if (name === undefined) throw invalidBody("no value given for required property onPremisesSamAccountName");
  const blank = { id: randomUUID(), name, displayName, surname: name, enabled: true, isAdmin: false };
  return json(201, describe(save(call, blank, fields)));
}

export async function updateUser(call: Call, [nameOrId = ""]: string[]): Promise<Reply> {
  requireAdmin(call);
  const fields = await readJson(call, FIELDS);
  const user = findUser(call, nameOrId);
  if (Object.keys(fields).length === 0) return { status: 204 };
  if (user.isAdmin && (fields.onPremisesSamAccountName ?? user.name) !== user.name) {
    throw notImplemented("renaming the admin");
  }
  return json(200, describe(save(call, user, fields)));
}

export function deleteUser(call: Call, [nameOrId = ""]: string[]): Reply {
  requireAdmin(call);
  const user = findUser(call, nameOrId);
  if (user.id === call.user.id) throw graphError(403, "self deletion forbidden", "notAllowed");
  if (call.settings.softDeletion && !(user.isRetained && header(call, "prefer") === "purge")) {
    call.store.transaction(() => call.store.users.put({ ...user, enabled: false, isRetained: true }));
    return { status: 204 };
  }
  call.store.transaction(() => removeUser(call.store, user));
  // The journal has the name and the checksums of every file that the user ever had.
  call.store.compact();
  return { status: 204 };
}

export function findUser({ store }: Call, nameOrId: string): User {
  const user = store.users.get(nameOrId) ?? store.userNamed(nameOrId);
  if (!user) throw graphError(404, "not found");
  return user;
}

function requireAdmin({ user }: Call): void {
  if (!user.isAdmin) throw graphError(403, "Forbidden");
}

function save({ store }: Call, user: User, fields: Parsed<typeof FIELDS>): User {
  const { onPremisesSamAccountName: name = user.name, accountEnabled = user.enabled, ...rest } = fields;
  const { passwordProfile: { password } = {}, id, userType, ...profile } = rest;
  if (profile.displayName === "") throw graphError(400, "Empty displayname");
  if (!USER_NAME.test(name)) throw graphError(400, "Invalid username");
  if (profile.mail !== undefined && !MAIL_ADDRESS.test(profile.mail))
    throw graphError(400, "invalid email address");
  if (id !== undefined || userType !== undefined) throw graphError(400, "id and userType are read-only");
  if ((store.userNamed(name) ?? user).id !== user.id)
    throw graphError(409, "a user with that name already exists");
  const hashed = password ? hashPassword(password) : user.password;
  return store.transaction(() =>
    store.users.put({ ...user, ...profile, name, enabled: accountEnabled, password: hashed }),
  );
}

function basicsOf({ displayName, id, name }: User): object {
  return { displayName, id, onPremisesSamAccountName: name, userType: "Member" };
}

function describe(user: User): object {
  return { ...basicsOf(user), givenName: user.givenName, surname: user.surname, mail: user.mail };
}
