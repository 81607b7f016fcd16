import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { type Call, json, notImplemented, type Reply } from "../http.js";
import {
  dateOf,
  driveIdOf,
  etagOf,
  fileIdOf,
  itemById,
  parseId,
  SHARES_DRIVE_ID,
  SHARES_ID,
  STORAGE_ID,
} from "../ids.js";
import { mediaTypeOf } from "../media-type.js";
import { visibleItem } from "../store/access.js";
import type { Invitation, Item, Link } from "../store/records.js";
import { pathOf, propagate } from "../store/tree.js";
import { graphError, readJson } from "./json.js";

/** The ids are the same on every oCIS. */
const ROLES = new Map([
  ["b1e2218d-eef8-4d4c-b82d-0f1a1b48f3b5", { canWrite: false, fits: () => true }],
  ["fb6c3e19-e378-47e5-b277-9732f9de6e21", { canWrite: true, fits: (item: Item) => item.isFolder }],
  ["2d00ce52-1fc2-4dbc-8b95-a73b73395f5a", { canWrite: true, fits: (item: Item) => !item.isFolder }],
]);

const INVITATION = {
  recipients: [{ objectId: "string", "@libre.graph.recipient.type": "string" }],
  roles: ["string"],
  expirationDateTime: "unsupported",
  "@libre.graph.permissions.actions": "unsupported",
} as const;

const LINK = {
  type: "string",
  password: "string",
  displayName: "string",
  expirationDateTime: "unsupported",
  "@libre.graph.quickLink": "unsupported",
} as const;

/** oCIS's default policy: eight characters, with both cases, a digit and a special character. */
const LINK_PASSWORD_RULES = [/.{8}/, /[a-z]/, /[A-Z]/, /\d/, /[^a-zA-Z\d]/];

export async function invite(call: Call, ids: string[]): Promise<Reply> {
  const { store } = call;
  const { recipients = [], roles = [] } = await readJson(call, INVITATION);
  const item = ownItem(call, ids);
  const [[recipient], [role]] = [recipients, roles];
  if (!recipient || !role || recipients.length > 1 || roles.length > 1) {
    throw graphError(400, "an invitation needs one recipient and one role");
  }
  if ((recipient["@libre.graph.recipient.type"] ?? "user") !== "user") throw notImplemented("groups");
  const rights = ROLES.get(role);
  if (!rights) throw notImplemented("roles other than viewer, editor and file editor");
  if (!rights.fits(item)) throw graphError(400, "role not applicable to this resource");
  const receiver = store.users.get(recipient.objectId ?? "");
  if (!receiver || receiver.id === item.owner)
    throw graphError(400, "the recipient must be another user's id");
  if (store.invitationsTo(item.id).some((other) => other.receiver === receiver.id)) {
    throw graphError(409, `error creating share: error: already exists: ${grantOf(call, item, receiver.id)}`);
  }
  const invitation = store.transaction(() => {
    propagate(store, item);
    return store.invitations.put({
      id: `${STORAGE_ID}:${item.owner}:${randomUUID()}`,
      item: item.id,
      created: store.now(),
      receiver: receiver.id,
      role,
      canWrite: rights.canWrite,
      mountName: freeMountName(item.name, store.invitationsFor(receiver.id)),
    });
  });
  return json(200, { value: [describeInvitation(call, invitation)] });
}

/** Unlike an invitation, a link moves no ETag. */
export async function createLink(call: Call, ids: string[]): Promise<Reply> {
  const { store } = call;
  const { type = "", password = "", displayName = "" } = await readJson(call, LINK);
  const item = ownItem(call, ids);
  if (type === "internal") throw notImplemented("internal links");
  if (!["view", "edit", ...(item.isFolder ? ["upload", "createOnly"] : [])].includes(type)) {
    throw graphError(400, "invalid link type");
  }
  if (!LINK_PASSWORD_RULES.every((rule) => rule.test(password))) {
    throw graphError(400, "a link needs a password that meets the password policy");
  }
  const link = { id: randomUUID(), item: item.id, created: store.now(), type, displayName };
  return json(
    200,
    describeLink(
      call,
      store.transaction(() => store.links.put(link)),
    ),
  );
}

export function listPermissions(call: Call, ids: string[]): Reply {
  return json(200, { value: permissionsOf(call, ownItem(call, ids)) });
}

export function removePermission(call: Call, ids: string[]): Reply {
  const { store } = call;
  const item = ownItem(call, ids);
  const [, , id = ""] = ids;
  const table = store.links.get(id) ? store.links : store.invitations;
  if (table.get(id)?.item !== item.id) throw graphError(404, "not found");
  store.transaction(() => {
    table.delete({ id });
    if (table === store.invitations) propagate(store, item);
  });
  return { status: 204 };
}

