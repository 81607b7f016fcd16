import { follow, unfollow } from "../favorites.js";
import { type Call, type Handler, notImplemented, type Reply, unknownRoute } from "../http.js";
import { getDrive, getMyDrive, getUserDrive, listAllDrives, listMyDrives } from "./drives.js";
import {
  createLink,
  invite,
  listPermissions,
  removePermission,
  sharedByMe,
  sharedWithMe,
} from "./sharing.js";
import { createUser, deleteUser, getMe, getUser, listUsers, updateUser } from "./users.js";

type Route = readonly [pattern: string, handler: Handler<string[]>, ...queryOptions: string[]];

const ROUTES: readonly Route[] = [
  ["GET v1.0/me", getMe],
  ["GET v1.0/me/drive", getMyDrive],
  ["GET v1.0/me/drives", listMyDrives, "$filter"],
  ["POST v1.0/me/drive/items/*/follow", follow],
  ["DELETE v1.0/me/drive/following/*", unfollow],
  ["GET v1.0/users", listUsers, "$search"],
  ["POST v1.0/users", createUser],
  ["GET v1.0/users/*", getUser],
  ["PATCH v1.0/users/*", updateUser],
  ["DELETE v1.0/users/*", deleteUser],
  ["GET v1.0/users/*/drive", getUserDrive],
  ["GET v1.0/drives", listAllDrives, "$filter"],
  ["GET v1.0/drives/*", getDrive],
  ["GET v1beta1/me/drives", listMyDrives, "$filter"],
  ["GET v1beta1/me/drive/sharedByMe", sharedByMe],
  ["GET v1beta1/me/drive/sharedWithMe", sharedWithMe],
  ["POST v1beta1/drives/*/items/*/invite", invite],
  ["POST v1beta1/drives/*/items/*/createLink", createLink],
  ["GET v1beta1/drives/*/items/*/permissions", listPermissions],
  ["DELETE v1beta1/drives/*/items/*/permissions/*", removePermission],
];

export function routeGraph(call: Call): Reply | Promise<Reply> {
  const actual = [call.method, ...call.names.slice(1)];
  for (const [pattern, handler, ...queryOptions] of ROUTES) {
    const parts = pattern.split(/[ /]/);
    if (parts.length !== actual.length || parts.some((part, i) => part !== "*" && part !== actual[i]))
      continue;
    // An ignored filter would give a wrong answer that looks right. An ignored $select only gives more fields.
    const known = ["$select", ...queryOptions];
    const unknown = [...call.query.keys()].find((key) => key.startsWith("$") && !known.includes(key));
    if (unknown) throw notImplemented(`the query option ${JSON.stringify(unknown)} for ${pattern}`);
    return handler(
      call,
      actual.filter((_, i) => parts[i] === "*"),
    );
  }
  throw unknownRoute(call);
}
