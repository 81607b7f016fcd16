import { type Call, json, notImplemented, type Reply } from "../http.js";
import {
  dateOf,
  driveIdOf,
  EMPTY_SHARES_ETAG,
  etagOf,
  fileIdOf,
  mountIdOf,
  newestOf,
  SHARES_DRIVE_ID,
} from "../ids.js";
import { type Mount, mountsOf } from "../store/access.js";
import type { User } from "../store/records.js";
import { graphError } from "./json.js";
import { findUser } from "./users.js";

/** What oCIS reports as the room left in a drive with no quota. */
const UNLIMITED = "9223372036854775807";

interface Drive {
  readonly id: string;
  readonly driveType: string;
  readonly [field: string]: unknown;
}

export function getMyDrive(call: Call): Reply {
  return getUserDrive(call, [call.user.id]);
}

export function getUserDrive(call: Call, [nameOrId = ""]: string[]): Reply {
  const owner = findUser(call, nameOrId);
  const [drive] = call.user.isAdmin || owner.id === call.user.id ? personalDrives(call, [owner]) : [];
  if (!drive) throw graphError(404, "no drive returned from storage");
  return reply(drive);
}

export function getDrive(call: Call, [id]: string[]): Reply {
  const drive = allDrives(call).find((candidate) => candidate.id === id);
  if (!drive) throw graphError(404, "no drive returned from storage");
  return reply(drive);
}

export function listMyDrives(call: Call): Reply {
  return list(call, [...personalDrives(call, [call.user]), ...shareDrives(call)]);
}

export function listAllDrives(call: Call): Reply {
  return list(call, allDrives(call));
}

/** As a JavaScript number, the room left would be rounded up and overflow a client's 64-bit integer. */
function reply(value: object): Reply {
  const answer = json(200, value);
  return {
    ...answer,
    body: answer.body.replaceAll(`"remaining":"${UNLIMITED}"`, `"remaining":${UNLIMITED}`),
  };
}

function list({ query }: Call, drives: Drive[]): Reply {
  const filter = query.get("$filter");
  if (filter === null) return reply({ value: drives });
  const [, field, , wanted] = /^(driveType|id) eq ('?)([^' ]+)\2$/.exec(filter) ?? [];
  if (!field) throw notImplemented("filters other than `driveType eq '…'` and `id eq '…'`");
  return reply({ value: drives.filter((drive) => drive[field] === wanted) });
}

function allDrives(call: Call): Drive[] {
  const owners = call.user.isAdmin ? call.store.users.all() : [call.user];
  return [...personalDrives(call, owners), ...shareDrives(call)];
}

/** A user who has never logged in has none. */
function personalDrives(call: Call, owners: User[]): Drive[] {
  return owners.flatMap((owner) => {
    const root = call.store.items.get(owner.id);
    if (!root) return [];
    return {
      ...addressesOf(call, driveIdOf(root), { eTag: etagOf(root) }),
      driveAlias: `personal/${owner.name.toLowerCase()}`,
      driveType: "personal",
      lastModifiedDateTime: dateOf(root.modified),
      name: root.name,
      owner: { user: { displayName: "", id: owner.id } },
      quota: { remaining: UNLIMITED, state: "normal", total: 0, used: root.size },
    };
  });
}

function shareDrives(call: Call): Drive[] {
  const mounts = mountsOf(call.store, call.user);
  const newest = newestOf(mounts.map(({ item }) => item));
  const shares = {
    ...addressesOf(call, SHARES_DRIVE_ID, { eTag: newest ? etagOf(newest) : EMPTY_SHARES_ETAG }),
    driveAlias: "virtual/shares",
    driveType: "virtual",
    name: "Shares",
  };
  return [shares, ...mounts.map((mount) => mountDrive(call, mount))];
}

function mountDrive(call: Call, mount: Mount): Drive {
  const { item, name } = mount;
  const remoteItem = { id: fileIdOf(item), name: item.name, eTag: etagOf(item), size: item.size };
  return {
    ...addressesOf(call, mountIdOf(mount), { remoteItem }),
    driveAlias: `mountpoint/${name.toLowerCase().replaceAll(" ", "-")}`,
    driveType: "mountpoint",
    name,
    owner: { user: { displayName: "", id: item.owner } },
  };
}

function addressesOf(
  { origin }: Call,
  id: string,
  root: object,
): { id: string; root: object; webUrl: string } {
  return { id, root: { ...root, id, webDavUrl: `${origin}/dav/spaces/${id}` }, webUrl: `${origin}/f/${id}` };
}