export function sharedByMe(call: Call): Reply {
  const { store, user } = call;
  const shared = new Set([...store.invitations.all(), ...store.links.all()].map(({ item }) => item));
  const value = [...shared]
    .flatMap((id) => visibleItem(store, user, id) ?? [])
    .filter(({ owner }) => owner === user.id)
    .map((item) => ({
      ...describeItem(item),
      parentReference: {
        driveId: driveIdOf(item),
        driveType: "personal",
        id: `${driveIdOf(item)}!${item.parent ?? ""}`,
        name: posix.basename(posix.dirname(`/${pathOf(store, item)}`)) || "/",
        path: posix.dirname(`/${pathOf(store, item)}`),
      },
      permissions: permissionsOf(call, item),
    }));
  return json(200, { value });
}

export function sharedWithMe(call: Call): Reply {
  const value = call.store.invitationsFor(call.user.id).flatMap((invitation) => {
    const item = visibleItem(call.store, call.user, invitation.item);
    if (!item) return [];
    const createdBy = identityOf(call, item.owner);
    return {
      ...describeItem(item),
      "@UI.Hidden": false,
      "@client.synchronize": invitation.mountName !== undefined,
      createdBy,
      id: `${SHARES_DRIVE_ID}!${invitation.id}`,
      name: invitation.mountName ?? item.name,
      parentReference: {
        driveId: SHARES_DRIVE_ID,
        driveType: "virtual",
        id: `${SHARES_DRIVE_ID}!${SHARES_ID}`,
      },
      remoteItem: {
        ...describeItem(item),
        createdBy,
        parentReference: { driveId: `${driveIdOf(item)}!${item.owner}`, driveType: "personal" },
        permissions: [describeInvitation(call, invitation)],
      },
    };
  });
  return json(200, { value });
}

function ownItem({ store, user }: Call, [driveId = "", itemId = ""]: string[]): Item {
  if (parseId(driveId).space !== parseId(itemId).space)
    throw graphError(404, "driveID and itemID do not match");
  const item = itemById(store, user, itemId);
  if (!item) throw graphError(404, "not found");
  if (item.owner !== user.id) throw graphError(403, "only the owner may share an item");
  if (item.parent === undefined) throw graphError(400, "a personal drive cannot be shared");
  return item;
}

function grantOf({ origin }: Call, { id, owner }: Item, receiver: string): string {
  const resource = `resource_id:{storage_id:"${STORAGE_ID}" opaque_id:"${id}" space_id:"${owner}"}`;
  return `${resource} grantee:{type:GRANTEE_TYPE_USER user_id:{idp:"${origin}" opaque_id:"${receiver}" type:USER_TYPE_PRIMARY}}`;
}

function freeMountName(name: string, received: readonly Invitation[]): string {
  const { name: stem, ext } = posix.parse(name);
  const taken = new Set(received.map(({ mountName }) => mountName));
  let candidate = name;
  for (let count = 1; taken.has(candidate); count++) candidate = `${stem} (${count})${ext}`;
  return candidate;
}

function permissionsOf(call: Call, { id }: Item): object[] {
  return [
    ...call.store.invitationsTo(id).map((invitation) => describeInvitation(call, invitation)),
    ...call.store.linksTo(id).map((link) => describeLink(call, link)),
  ];
}

function describeItem(item: Item): object {
  return {
    eTag: etagOf(item),
    id: fileIdOf(item),
    lastModifiedDateTime: dateOf(item.modified),
    name: item.name,
    size: item.size,
    ...(item.isFolder ? { folder: {} } : { file: { mimeType: mediaTypeOf(item) } }),
  };
}

function describeInvitation(call: Call, { id, item, created, receiver, role }: Invitation): object {
  const invitation = { invitedBy: identityOf(call, call.store.items.get(item)?.owner ?? "") };
  return {
    id,
    createdDateTime: dateOf(created),
    grantedToV2: identityOf(call, receiver),
    invitation,
    roles: [role],
  };
}

function describeLink({ origin }: Call, { id, created, type, displayName }: Link): object {
  const link = {
    "@libre.graph.displayName": displayName,
    preventsDownload: false,
    type,
    webUrl: `${origin}/s/${id}`,
  };
  return { id, createdDateTime: dateOf(created), hasPassword: true, link };
}

function identityOf({ store }: Call, id: string): object {
  return { user: { "@libre.graph.userType": "Member", displayName: store.users.get(id)?.displayName, id } };
}
